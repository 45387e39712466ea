import { expect, test } from "vitest";
import { loadStarterPairs } from "../../knowledge-bases/starter.js";
import { describeCwe, weaknesses } from "../../knowledge-bases/weaknesses.js";

test.each(["CWE-369", "cwe-0369", "369"])("%s is described in one line", (id) => {
  expect(describeCwe(id)).toBe("Divide By Zero. A divisor or modulus can be zero.");
});

test.each(["CWE-99999", "NVD-CWE-Other", "", "constructor"])("%j has no description", (id) => {
  expect(describeCwe(id)).toBeUndefined();
});

test("the table has the CWEs of the papers, the starter pairs and its own categories", async () => {
  const papers = [20, 119, 120, 125, 200, 264, 362, 369, 401, 416, 476, 617, 703, 787].map((n) => `CWE-${n}`);
  const starter = (await loadStarterPairs()).flatMap(({ cwe }) => cwe);
  const members = [...weaknesses().values()].flatMap((weakness) => weakness.members);
  expect([...papers, ...starter, ...members].filter((id) => !weaknesses().has(id))).toEqual([]);
});
