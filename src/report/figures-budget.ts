import { type Contender, equalCost } from "../eval/study/equal-cost.js";
import { TEST_NOTE, testSentence, tokensTable } from "../eval/study/equal-cost-tables.js";
import type { Key } from "./figures-data.js";
import { type Draft, ESTIMATE_KEY, mainMetricOf } from "./figures-draft.js";

/** Score against tokens, for a study that has baselines. */
export function budgetFigure(contenders: readonly Contender[]): Draft | undefined {
  if (!contenders.some(({ baseline }) => baseline)) return undefined;
  const result = equalCost(contenders);
  const { methods } = result;
  const { title, coin, coinKey, of } = mainMetricOf(methods.map(({ score }) => score));
  const { columns, rows, notes = [] } = tokensTable(result);
  const tests = methods.flatMap(({ name, test }) => (test ? [testSentence(name, test)] : []));
  const points = methods.map(({ score, baseline, tokensPerFunction: x }) => ({ x, baseline, ...of(score) }));
  return {
    id: "budget",
    title: `${title} against tokens`,
    reading: "A method earns its tokens only if it lies above the line of the baselines by more than chance.",
    legend: [
      ...methods.map(({ name }): Key => ({ mark: "letter", label: name })),
      { mark: "series", label: "Baselines" },
      ESTIMATE_KEY,
      coinKey,
    ],
    charts: [{ kind: "scatter", x: "Tokens per function", y: title, dollars: false, reference: coin, points }],
    notes: [...tests, notes.join(" "), ...(tests.length > 0 ? [TEST_NOTE] : [])],
    table: [columns, ...rows],
  };
}
