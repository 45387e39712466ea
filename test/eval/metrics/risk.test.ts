import fc from "fast-check";
import { expect, test } from "vitest";
import { mcNemar, samplesToTell } from "../../../src/eval/metrics/compare.js";
import { atThreshold, riskMetrics } from "../../../src/eval/metrics/risk.js";
import { scorePredictions } from "../../../src/eval/metrics/score.js";
import type { Prediction } from "../../../src/eval/metrics/tally.js";
import { compare } from "../../../src/eval/score/compare.js";
import { score } from "../../../src/eval/score/score.js";
import { vulmoot } from "../../support/command.js";
import { fileWith } from "../benchmarks.js";

type Risks = readonly (readonly [number | undefined, number | undefined])[];

const pairsOf = (risks: Risks): Prediction[] =>
  risks.flatMap((halves, n) =>
    halves.map((risk, half) => ({ pair: `p${n}`, repeat: 0, label: half === 0, verdict: "benign" as const, risk })),
  );
const valuesOf = (risks: Risks) =>
  Object.fromEntries(Object.entries(riskMetrics(pairsOf(risks), 0)).map(([name, { value }]) => [name, value]));

const risk = fc.constantFrom(0, 20, 40, 100);
const anyRisks = fc.array(fc.tuple(fc.option(risk, { nil: undefined }), risk), { minLength: 1, maxLength: 8 });
const RUNS = { seed: 1, numRuns: 30 };

test("tied risks are flagged together, and count as a half", () => {
  expect(valuesOf([[50, 50]])).toEqual({ auc: 0.5, averagePrecision: 0.5, vdScore: 1, pairRanking: 0.5 });
  const risks = [
    [90, 10],
    [40, 40],
  ] as const;
  expect(valuesOf(risks)).toEqual({ auc: 0.875, averagePrecision: 0.5 + 1 / 3, vdScore: 0.5, pairRanking: 0.75 });
});

test("with no risk at all there is no ranking", () => {
  expect(Object.values(valuesOf([[undefined, undefined]]))).toEqual([null, null, null, null]);
});

test("the AUC is the share of vulnerable and benign functions in the right order, whatever the rows' order", () => {
  fc.assert(
    fc.property(anyRisks, (risks) => {
      const wins = risks.flatMap(([a = -1]) => risks.map(([, b]) => (Math.sign(a - b) + 1) / 2));
      const metrics = riskMetrics(pairsOf(risks), 0);
      expect(metrics.auc.value).toBeCloseTo(wins.reduce((a, b) => a + b) / wins.length, 10);
      expect(riskMetrics(pairsOf(risks).reverse(), 0)).toEqual(metrics);
    }),
    RUNS,
  );
});

test("withholding a risk improves no ranking and clears nothing", () => {
  fc.assert(
    fc.property(anyRisks, risk, risk, fc.boolean(), (others, a, b, first) => {
      const without: Risks = [...others, first ? [undefined, b] : [a, undefined]];
      const [stated, withheld] = [valuesOf([...others, [a, b]]), valuesOf(without)];
      for (const name of ["auc", "pairRanking"])
        expect(withheld[name]).toBeLessThanOrEqual(Number(stated[name]) + 1e-9);
      expect(withheld.vdScore).toBeGreaterThanOrEqual(Number(stated.vdScore));
      const { pairs, risks } = scorePredictions(atThreshold(pairsOf(without), 40), { unknownAsBenign: true });
      const missing = without.flat().filter((one) => one === undefined).length;
      expect([pairs.unknown, risks.missing]).toEqual([missing, missing]);
    }),
    RUNS,
  );
});

const CSV = 'pair,label,prediction,risk\na,1,0,40\na,0,0,"39,5"\nb,1,1,80\nb,0,0,\n';

test("score and compare read risks from a file, and score again at a threshold", async () => {
  const file = fileWith("risks.csv", CSV);
  expect(await score(file)).toMatchObject({ pairs: { correct: 1, bothBenign: 1 }, risks: { stated: 3, missing: 1 } });
  expect(await score(file, { threshold: 40 })).toMatchObject({ threshold: 40, pairs: { correct: 1, unknown: 1 } });
  expect((await compare([file, file], { threshold: 41 })).runs[1]?.pairs.correct).toBe(0);
  const { stdout } = await vulmoot(["score", file, "--threshold", "40"]);
  expect(stdout).toMatch(/vulnerable from 40 up.*AUC +50\.00%.*no risk for 1 of 4/s);
});

test.each([
  [CSV.replace("80", "101"), {}, /risk is "?101"?\. It must be a number from 0 to 100/],
  [CSV.replace("80", "high"), {}, /risk is "high"/],
  [CSV, { threshold: 101 }, /from 0 to 100/],
  [CSV, { threshold: 40, judge: "cwe" }, /doesn't go with --threshold/],
  ["pair,label,prediction\na,1,1\n", { threshold: 40 }, /no function has a risk/],
] as const)("bad risks and thresholds are refused: %#", async (text, options, message) => {
  await expect(score(fileWith("risks.csv", text), options)).rejects.toThrow(message);
});

test.each([
  [10, 4],
  [5, 0],
  [20, 30],
])("the pairs to tell %i against %i in 100 give the exact test its power", (better, worse) => {
  const size = samplesToTell({ better, worse, shared: 100 }) as number;
  const binomial = (trials: number, chance: number): number[] => {
    let masses = [1];
    for (let trial = 0; trial < trials; trial++)
      masses = [...masses, 0].map((mass, k) => mass * (1 - chance) + (masses[k - 1] ?? 0) * chance);
    return masses;
  };
  let power = 0;
  for (const [differing, mass] of binomial(size, (better + worse) / 100).entries()) {
    if (mass < 1e-5) continue;
    for (const [wins, chance] of binomial(differing, better / (better + worse)).entries())
      if (mcNemar(wins, differing - wins) < 0.05) power += mass * chance;
  }
  expect(power).toBeGreaterThan(0.8);
  expect(power).toBeLessThan(0.95);
});
