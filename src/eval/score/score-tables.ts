import type { Cell, Document, Table } from "../../io/tables/document.js";
import { count } from "../../io/terminal/text.js";
import { number } from "../../io/wording.js";
import { spendingTable } from "../../run/print/spending-table.js";
import { analysisTables } from "../analysis/tables.js";
import type { JudgedScore } from "../judge/judged-score.js";
import { RESAMPLES, ratio } from "../metrics/intervals.js";
import { type RiskMetricName, riskMetricNames } from "../metrics/risk.js";
import { type Figures, metricNames } from "../metrics/score.js";
import { ERROR_RATE_NOTE, judgeName, rulingsTable, unruledWarning } from "./judge-tables.js";
import {
  hintNote,
  leakNote,
  leftOutNote,
  missingRiskWarnings,
  predictionWarnings,
  samplesText,
  thresholdNote,
} from "./notes.js";
import type { FigureName, PaperFigures } from "./papers.js";
import type { ScoreResult } from "./score.js";

export const FIGURE_TITLES: Readonly<Record<FigureName, string>> = {
  pairAccuracy: "Pair accuracy",
  accuracy: "Accuracy",
  precision: "Precision",
  recall: "Recall",
  f1: "F1",
  fpr: "FPR",
  balancedPrecision: "Balanced precision",
  balancedRecall: "Balanced recall",
  bothVulnerable: "Both vulnerable (P-V)",
  bothBenign: "Both benign (P-B)",
  reversed: "Reversed (P-R)",
};

export const RISK_TITLES: Readonly<Record<RiskMetricName, string>> = {
  auc: "AUC",
  averagePrecision: "Average precision",
  vdScore: "VD-Score",
  pairRanking: "Pair ranking",
};

export const COIN_NOTE =
  "A coin scores 25% pair accuracy. P-C minus P-R is 0 for any detector that can't tell the halves apart.";

function pairsTable({ pairs }: Figures): Table {
  const cells: [string, number][] = [
    ["Correct (P-C)", pairs.correct],
    [FIGURE_TITLES.bothVulnerable, pairs.bothVulnerable],
    [FIGURE_TITLES.bothBenign, pairs.bothBenign],
    [FIGURE_TITLES.reversed, pairs.reversed],
    ["Unknown", pairs.unknown],
    ["Total", pairs.total],
  ];
  const rows = cells.map(([name, amount]) => [name, amount, { value: ratio(amount, pairs.total) }]);
  return { title: "Pairs", columns: ["Outcome", "Pairs", "Share"], rows };
}

function metricsTable(result: ScoreResult): Table {
  const paired = result.pairs.total > 0;
  const pairRows: Cell[][] = [
    [FIGURE_TITLES.pairAccuracy, result.metrics.pairAccuracy],
    ["Pair accuracy of a coin", { value: result.coin }],
    ["P-C minus P-R", { ...result.correctMinusReversed, signed: true }],
  ];
  const method = `${number(RESAMPLES)} bootstrap resamples of ${paired ? "pairs" : "functions"}, seed ${result.seed}`;
  return {
    title: "Metrics",
    columns: ["Metric", "Value [95% interval]"],
    rows: [
      ...(paired ? pairRows : []),
      ...metricNames.slice(1).map((name) => [FIGURE_TITLES[name], result.metrics[name]]),
      ["Judged vulnerable", result.judgedVulnerable],
    ],
    notes: paired
      ? [COIN_NOTE, `Intervals: Wilson for pair accuracy, otherwise ${method}.`]
      : [`Intervals: ${method}.`],
  };
}

function riskTable({ metrics }: ScoreResult): Table {
  return {
    title: "Ranking by risk",
    columns: ["Metric", "Value [95% interval]"],
    rows: riskMetricNames.map((name) => [RISK_TITLES[name], metrics[name]]),
    notes: [
      "VD-Score is the miss rate at a false positive rate of at most 0.5%, so lower is better. Pair ranking is the share of pairs whose vulnerable half has the higher risk; its interval is Wilson's.",
    ],
  };
}

function cweTable({ byCwe, pairs }: ScoreResult): Table {
  const paired = pairs.total > 0;
  return {
    title: "By CWE",
    columns: ["CWE", ...(paired ? ["Pairs", "Pair accuracy", "P-C minus P-R"] : ["Functions", "F1"]), "Accuracy"],
    rows: byCwe.map(({ cwe, samples, metrics, correctMinusReversed }) => [
      cwe ?? "none",
      ...(paired
        ? [samples.pairs, metrics.pairAccuracy, { ...correctMinusReversed, signed: true }]
        : [samples.singles, metrics.f1]),
      metrics.accuracy,
    ]),
  };
}

function judgedTable(plain: Figures, judged: JudgedScore): Table {
  const { errorRate, rulings } = judged;
  const both = (name: string, cell: (figures: Figures) => Cell): Cell[] => [name, cell(plain), cell(judged)];
  const { value, low, high } = errorRate;
  const pairRows = [
    ...pairsTable(plain)
      .rows.slice(0, -1)
      .map(([name], row) => both(String(name), (side) => pairsTable(side).rows[row]?.[1] ?? null)),
    both(FIGURE_TITLES.pairAccuracy, ({ metrics }) => metrics.pairAccuracy),
    both("P-C minus P-R", ({ correctMinusReversed }) => ({ ...correctMinusReversed, signed: true })),
    ["Error rate", null, { value, low, high }],
  ];
  const paired = plain.pairs.total > 0;
  return {
    title: `With the judge (${judgeName(judged.by)})`,
    columns: ["Figure", "By label", "Judged"],
    rows: [
      ...(paired ? pairRows : []),
      ...metricNames.slice(1).map((name) => both(FIGURE_TITLES[name], ({ metrics }) => metrics[name])),
    ],
    notes: [
      `${count(rulings.length, "finding")}. One that is not the known flaw is scored as benign, on either half.`,
      ...(paired ? [`${ERROR_RATE_NOTE} Here ${errorRate.overturned} of ${errorRate.correctByLabel}.`] : []),
    ],
  };
}

function paperTable({ source, rows, departures, judged }: PaperFigures, result: ScoreResult): Table {
  const after = judged ? result.judged : undefined;
  const { metrics, pairs } = after ?? result;
  const ours = (name: FigureName): Cell =>
    name === "bothVulnerable" || name === "bothBenign" || name === "reversed"
      ? { value: ratio(pairs[name], pairs.total) }
      : metrics[name];
  return {
    title: `Beside the paper's figures (${source})`,
    columns: ["Metric", after ? "This run, judged" : "This run", ...rows.map(({ method }) => `Paper: ${method}`)],
    rows: (Object.keys(rows[0]?.figures ?? {}) as FigureName[]).map((name) => [
      FIGURE_TITLES[name],
      ours(name),
      ...rows.map(({ figures }) => ({ value: figures[name] ?? null })),
    ]),
    notes: ["The paper's figures are quoted, not measured here. This run departs from the paper in:", ...departures],
  };
}

function debateTables({ debate }: ScoreResult): Document {
  return debate
    ? analysisTables(debate)
    : [{ note: "There is no debate to analyse: that takes a run with two agents or more." }];
}

/** Warnings come last, where a terminal leaves them in sight. */
export function scoreTables(result: ScoreResult, { debate = false } = {}): Document {
  const { run, file, samples, spending, leakGuard, papers = [], judged } = result;
  return [
    { note: `${run ?? file ?? "Predictions"}: ${samplesText(samples)}` },
    ...(result.threshold === undefined ? [] : [thresholdNote(result.threshold)]),
    ...(result.pairs.total > 0 ? [pairsTable(result)] : []),
    metricsTable(result),
    ...(result.risks.stated > 0 ? [riskTable(result)] : []),
    ...(result.byCwe.length > 0 ? [cweTable(result)] : []),
    ...(judged?.rulings.length ? [rulingsTable(judged.rulings)] : []),
    ...(judged ? [judgedTable(result, judged)] : []),
    ...papers.map((paper) => paperTable(paper, result)),
    ...(spending && spending.byAgent.length > 0 ? [spendingTable(spending)] : []),
    ...(judged?.spending?.byAgent.length ? [spendingTable(judged.spending, "The judge's spending")] : []),
    ...(debate ? debateTables(result) : []),
    ...(leakGuard ? [leakNote(leakGuard)] : []),
    ...(result.functionsShed ? [leftOutNote(result.functionsShed)] : []),
    ...(result.hint ? [{ note: hintNote(result.hint), warning: true }] : []),
    ...predictionWarnings(result, result.unknownAsBenign),
    ...missingRiskWarnings(result),
    ...(judged ? unruledWarning(judged) : []),
  ];
}
