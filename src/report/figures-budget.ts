import { type Contender, type EqualCost, equalCost } from "../eval/study/equal-cost.js";
import { TEST_NOTE, testSentence, tokensTable } from "../eval/study/equal-cost-tables.js";
import { listText } from "../io/wording.js";
import type { Key } from "./figures-data.js";
import { type Draft, ESTIMATE_KEY, mainMetricOf } from "./figures-draft.js";

/** The answer to the study's question, in one or two sentences. */
function verdictOf(methods: EqualCost["methods"]): string {
  if (!methods.some(({ test }) => test)) return "No method could be tested against a baseline.";
  const beyondChance = (isGain: boolean): string =>
    listText(
      methods.flatMap(({ name, test }) => (test?.beyondChance && test.better > test.worse === isGain ? name : [])),
    );
  const [gains, losses] = [beyondChance(true), beyondChance(false)];
  const verdict = gains
    ? `Better than the baseline nearest in tokens, beyond chance: ${gains}.`
    : "No method beat the baseline nearest to it in tokens by more than chance.";
  return losses ? `${verdict} Worse, beyond chance: ${losses}.` : verdict;
}

/** Score against tokens, for a study that has baselines. */
export function budgetFigure(contenders: readonly Contender[]): Draft | undefined {
  if (!contenders.some(({ baseline }) => baseline)) return undefined;
  const result = equalCost(contenders);
  const { methods, finished, threshold } = result;
  const { title, coin, coinKey, of } = mainMetricOf(methods.map(({ score }) => score));
  const { columns, rows, notes = [] } = tokensTable(result);
  const tests = [
    ...methods.flatMap(({ name, test }) => (test ? [testSentence(name, test)] : [])),
    ...methods.flatMap(({ name, atThreshold }) =>
      atThreshold?.test ? [`By risk from ${threshold}, ${testSentence(name, atThreshold.test)}`] : [],
    ),
  ];
  const points = methods.map(({ score, baseline, tokensPerFunction: x }) => ({ x, baseline, ...of(score) }));
  return {
    id: "budget",
    title: `${title} against tokens`,
    reading: "A method earns its tokens only if it lies above the line of the baselines by more than chance.",
    findings: finished ? [verdictOf(methods), ...tests] : ["The study is unfinished, so it has no verdict yet."],
    legend: [
      ...methods.map(({ name }): Key => ({ mark: "letter", label: name })),
      { mark: "baseline", label: "Baselines" },
      { ...ESTIMATE_KEY, label: "Other methods, with 95% intervals" },
      coinKey,
    ],
    charts: [{ kind: "scatter", x: "Tokens per function", y: title, dollars: false, reference: coin, points }],
    notes: [notes.join(" "), ...(tests.length > 0 ? [TEST_NOTE] : [])],
    table: [columns, ...rows],
  };
}
