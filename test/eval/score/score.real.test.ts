import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { type MetricName, metricNames } from "../../../src/eval/metrics/score.js";
import { score } from "../../../src/eval/score/score.js";
import { dataPath } from "../../support/files.js";

it("gives the expected counts and metrics of 13 published runs", async () => {
  const expected: Record<string, { pairs: object; metrics: Record<MetricName, number> }> = JSON.parse(
    readFileSync(dataPath("predictions", "expected.json"), "utf8"),
  );
  expect(Object.keys(expected)).toHaveLength(13);
  for (const [file, { pairs, metrics }] of Object.entries(expected)) {
    const result = await score(dataPath("predictions", file));
    expect(result.pairs, file).toEqual({ ...pairs, unknown: 0 });
    for (const name of metricNames) expect(result.metrics[name].value, `${file} ${name}`).toBeCloseTo(metrics[name], 4);
  }
});

it("gives scikit-learn's metrics of three agents' risks", async () => {
  const expected: Record<string, Record<string, number>> = JSON.parse(
    readFileSync(dataPath("risk", "expected.json"), "utf8"),
  );
  expect(Object.keys(expected)).toHaveLength(3);
  for (const [file, figures] of Object.entries(expected)) {
    const { metrics, pairs } = await score(dataPath("risk", file), { threshold: 40 });
    for (const name of ["auc", "averagePrecision", "vdScore", "pairRanking"] as const)
      expect(metrics[name].value, `${file} ${name}`).toBeCloseTo(figures[name] as number, 5);
    expect(pairs.correct, file).toBe(figures.correctAtThreshold40);
  }
});
