import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { dataPath } from "../support/files.js";

interface Figures {
  readonly queries: number;
  readonly top5: number;
  readonly distinctRules: number;
}

function measure(set: string): Figures {
  const bench = fileURLToPath(new URL("../../bench/rules.mjs", import.meta.url));
  const env = { ...process.env, VULMOOT_DATA: dataPath() };
  const flags = ["--methods", "lexical", "--sets", set];
  return JSON.parse(execFileSync(process.execPath, [bench, ...flags], { env, encoding: "utf8", stdio: "pipe" }));
}

test.each([
  ["real", 0.8, 372],
  ["examples", 0.6, 273],
  ["held-out", 0.7, 1500],
])("lexical search on the %s set has a top-5 hit rate of at least %d", (set, floor, fewestQueries) => {
  const { queries, top5, distinctRules } = measure(set);
  expect(queries).toBeGreaterThanOrEqual(fewestQueries);
  expect(top5).toBeGreaterThanOrEqual(floor);
  // Five fixed rules would pass the floors on real functions.
  expect(distinctRules).toBeGreaterThan(40);
});
