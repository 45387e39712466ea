import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { driverFolder, driverName, readStarterPairs } from "./starter-pairs-files.js";

const pairs = readStarterPairs();

describe("the starter pairs", () => {
  it("number at least 44, with distinct ids and code", () => {
    expect(pairs.length).toBeGreaterThanOrEqual(44);
    expect(new Set(pairs.map((pair) => pair.id)).size).toBe(pairs.length);
    expect(new Set(pairs.flatMap((pair) => [pair.vulnerable, pair.fixed])).size).toBe(2 * pairs.length);
  });

  it.each([20, 119, 125, 190, 200, 264, 362, 369, 401, 415, 416, 476, 617, 703, 787])(
    "have at least three whose main weakness is CWE-%i",
    (cwe) => {
      expect(pairs.filter((pair) => pair.cwe[0] === `CWE-${cwe}`).length).toBeGreaterThanOrEqual(3);
    },
  );

  it("each have a driver, and each driver a pair", () => {
    const drivers = readdirSync(driverFolder).filter((name) => name.endsWith(".c"));
    expect(drivers.sort()).toEqual(pairs.map(driverName).sort());
  });

  it.each(pairs)("$id is described, marked model-written, short and free of hints", (pair) => {
    expect(pair).toMatchObject({
      id: expect.stringMatching(/^starter(-[a-z0-9]+)+$/),
      description: expect.stringContaining("The fix"),
      source: "model-written",
      licence: "MIT",
    });
    for (const half of [pair.vulnerable, pair.fixed]) {
      const lines = half.trimEnd().split("\n");
      expect(lines.length).toBeGreaterThanOrEqual(10);
      expect(lines.length).toBeLessThanOrEqual(30);
      expect(lines.filter((line) => line === "}")).toHaveLength(1);
      expect(half).not.toMatch(/\/\*|\/\/|vuln|unsafe|flaw|cwe/i);
    }
  });
});
