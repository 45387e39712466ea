import { expect, test } from "vitest";
import { markdownOf } from "../../../src/scan/findings/markdown.js";
import { sarifOf } from "../../../src/scan/findings/sarif.js";
import { scanText } from "../../../src/scan/findings/text.js";
import type { ScanResult } from "../../../src/scan/result.js";
import { judged, MIXED, scanned } from "../../support/scanned.js";

const runOf = (scan: ScanResult) => JSON.parse(JSON.stringify(sarifOf(scan))).runs[0];

test("SARIF has rules by CWE, encoded paths, and each function's standing", () => {
  const { tool, results, invocations } = runOf(MIXED);
  expect(results).toMatchObject([
    { ruleId: "CWE-787", level: "error", baselineState: "new", suppressions: [] },
    {
      ruleId: "vulnerable",
      locations: [{ physicalLocation: { artifactLocation: { uri: "my%20dir/%C3%A9%231%3F%25%3A.c" } } }],
    },
    { ruleId: "CWE-78", baselineState: "unchanged" },
    { suppressions: [{ kind: "inSource", justification: "the caller checks n" }] },
    { ruleId: "contested", level: "note", message: { text: expect.stringContaining("Off by one.") } },
  ]);
  expect(tool.driver.rules[0].properties).toEqual({
    tags: ["security", "external/cwe/cwe-078"],
    "security-severity": "7.0",
  });
  expect(invocations).toMatchObject([
    {
      executionSuccessful: false,
      toolExecutionNotifications: [{ level: "error" }, { level: "error" }, { level: "note" }],
    },
  ]);
  expect(runOf(scanned([], MIXED.skipped)).invocations[0].executionSuccessful).toBe(false);
  expect(runOf(scanned([judged("f")])).invocations[0].executionSuccessful).toBe(true);
});

test("text and Markdown count everything, and list a suppressed function that changed", () => {
  const scan = { ...MIXED, diff: "main" };
  for (const text of [markdownOf(scan), scanText(scan, [], (_, words) => words)]) {
    expect(text).toContain(
      "6 functions reviewed: 4 vulnerable, 1 contested, 1 benign. 1 unknown, 1 skipped. 1 suppressed, 1 in the baseline, 2 new findings.",
    );
    expect(text).toMatch(/waived.*\(judged vulnerable; changed since main\): the caller checks n/);
  }
  expect(markdownOf(scan)).toMatch(/### Contested \(1\)\n\n- \*\*disputed/);
});

test("a reply stays text", () => {
  const link = scanned([judged("f", { explanation: "a\\[x](1) {0}" })]);
  expect(runOf(link).results[0].message.text).toContain(String.raw`a\\\[x\](1) {{0}}`);
  const explanation = "@team ![x](https://example.com) <img src=x>\n# www.example.com #12 GH-3 deadbeef";
  const markdown = markdownOf(scanned([judged(explanation, { explanation })]));
  expect(markdown).not.toMatch(/@team|!\[|https:|<img|www\.|#12|GH-3|deadbeef|^\s*# /m);
});

test("a huge scan is cut to GitHub's limits, findings last, and says so", () => {
  const finding = judged("f", { explanation: "<".repeat(1600) });
  const scan = scanned([...MIXED.results, ...Array.from({ length: 5000 }, () => finding)], MIXED.skipped);
  const markdown = markdownOf(scan);
  expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
  expect(markdown).toMatch(/… \(cut\).*\d+ more left out.*lost.*binary.*disputed.*waived/s);
  const { results, invocations } = runOf(scan);
  expect(
    new Set(results.map(({ partialFingerprints }: Record<string, object>) => JSON.stringify(partialFingerprints))).size,
  ).toBe(5000);
  expect(JSON.stringify(results)).not.toContain("contested");
  expect(invocations[0].toolExecutionNotifications[0].message.text).toContain("Only 5000 of 5005 results");
});

test("a dry run in Markdown lists the functions and the estimate, and calls none unknown", () => {
  const amounts = { calls: 3, inputTokens: 1200, outputTokens: 60, cost: 0.5 };
  const results = [judged("f", { verdict: "unknown", basis: "not-run" })];
  const text = markdownOf({ run: null, results, skipped: [], estimate: { least: amounts, most: amounts } });
  expect(text).toContain("### To review (1)");
  expect(text).toMatch(/At most +3 +1,200 +60/);
  expect(text).not.toMatch(/unknown/i);
});
