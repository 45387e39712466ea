import { expect, it } from "vitest";
import { compareTallies, mcNemar, sharedTallies } from "../../../src/eval/metrics/compare.js";
import { type Prediction, tallyPredictions } from "../../../src/eval/metrics/tally.js";
import { pairsOf, repeated } from "./predictions.js";

function comparePredictions(...sides: Prediction[][]) {
  const [first = [], second = []] = sharedTallies(sides.map((side) => tallyPredictions(side)));
  return compareTallies(first, second);
}

// From SciPy's binomtest(better, better + worse).pvalue.
it.each([
  [0, 5, 0.0625],
  [3, 12, 0.03515625],
  [60, 40, 0.05688793364098089],
  [5100, 4900, 0.04658552770494645],
  [900, 100, 1.3403435580012363e-161],
  [500500, 499500, 0.3177946913633297],
])("gives the exact McNemar test for %i against %i", (better, worse, p) => {
  expect(mcNemar(better, worse) / p).toBeCloseTo(1, 6);
});

it("finds no difference where none disagree", () => {
  expect(mcNemar(0, 0)).toBe(1);
});

const first = pairsOf({ vv: 60, vb: 140, bb: 205 });
const second = pairsOf({ vb: 160, bv: 40, uu: 200 });

it("compares on shared pairs, with SciPy's bootstrap interval", () => {
  expect(comparePredictions(first, second)).toEqual({
    metric: "pairAccuracy",
    shared: 400,
    better: 60,
    worse: 40,
    difference: { value: 0.05, low: expect.closeTo(0, 2), high: expect.closeTo(0.1, 2) },
    p: expect.closeTo(0.0568879336, 9),
  });
});

it("gives a pair one vote, however many its repeats", () => {
  expect(comparePredictions(repeated(first, 3), repeated(second, 2))).toEqual(comparePredictions(first, second));
});

it("compares single functions by accuracy, and never one with a pair", () => {
  const singles = pairsOf({ v: 4 });
  expect(comparePredictions(singles, pairsOf({ b: 3, v: 1 }))).toMatchObject({ metric: "accuracy", worse: 3 });
  expect(comparePredictions(singles, first).shared).toBe(0);
});
