import type { Cell, Document, Note, Table } from "../../io/tables/document.js";
import { count, dollars } from "../../io/terminal/text.js";
import type { Amounts } from "../../run/estimate.js";
import { metricNames } from "../metrics/score.js";
import { CELL_COLUMNS, cellShares, ERROR_RATE_NOTE, judgeName, unruledWarning } from "../score/judge-tables.js";
import { COIN_NOTE, FIGURE_TITLES } from "../score/score-tables.js";
import { type JudgedFigureName, judgedFigureNames } from "./definition.js";
import { equalCostTables } from "./equal-cost-tables.js";
import type { StudyResult, VariantResult } from "./result.js";
import { type Calls, totalOf } from "./result.js";

type Column = readonly [title: string, cell: (variant: VariantResult) => Cell];

const COLUMNS: readonly Column[] = [
  ["Variant", ({ name }) => name],
  [FIGURE_TITLES.pairAccuracy, ({ score }) => score?.metrics.pairAccuracy ?? null],
  ["P-C minus P-R", ({ score }) => score && { ...score.correctMinusReversed, signed: true }],
  ...(["accuracy", "f1"] as const).map(
    (name): Column => [FIGURE_TITLES[name], ({ score }) => score && { value: score.metrics[name].value }],
  ),
  ["Unknown", ({ score }) => score?.functions.unknown ?? null],
  ["Calls", ({ run, used }) => (run ? used.calls : null)],
  ["Tokens", ({ run, used }) => (run ? used.inputTokens + used.outputTokens : null)],
  ["Paid calls", ({ paid }) => paid?.calls ?? null],
];

function tokensText({ inputTokens, outputTokens }: Calls): string {
  return count(inputTokens + outputTokens, "token");
}

function paperColumns({ variants }: StudyResult): Column[] {
  return metricNames
    .filter((name) => variants.some(({ paper }) => paper?.[name] !== undefined))
    .map((name) => [
      `Paper: ${FIGURE_TITLES[name]}`,
      ({ paper }) => (paper?.[name] === undefined ? null : { value: paper[name] }),
    ]);
}

const JUDGED_COLUMNS: readonly Column[] = [
  ["Judged pair accuracy", ({ judged }) => judged?.metrics.pairAccuracy ?? null],
  ["Error rate", ({ judged }) => (judged ? { value: judged.errorRate.value } : null)],
];

/** The cells of each variant by label, then judged, then as the paper has them. Empty with neither of the last two. */
function cellTables({ variants }: StudyResult): Table[] {
  const judged = variants.flatMap(({ judged }) => judged ?? []);
  if (judged.length === 0 && !variants.some(({ paperJudged }) => paperJudged)) return [];
  const rows = variants.flatMap(({ name, score, judged, paperJudged }): Cell[][] => {
    const quoted = (figure: JudgedFigureName): Cell =>
      paperJudged?.[figure] === undefined ? null : { value: paperJudged[figure] };
    return [
      ...(score ? [[name, "by label", ...cellShares(score), null]] : []),
      ...(judged ? [[name, `judged by ${judgeName(judged.by)}`, ...cellShares(judged), judged.errorRate]] : []),
      ...(paperJudged ? [[name, "Paper: judged", ...judgedFigureNames.map(quoted).toSpliced(-1, 0, null)]] : []),
    ];
  });
  const paid = judged.flatMap(({ spending }) => spending ?? []);
  const total = totalOf(paid);
  const notes = [
    ERROR_RATE_NOTE,
    paid.length > 0 &&
      `The judge made ${count(total.calls, "call")} more (${tokensText(total)}, cost ${dollars(total.cost)}).`,
    judged.length === 0 && "The paper's figures are judged, and these are not. Add --judge to compare like with like.",
  ];
  return [
    {
      title: "Pairs, by label and judged",
      labels: 2,
      columns: ["Variant", "Scoring", ...CELL_COLUMNS, "Error rate"],
      rows,
      notes: notes.filter((note) => note !== false),
    },
  ];
}

function warningsOf({ variants, leakGuard, folder }: StudyResult): Note[] {
  const open = variants.filter(({ score }) => !score || score.functions.unknown > 0);
  const unstarted = open.filter(({ run }) => !run).length;
  const as = variants.some(({ score }) => score?.unknownAsBenign) ? "benign" : "wrong";
  const gaps = [
    unstarted > 0 && `${unstarted} not started`,
    open.length > unstarted && `${open.length - unstarted} with unknown functions, which are scored as ${as}`,
  ];
  const notes = [
    open.length > 0 &&
      `The study is incomplete: of ${count(variants.length, "variant")}, ${gaps.filter(Boolean).join(" and ")}. Go on with --resume --out ${folder}`,
    !leakGuard && "The leak guard was off, so agents could look up the pairs that they judged.",
  ];
  return [
    ...notes.flatMap((note) => (note ? [{ note, warning: true }] : [])),
    ...variants.flatMap(({ name, judged }) => (judged ? unruledWarning(judged, `${name}: `) : [])),
  ];
}

function estimateDocument({ name, variants }: StudyResult): Document {
  const cells = (least: number, most: readonly Amounts[]): Cell[] => {
    const { calls, inputTokens, outputTokens, cost } = totalOf(most);
    return [least, calls, inputTokens + outputTokens, { amount: cost, text: dollars(cost) }];
  };
  const rows = variants.flatMap(({ name, estimate }) => (estimate ? [{ name, ...estimate }] : []));
  const least = Math.max(0, ...rows.map(({ least }) => least.calls));
  const all = rows.map(({ most }) => most);
  return [
    {
      title: `Study ${name}: dry run`,
      columns: ["Variant", "Least calls", "Most calls", "Most tokens", "Most cost"],
      rows: [
        ...rows.map(({ name, least, most }) => [name, ...cells(least.calls, [most])]),
        ["The study", ...cells(least, all)],
      ],
      notes: [
        "The study's most is an upper bound: it adds up the variants as separate runs with an empty cache, though a request that they share is paid for once. A retry or an unreadable reply adds a call.",
      ],
    },
  ];
}

/** A study's table, or a dry run's estimate. */
export function studyDocument(result: StudyResult): Document {
  if (result.folder === null) return estimateDocument(result);
  const { name, variants, made, separately, paper } = result;
  const columns = [
    ...COLUMNS,
    ...paperColumns(result),
    ...(variants.some(({ judged }) => judged) ? JUDGED_COLUMNS : []),
  ];
  const samples = variants.find(({ score }) => score)?.score?.samples;
  const size = samples?.pairs ? count(samples.pairs, "pair") : count(samples?.singles ?? 0, "function");
  const notes = [
    COIN_NOTE,
    "Intervals are 95%. Calls and tokens are all that a variant used, whichever variant paid.",
    `The study made ${count(made.calls, "call")} (${tokensText(made)}, cost ${dollars(made.cost)}). As separate runs with no cache, its variants take ${count(separately.calls, "call")} (${tokensText(separately)}).`,
    ...(paper
      ? [`The "Paper" figures were not measured here: they are from ${paper.source}. This study had: ${paper.ours}.`]
      : []),
  ];
  return [
    {
      title: `Study ${name}, on ${size}`,
      columns: columns.map(([title]) => title),
      rows: variants.map((variant) => columns.map(([, cell]) => cell(variant))),
      notes,
    },
    ...(result.equalCost ? equalCostTables(result.equalCost) : []),
    ...cellTables(result),
    ...warningsOf(result),
  ];
}
