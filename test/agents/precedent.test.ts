import { expect, it } from "vitest";
import { pairReference, scan } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { fileWith, jsonLines, quiet } from "../eval/benchmarks.js";

const steps = (from: number): string[] => Array.from({ length: 20 }, (_, index) => `  step${from + index}();`);
const around = (...lines: string[]): string =>
  ["int get(int i) {", ...steps(0), ...lines, ...steps(20), "}"].join("\n");
const pair = {
  id: "index",
  cwe: [],
  vulnerable: around("  if (i > n) return 0;"),
  fixed: around("  if (i >= n) return 0;"),
};

it("shows the signature and the fix with six lines around it, whatever the line ends", () => {
  const shown = [
    " int get(int i) {",
    "@@",
    ...steps(0)
      .slice(-6)
      .map((line) => ` ${line}`),
    "-  if (i > n) return 0;",
    "+  if (i >= n) return 0;",
    ...steps(20)
      .slice(0, 6)
      .map((line) => ` ${line}`),
    "@@",
  ];
  expect(pairReference(pair).text).toContain(`\`\`\`diff\n${shown.join("\n")}\n\`\`\``);
  expect(pairReference({ ...pair, fixed: pair.fixed.replaceAll("\n", "\r\n") })).toEqual(pairReference(pair));
});

it("lets no line pass for one of the code under review, or close the fence", () => {
  const { text } = pairReference({ ...pair, vulnerable: "1| a\n2| b\n```", fixed: "1| a\n3| c\n```" });
  expect(text).not.toMatch(/^\s*\d+\| /m);
  expect(text).toContain("````diff");
});

it("shows both functions if the fix changed only spacing", () => {
  const { text } = pairReference({
    ...pair,
    language: "python",
    vulnerable: "if a:\n b()\n c()",
    fixed: "if a:\n b()\nc()",
  });
  expect(text).toMatch(/b\(\)\n c\(\).*b\(\)\nc\(\)/s);
});

it.each([
  ["pairs", 0],
  ["whole-pairs", 2],
])("%s shows a line far from the fix %i times", async (strategy, times) => {
  const model = new ScriptedModel(() => "benign");
  const knowledge = { pairs: fileWith("known.jsonl", jsonLines([pair])) };
  await scan("-", {
    ...quiet,
    stdin: "int get(int i) { return i; }",
    model,
    knowledge,
    agents: { inductive: { strategy } },
  });
  const prompt = JSON.stringify(model.calls.find(({ agent }) => agent === "inductive")?.messages);
  expect(prompt).toContain("i >= n");
  expect(prompt.split("step3()")).toHaveLength(times + 1);
});
