import type { Amounts } from "../engine/estimate.js";
import { metricNames } from "../metrics/score.js";
import { COIN_NOTE, FIGURE_TITLES } from "../score/score-tables.js";
import type { Cell, Document, Note } from "../tables/document.js";
import { count, dollars } from "../terminal/text.js";
import type { StudyResult, VariantResult } from "./result.js";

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

function paperColumns({ variants }: StudyResult): Column[] {
  return metricNames
    .filter((name) => variants.some(({ paper }) => paper?.[name] !== undefined))
    .map((name) => [
      `Paper: ${FIGURE_TITLES[name]}`,
      ({ paper }) => (paper?.[name] === undefined ? null : { value: paper[name] }),
    ]);
}

function warningsOf({ variants, leakGuard, folder }: StudyResult): Note[] {
  const open = variants.filter(({ complete }) => !complete);
  const unstarted = open.filter(({ run }) => !run).length;
  const as = variants.some(({ score }) => score?.unknownAsBenign) ? "benign" : "wrong";
  const notes = [
    open.length > 0 &&
      `The study is incomplete: of ${count(variants.length, "variant")}, ${unstarted} not started and ${open.length - unstarted} with unknown functions, which are scored as ${as}. Go on with --resume --out ${folder}`,
    !leakGuard && "The leak guard was off, so agents could look up the pairs that they judged.",
  ];
  return notes.flatMap((note) => (note ? [{ note, warning: true }] : []));
}

function estimateDocument({ name, variants }: StudyResult): Document {
  const cells = (least: number, most: readonly Amounts[]): Cell[] => {
    const sum = (pick: (amounts: Amounts) => number): number => most.reduce((total, one) => total + pick(one), 0);
    const cost = most.some(({ cost }) => cost === null) ? null : sum(({ cost }) => cost ?? 0);
    const tokens = sum(({ inputTokens, outputTokens }) => inputTokens + outputTokens);
    return [least, sum(({ calls }) => calls), tokens, { amount: cost, text: dollars(cost) }];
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
  const columns = [...COLUMNS, ...paperColumns(result)];
  const samples = variants.find(({ score }) => score)?.score?.samples;
  const size = samples?.pairs ? count(samples.pairs, "pair") : count(samples?.singles ?? 0, "function");
  const tokens = ({ inputTokens, outputTokens }: typeof separately): string =>
    count(inputTokens + outputTokens, "token");
  const notes = [
    COIN_NOTE,
    "Intervals are 95%. Calls and tokens are all that a variant used, whichever variant paid.",
    `The study made ${count(made.calls, "call")} (${tokens(made)}, cost ${dollars(made.cost)}). As separate runs with no cache, its variants take ${count(separately.calls, "call")} (${tokens(separately)}).`,
    ...(paper
      ? [`The "Paper" columns were not measured here: they are from ${paper.source}. This study had: ${paper.ours}.`]
      : []),
  ];
  return [
    {
      title: `Study ${name}, on ${size}`,
      columns: columns.map(([title]) => title),
      rows: variants.map((variant) => columns.map(([, cell]) => cell(variant))),
      notes,
    },
    ...warningsOf(result),
  ];
}
