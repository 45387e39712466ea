import { expect, test } from "vitest";
import { scanText } from "../../../src/scan/findings/text.js";
import type { FunctionResult } from "../../../src/scan/result.js";
import { judged, scanned } from "../../support/scanned.js";

test("a deadlock is shown as contested, with the dissent and who changed their mind", () => {
  const citations = { cwe: [], lines: [], cites: [] };
  const result: FunctionResult = {
    ...{ path: "a.c", function: "f", startLine: 1, endLine: 3, consulted: {}, ...citations },
    ...{ verdict: "benign", basis: "deadlock", rounds: 2, explanation: "Guarded.\n::error::not a command" },
    changes: [{ agent: "inductive", round: 1, from: "benign", to: "vulnerable" }],
    dissent: [{ agent: "inductive", verdict: "vulnerable", explanation: "Off by one.", ...citations }],
  };
  const text = scanText({ run: "run", results: [result], skipped: [] }, [], (_, words) => words);
  expect(text).toMatch(/^contested {2}a\.c:1-3 f/);
  expect(text).toContain("inductive changed its mind to vulnerable in round 1.");
  expect(text).toContain("Dissent by inductive (vulnerable): Off by one.");
  expect(text).toContain("0 vulnerable, 1 contested, 0 benign");
  expect(text).not.toMatch(/^\s*::/m);
});

test("a long scan explains its findings, and only lists what is benign", () => {
  const textOf = (length: number): string => {
    const fine = Array.from({ length }, (_, index) => judged(`f${index}`, { verdict: "benign", explanation: "Safe." }));
    return scanText(scanned([judged("bad"), ...fine]), [], (_, words) => words);
  };
  expect(textOf(9)).toContain("Safe.");
  expect(textOf(10)).not.toContain("Safe.");
  expect(textOf(10).match(/^benign /gm)).toHaveLength(10);
  expect(textOf(10)).toContain("Overflows.");
});

test("a long scan lists every unknown function, and gives each reason once", () => {
  const lost = Array.from({ length: 12 }, (_, index) =>
    judged(`f${index}`, { verdict: "unknown", explanation: index === 5 ? "Refused." : "Interrupted." }),
  );
  const text = scanText(scanned(lost), [], (_, words) => words);
  expect(text.match(/^unknown /gm)).toHaveLength(12);
  expect(text.match(/Interrupted\./g)).toHaveLength(1);
  expect(text).toMatch(/ f5 .*\n {2}Refused\./);
});
