import { InputError } from "../../../core/errors.js";
import type { Cell, Document, Table } from "../../io/tables/document.js";
import { dollars } from "../../io/terminal/text.js";
import type { Spending } from "../../run/log/spending.js";
import type { Difference } from "../metrics/compare.js";
import { type RiskMetricName, riskMetricNames } from "../metrics/risk.js";
import { type Estimate, type Figures, metricNames } from "../metrics/score.js";
import { pValue, testNote } from "./compare-tables.js";
import { FIGURE_TITLES, RISK_TITLES } from "./score-tables.js";

/** A run, a variant or a file of predictions, as a row of a table. */
export interface Scored extends Figures {
  readonly name: string;
  readonly metrics: Figures["metrics"] & Partial<Record<RiskMetricName, Estimate>>;
  readonly spending?: Spending | null | undefined;
  readonly againstFirst?: Difference | null | undefined;
}

export interface Column {
  readonly name: string;
  readonly title: string;
  readonly cell: (row: Scored) => Cell | undefined;
}

function column(name: string, title: string, cell: Column["cell"]): Column {
  return { name, title, cell };
}

const TESTS = [
  column("difference", "Difference", ({ againstFirst: test }) => test && { ...test.difference, signed: true }),
  column("better", "Better on", ({ againstFirst: test }) => test?.better),
  column("worse", "Worse on", ({ againstFirst: test }) => test?.worse),
  column("p", "p", ({ againstFirst: test }) => test && pValue(test.p)),
];

const COLUMNS = [
  ...metricNames.map((name) => column(name, FIGURE_TITLES[name], ({ metrics }) => metrics[name])),
  ...riskMetricNames.map((name) => column(name, RISK_TITLES[name], ({ metrics }) => metrics[name])),
  column("correctMinusReversed", "P-C minus P-R", (row) => ({ ...row.correctMinusReversed, signed: true })),
  column("judgedVulnerable", "Judged vulnerable", (row) => row.judgedVulnerable),
  column("correct", "P-C", ({ pairs }) => pairs.correct),
  column("bothVulnerable", "P-V", ({ pairs }) => pairs.bothVulnerable),
  column("bothBenign", "P-B", ({ pairs }) => pairs.bothBenign),
  column("reversed", "P-R", ({ pairs }) => pairs.reversed),
  column("unknown", "Unknown", ({ functions }) => functions.unknown),
  column("calls", "Calls", ({ spending }) => spending && spending.calls + spending.reused),
  column("tokens", "Paid tokens", ({ spending }) => spending && spending.inputTokens + spending.outputTokens),
  column("cost", "Paid cost", ({ spending }) => spending && { amount: spending.cost, text: dollars(spending.cost) }),
  ...TESTS,
];

/** The columns of a list such as `f1,p`, by name or title, in any case. With one row, there is nothing to test against. */
export function chooseColumns(list: string, { oneRow = false } = {}): Column[] {
  const bare = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");
  return list.split(",").map((wanted) => {
    const found = COLUMNS.find(({ name, title }) => [name, title].map(bare).includes(bare(wanted)));
    if (!found) {
      const names = COLUMNS.map(({ name }) => name).join(", ");
      throw new InputError(`--columns: there is no column "${wanted}". Choose from ${names}.`);
    }
    if (oneRow && TESTS.includes(found))
      throw new InputError(`--columns: ${found.name} tests one run against another. Use compare, or name a study.`);
    return found;
  });
}

interface Rows {
  readonly title: string;
  /** What the rows are. */
  readonly heading: string;
  readonly rows: readonly Scored[];
}

function columnsTable({ title, heading, rows }: Rows, columns: readonly Column[]): Table {
  const tests = rows.flatMap(({ againstFirst }) => againstFirst ?? []);
  const tested = tests.length > 0 && columns.some((chosen) => TESTS.includes(chosen));
  const metric = FIGURE_TITLES[tests[0]?.metric ?? "accuracy"];
  return {
    title,
    columns: [heading, ...columns.map(({ title }) => title)],
    rows: rows.map((row) => [row.name, ...columns.map(({ cell }) => cell(row) ?? null)]),
    notes: [
      "Brackets hold 95% intervals.",
      ...(tested ? [`${metric} is tested against ${rows[0]?.name}. ${testNote(tests.length)}`] : []),
    ],
  };
}

/** The document with one table of the chosen columns in place of its tables, and another if there are judged rows. */
export function withColumns(
  document: Document,
  columns: readonly Column[],
  { heading, rows, judged = [] }: Omit<Rows, "title"> & { readonly judged?: readonly Scored[] | undefined },
): Document {
  return [
    columnsTable({ title: "Metrics", heading, rows }, columns),
    ...(judged.length > 0 ? [columnsTable({ title: "Metrics, with the judge", heading, rows: judged }, columns)] : []),
    ...document.filter((block) => "note" in block),
  ];
}
