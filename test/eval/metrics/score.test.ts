import fc from "fast-check";
import { expect, it } from "vitest";
import { wilson } from "../../../src/eval/metrics/intervals.js";
import { scorePredictions } from "../../../src/eval/metrics/score.js";
import { pairsOf, repeated } from "./predictions.js";

const NONE = { value: null, low: null, high: null };
const benchmark = pairsOf({ vb: 174, vv: 173, bb: 86, bv: 2 });

// From SciPy's binomtest(k, n).proportion_ci(method="wilson").
it.each([
  [174, 435, 0.35503172579737396, 0.4467190015978988],
  [0, 10, 0, 0.27753279986288926],
  [10, 10, 0.7224672001371109, 1],
  [1, 3, 0.06149194472039626, 0.7923403991979523],
])("gives Wilson's interval for %i of %i", (right, trials, low, high) => {
  expect(wilson(right / trials, trials)).toMatchObject({
    low: expect.closeTo(low, 12),
    high: expect.closeTo(high, 12),
  });
});

it("matches SciPy's percentile bootstrap over pairs, with its 100,000 resamples", () => {
  const { metrics, correctMinusReversed } = scorePredictions(benchmark);
  const near = (value: number, low: number, high: number): unknown => ({
    value: expect.closeTo(value, 4),
    low: expect.closeTo(low, 2),
    high: expect.closeTo(high, 2),
  });
  expect({ ...metrics, correctMinusReversed }).toMatchObject({
    accuracy: near(0.6977, 0.6747, 0.7207),
    precision: near(0.66475, 0.642, 0.6892),
    f1: near(0.72518, 0.7035, 0.7461),
    fpr: near(0.4023, 0.3563, 0.4483),
    correctMinusReversed: near(0.3954, 0.3494, 0.4414),
  });
  expect(scorePredictions(benchmark, { seed: 1 }).metrics.f1).not.toEqual(metrics.f1);
});

it("keeps the halves together: pairs that are all half right leave no doubt about accuracy", () => {
  expect(scorePredictions(pairsOf({ vv: 20, bb: 20 })).metrics.accuracy).toEqual({ value: 0.5, low: 0.5, high: 0.5 });
});

it("counts an unknown function as wrong, or on request as benign", () => {
  const predictions = pairsOf({ vb: 1, vu: 2, ub: 1 });
  expect(scorePredictions(predictions)).toMatchObject({
    pairs: { total: 4, correct: 1, bothVulnerable: 0, bothBenign: 0, unknown: 3 },
    functions: { falsePositives: 2, falseNegatives: 1, unknown: 3 },
    judgedVulnerable: { value: 3 / 8 },
  });
  expect(scorePredictions(predictions, { unknownAsBenign: true })).toMatchObject({
    pairs: { correct: 3, bothBenign: 1, unknown: 0 },
    functions: { falsePositives: 0, unknown: 3 },
  });
});

it("gives null for a zero denominator", () => {
  const { metrics } = scorePredictions(pairsOf({ bb: 3 }));
  expect(metrics).toMatchObject({ precision: NONE, balancedPrecision: NONE, f1: { value: 0 } });
  expect(Object.values(scorePredictions([]).metrics)).toEqual(new Array(12).fill(NONE));
});

it("scores single functions without pair figures", () => {
  expect(scorePredictions(pairsOf({ v: 3, b: 1 }))).toMatchObject({
    metrics: { pairAccuracy: NONE, recall: { value: 0.75 }, fpr: NONE },
    samples: { pairs: 0, singles: 4 },
    correctMinusReversed: NONE,
    coin: null,
  });
});

it("narrows no interval for repeats that agree", () => {
  const few = pairsOf({ vb: 9, vv: 7, bb: 5, bv: 3 });
  const thrice = scorePredictions(repeated(few, 3));
  expect(thrice).toMatchObject({ pairs: { total: 72 }, samples: { pairs: 24, repeats: 3 } });
  expect(thrice.metrics).toEqual(scorePredictions(few).metrics);
});

it("pools pair accuracy across CWEs, and lists the largest first", () => {
  const parts = [pairsOf({ bv: 4 }), pairsOf({ vb: 1 }, { cwe: "CWE-20" }), pairsOf({ vv: 3 }, { cwe: "CWE-787" })];
  const { metrics, byCwe } = scorePredictions(parts.flat());
  expect(metrics.pairAccuracy.value).toBe(1 / 8);
  expect(byCwe.map(({ cwe, pairs }) => `${cwe} ${pairs.correct}`)).toEqual(["CWE-787 0", "CWE-20 1", "null 0"]);
});

it("refuses two verdicts on one half", () => {
  expect(() => scorePredictions([...pairsOf({ vb: 1 }), ...pairsOf({ b: 1 })])).toThrow(/two predictions/);
});

it("gives the same result in any order", () => {
  const all = [...repeated(pairsOf({ vb: 3, vu: 2, bv: 2, b: 1 }), 2), ...pairsOf({ vv: 2, bb: 1 }, { cwe: "CWE-20" })];
  const expected = scorePredictions(all);
  fc.assert(
    fc.property(fc.shuffledSubarray(all, { minLength: all.length }), (shuffled) => {
      expect(scorePredictions(shuffled)).toEqual(expected);
    }),
    { seed: 1, numRuns: 8 },
  );
});
