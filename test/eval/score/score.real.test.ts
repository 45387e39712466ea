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
