import type { Cell, Document, Table } from "../../io/tables/document.js";
import { count } from "../../io/terminal/text.js";
import type { Estimate } from "../metrics/intervals.js";
import type { Score } from "../metrics/score.js";
import { pValue } from "../score/compare-tables.js";
import { missingRiskWarnings, thresholdNote } from "../score/notes.js";
import { FIGURE_TITLES, RISK_TITLES } from "../score/score-tables.js";
import { type BaselineTest, type EqualCost, SIGNIFICANCE } from "./equal-cost.js";

export const TEST_NOTE = `Each method is tested against the baseline nearest to it in tokens, by the exact two-sided McNemar test at ${SIGNIFICANCE}, with no correction for several tests. The number it takes to tell is that which finds a true difference of the size seen with 80% power (Connor's formula, with a continuity correction); it is rough where few results differ.`;

function findingOf({ better, worse, beyondChance }: BaselineTest): string {
  if (better === worse) return "no difference";
  return `a ${better > worse ? "gain" : "loss"} ${beyondChance ? "beyond" : "within"} chance`;
}

/** Such as "debate against 9 samples: a gain within chance (...). It would take about 410 pairs to tell." */
export function testSentence(name: string, test: BaselineTest): string {
  const { against, better, worse, shared, p, pairsToTell, beyondChance, metric } = test;
  const noun = metric === "pairAccuracy" ? "pair" : "function";
  const seen = `${name} against ${against}: ${findingOf(test)} (better on ${better} and worse on ${worse} of ${count(shared, noun)}, p ${p < 0.0001 ? "" : "= "}${pValue(p).text}).`;
  if (pairsToTell === null)
    return `${seen} With none seen, there is no saying how many ${noun}s it would take to tell.`;
  const size = `about ${count(pairsToTell, noun)}`;
  return `${seen} ${beyondChance ? `To show it again would take ${size}.` : `It would take ${size} to tell.`}`;
}

function testTables(title: string, rows: readonly (readonly [string, BaselineTest | null | undefined])[]): Table[] {
  const tests = rows.flatMap(([name, test]) => (test ? [{ name, test }] : []));
  if (tests.length === 0) return [];
  const unit = tests[0]?.test.metric === "accuracy" ? "Functions" : "Pairs";
  return [
    {
      title,
      labels: 2,
      columns: ["Method", "Against", "Difference", "Better", "Worse", "p", `${unit} to tell`],
      rows: tests.map(({ name, test: { against, difference, better, worse, p, pairsToTell } }) => [
        ...[name, against, { ...difference, signed: true }],
        ...[better, worse, pValue(p), pairsToTell],
      ]),
      notes: tests.map(({ name, test }) => testSentence(name, test)),
    },
  ];
}

export function tokensTable({ methods, finished, sampled, temperatures, threshold }: EqualCost): Table {
  const metric = methods.every(({ score }) => score.pairs.total > 0) ? "pairAccuracy" : "accuracy";
  const main = ({ metrics }: Score): Estimate => metrics[metric];
  const warmth = temperatures.map(({ model, temperature }) => `${temperature ?? "its own default"} for ${model}`);
  const notes = [
    sampled.length > 0 && `The baselines seat ${sampled.join(", ")}.`,
    `Temperature: ${warmth.join("; ")}.`,
    "Tokens are the input and output of every reply that a method used, whichever method paid.",
    methods.some(({ estimatedReplies }) => estimatedReplies > 0) &&
      "Some replies came without their usage, so their tokens are estimated from the text.",
    threshold !== undefined && thresholdNote(threshold).note,
    !finished && "The study is unfinished, so no method is tested yet.",
  ];
  return {
    title: "Score against tokens",
    columns: [
      ...["Method", "Tokens per function", FIGURE_TITLES[metric], RISK_TITLES.auc, RISK_TITLES.pairRanking],
      ...(threshold === undefined ? [] : [`${FIGURE_TITLES[metric]} by risk`]),
    ],
    rows: methods.map(({ name, tokensPerFunction, score, atThreshold }): Cell[] => [
      ...[name, Math.round(tokensPerFunction), main(score), score.metrics.auc, score.metrics.pairRanking],
      ...(atThreshold ? [main(atThreshold.score)] : []),
    ]),
    notes: notes.filter((note) => note !== false),
  };
}

export function equalCostTables(result: EqualCost): Document {
  const { methods, threshold } = result;
  const tests = [
    ...testTables(
      "Against the baseline nearest in cost",
      methods.map(({ name, test }) => [name, test]),
    ),
    ...testTables(
      `Against the baseline nearest in cost, by risk from ${threshold}`,
      methods.map(({ name, atThreshold }) => [name, atThreshold?.test]),
    ),
  ];
  return [
    tokensTable(result),
    ...tests,
    ...(tests.length > 0 ? [{ note: TEST_NOTE }] : []),
    ...methods.flatMap(({ name, score }) => missingRiskWarnings(score, `${name}: `)),
  ];
}
