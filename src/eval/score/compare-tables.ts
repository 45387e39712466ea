import type { Amount, Cell, Document, Note, Table } from "../../io/tables/document.js";
import { count } from "../../io/terminal/text.js";
import { SPENDING_COLUMNS, spendingCells } from "../../run/print/spending-table.js";
import type { ComparedRun, Comparison, JudgedRun } from "./compare.js";
import { CELL_COLUMNS, cellShares, ERROR_RATE_NOTE, judgeName, unruledWarning } from "./judge-tables.js";
import { hintNote, predictionWarnings, thresholdNote } from "./notes.js";
import { COIN_NOTE, FIGURE_TITLES } from "./score-tables.js";

const PLAIN_METRICS = ["accuracy", "precision", "recall", "f1", "fpr"] as const;

export function pValue(p: number): Amount {
  return { amount: p, text: p < 0.0001 ? "<0.0001" : p.toFixed(4) };
}

export function testNote(comparisons: number): string {
  const uncorrected = comparisons > 1 ? `, not corrected for the ${comparisons} comparisons` : "";
  return `p is that of the exact McNemar test, two-sided${uncorrected}.`;
}

function pairsTable(runs: readonly ComparedRun[], heading: string): Table {
  return {
    title: "Pairs",
    columns: [heading, "Pair accuracy", "P-C minus P-R", "P-C", "P-V", "P-B", "P-R", "Unknown"],
    rows: runs.map(({ name, metrics, correctMinusReversed, pairs }) => [
      name,
      metrics.pairAccuracy,
      { ...correctMinusReversed, signed: true },
      ...[pairs.correct, pairs.bothVulnerable, pairs.bothBenign, pairs.reversed, pairs.unknown],
    ]),
    notes: [`Brackets hold 95% intervals. ${COIN_NOTE}`],
  };
}

function functionsTable(runs: readonly ComparedRun[], heading: string): Table {
  return {
    title: "Functions",
    columns: [heading, ...PLAIN_METRICS.map((name) => FIGURE_TITLES[name]), "Judged vulnerable"],
    rows: runs.map(({ name, metrics, judgedVulnerable }) => [
      name,
      ...[...PLAIN_METRICS.map((metric) => metrics[metric]), judgedVulnerable].map(({ value }) => ({ value })),
    ]),
  };
}

function testTable(runs: readonly ComparedRun[], heading: string, paired: boolean): Table {
  const rows = runs.flatMap(({ name, againstFirst: test }): Cell[][] =>
    test ? [[name, { ...test.difference, signed: true }, test.better, test.worse, pValue(test.p)]] : [],
  );
  return {
    title: `${paired ? "Pair accuracy" : "Accuracy"} against ${runs[0]?.name}`,
    columns: [heading, "Difference", "Better on", "Worse on", "p"],
    rows,
    notes: [testNote(rows.length)],
  };
}

function spendingTable(runs: readonly ComparedRun[], heading: string): Table {
  return {
    title: "Spending",
    columns: [heading, ...SPENDING_COLUMNS],
    rows: runs.flatMap(({ name, spending }) => (spending ? [[name, ...spendingCells(spending)]] : [])),
    notes: ["Tokens and cost are those of each whole run's paid calls. A reused reply costs nothing."],
  };
}

function judgedTables(runs: readonly JudgedRun[], heading: string, paired: boolean): Document {
  const pairs: Table = {
    title: "Pairs",
    labels: 2,
    columns: [heading, "Judge", ...CELL_COLUMNS, "Error rate"],
    rows: runs.map((run) => [run.name, judgeName(run.by), ...cellShares(run), run.errorRate]),
    notes: [ERROR_RATE_NOTE],
  };
  const tables = [...(paired ? [pairs] : []), functionsTable(runs, heading), testTable(runs, heading, paired)];
  const mixed = new Set(runs.map(({ by }) => by)).size > 1;
  return [
    ...tables.map((table) => ({ ...table, title: `${table.title}, with the judge` })),
    ...(mixed ? [{ note: "The runs had different judges. Name one for all with --judge-model.", warning: true }] : []),
    ...runs.flatMap((run) => unruledWarning(run, `${run.name}: `)),
  ];
}

function warningsOf(run: ComparedRun, unknownAsBenign: boolean): Note[] {
  const notes = [
    ...(run.leftOut > 0 ? [`Left out ${count(run.leftOut, "sample")} that another lacks.`] : []),
    ...(run.leakGuard === false ? ["The leak guard was off."] : []),
    ...(run.hint ? [hintNote(run.hint)] : []),
    ...predictionWarnings(run, unknownAsBenign).map(({ note }) => note),
  ];
  return notes.map((note) => ({ note: `${run.name}: ${note}`, warning: true }));
}

/** `heading` says what the rows are. */
export function comparisonTables(
  { shared, runs, unknownAsBenign, judged, threshold }: Comparison,
  heading = "Run",
): Document {
  const paired = runs.some(({ pairs }) => pairs.total > 0);
  const noun = runs.some(({ samples }) => samples.singles > 0) ? "shared sample" : "shared pair";
  return [
    { note: `Compared on ${count(shared, noun)}.` },
    ...(threshold === undefined ? [] : [thresholdNote(threshold)]),
    ...(paired ? [pairsTable(runs, heading)] : []),
    functionsTable(runs, heading),
    ...[testTable(runs, heading, paired), spendingTable(runs, heading)].filter(({ rows }) => rows.length > 0),
    ...(judged ? judgedTables(judged, heading, paired) : []),
    ...runs.flatMap((run) => warningsOf(run, unknownAsBenign)),
  ];
}
