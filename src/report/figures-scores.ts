import { COIN, type Figures, metricNames, type Score } from "../eval/metrics/score.js";
import type { PaperFigures } from "../eval/score/papers.js";
import { FIGURE_TITLES } from "../eval/score/score-tables.js";
import type { Cell } from "../io/tables/document.js";
import { count } from "../io/terminal/text.js";
import type { Bar, IntervalChart, Key } from "./figures-data.js";
import { type Draft, ESTIMATE_KEY, mainMetricOf } from "./figures-draft.js";

export interface NamedScore {
  readonly name: string;
  readonly score: Figures;
}

const CELLS = [
  { key: "correct", title: "Correct (P-C)", tone: "right" },
  { key: "bothVulnerable", title: FIGURE_TITLES.bothVulnerable, tone: "neutral" },
  { key: "bothBenign", title: FIGURE_TITLES.bothBenign, tone: "neutral" },
  { key: "reversed", title: FIGURE_TITLES.reversed, tone: "wrong" },
  { key: "unknown", title: "Unknown", tone: "neutral" },
] as const;

const MARGIN = "P-C minus P-R";
const CHANCE_KEY: Key = { mark: "reference", label: "A coin" };
const MOST_CWES = 15;

export function pairsFigure(all: readonly NamedScore[]): Draft | undefined {
  const runs = all.filter(({ score }) => score.pairs.total > 0);
  const [first] = runs;
  if (!first) return undefined;
  const cells = CELLS.filter(({ key }) => key !== "unknown" || runs.some(({ score }) => score.pairs.unknown > 0));
  const bar = ({ score: { pairs } }: NamedScore, { key, tone }: (typeof CELLS)[number]): Bar => {
    const value = pairs[key] / pairs.total;
    const text = `${(value * 100).toFixed(all.length > 1 ? 0 : 1)}%`;
    return { value, text, tone, reference: key === "unknown" ? undefined : COIN };
  };
  const layout =
    all.length > 1
      ? {
          columns: cells.map(({ title }) => title),
          rows: runs.map((run) => ({ label: run.name, bars: cells.map((cell) => bar(run, cell)) })),
        }
      : { columns: [""], rows: cells.map((cell) => ({ label: cell.title, bars: [bar(first, cell)] })) };
  return {
    id: "pairs",
    title: "Pair outcomes against a coin",
    reading: "A pair is correct when the vulnerable half is flagged and its fix is not; a coin fills each cell alike.",
    legend: [mainMetricOf([first.score]).coinKey],
    charts: [{ kind: "bars", ...layout }],
    table: [
      ["Run", "Pairs", ...CELLS.map(({ title }) => title)],
      ...runs.map(({ name, score: { pairs } }) => [name, pairs.total, ...CELLS.map(({ key }) => pairs[key])]),
    ],
  };
}

function marginChart(runs: readonly NamedScore[]): IntervalChart {
  const rows = runs.map(({ name, score }) => ({ label: name, ...score.correctMinusReversed, reference: 0 }));
  return { kind: "intervals", axis: `${MARGIN}, in points`, signed: true, rows };
}

export function metricsFigure(score: Figures, papers: readonly PaperFigures[]): Draft {
  const { paired, coin } = mainMetricOf([score]);
  const quoted = papers.flatMap(({ source, rows }) =>
    rows.map(({ method, figures }) => ({ label: `The paper's: ${method} (${source})`, figures })),
  );
  const rows = metricNames
    .filter((name) => paired || name !== "pairAccuracy")
    .map((name) => ({
      label: FIGURE_TITLES[name],
      ...score.metrics[name],
      reference: name === "pairAccuracy" ? coin : name === "accuracy" ? 0.5 : undefined,
      papers: quoted.map(({ figures }) => figures[name] ?? null),
    }));
  return {
    id: "metrics",
    title: "Metrics with 95% intervals",
    reading: paired
      ? `Higher is better, except for FPR; the run tells the halves apart only if ${MARGIN} is clear of zero.`
      : "Higher is better, except for FPR.",
    legend: [ESTIMATE_KEY, CHANCE_KEY, ...quoted.map(({ label }): Key => ({ mark: "paper", label }))],
    charts: [{ kind: "intervals", axis: "Score", rows }, ...(paired ? [marginChart([{ name: MARGIN, score }])] : [])],
    notes: papers.map(
      ({ source, departures }) =>
        `The figures of ${source} are quoted, not measured here. This run departs from it. ${departures.join(" ")}`,
    ),
    table: [
      ["Metric", "Value [95% interval]", ...quoted.map(({ label }) => label)],
      ...rows.map(({ label, value, low, high, papers }): Cell[] => [
        label,
        { value, low, high },
        ...papers.map((value) => (value === null ? null : { value })),
      ]),
      ...(paired ? [[MARGIN, { ...score.correctMinusReversed, signed: true }, ...quoted.map(() => null)]] : []),
    ],
  };
}

export function comparedFigure(runs: readonly NamedScore[]): Draft {
  const { paired, title, coin, of } = mainMetricOf(runs.map(({ score }) => score));
  const rows = runs.map(({ name, score }) => ({ label: name, ...of(score), reference: coin }));
  return {
    id: "metrics",
    title: `${title} of each run`,
    reading: "A run beats a coin where its whole interval lies to the right of the dashed line.",
    legend: [ESTIMATE_KEY, CHANCE_KEY],
    charts: [{ kind: "intervals", axis: title, rows }, ...(paired ? [marginChart(runs)] : [])],
    notes: ["Intervals that overlap don't show that two runs are alike: vulmoot compare makes the paired test."],
    table: [
      ["Run", title, ...(paired ? [MARGIN] : []), FIGURE_TITLES.f1],
      ...runs.map(({ name, score }) => [
        name,
        of(score),
        ...(paired ? [{ ...score.correctMinusReversed, signed: true }] : []),
        score.metrics.f1,
      ]),
    ],
  };
}

export function cweFigure(score: Pick<Score, "byCwe"> & Figures): Draft | undefined {
  const { paired, title, coin, coinKey, of } = mainMetricOf([score]);
  const groups = score.byCwe
    .map((group) => ({
      name: group.cwe ?? "No CWE",
      size: paired ? group.samples.pairs : group.samples.pairs * 2 + group.samples.singles,
      estimate: of(group),
    }))
    .filter(({ size }) => size > 0);
  if (groups.length === 0) return undefined;
  const rows = groups.slice(0, MOST_CWES).map(({ name, size, estimate }) => ({
    label: `${name}, ${count(size, paired ? "pair" : "function")}`,
    ...estimate,
    reference: coin,
  }));
  return {
    id: "cwe",
    title: `${title} by CWE`,
    reading: "The largest groups come first; the smaller a group, the less its score says.",
    legend: [ESTIMATE_KEY, coinKey],
    charts: [{ kind: "intervals", axis: title, rows }],
    notes: groups.length > MOST_CWES ? [`The ${MOST_CWES} largest of ${groups.length} groups are drawn.`] : [],
    table: [
      ["CWE", paired ? "Pairs" : "Functions", title],
      ...groups.map(({ name, size, estimate }) => [name, size, estimate]),
    ],
  };
}
