import { expect, it } from "vitest";
import { fingerprintOf, indexLeaks } from "../../src/eval/leak-guard.js";
import { createDebateGraph, createPanel, evaluate, score } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { highlight } from "../../src/report/page/debate/highlight.js";
import { vulmoot } from "../support/command.js";
import { fileWith, jsonLines, promptOf, quiet } from "./benchmarks.js";

const sample = { vulnerable: "def run(text):\n    return eval(text)", fixed: "def run(text):\n    return int(text)" };

async function promptsFor(language: string, options = {}) {
  const model = new ScriptedModel(() => "benign");
  await evaluate([{ ...sample, language }], { ...quiet, model, ...options });
  return model.calls.map(promptOf).join("\n");
}

it("runs, replays and scores Python pairs, with no word of C", async () => {
  const model = new ScriptedModel((call) =>
    /\(customer,\)|basename|\["grep"/.test(promptOf(call)) ? "benign" : "vulnerable",
  );
  const { run, pairs } = await evaluate("examples/python-pairs.jsonl", { ...quiet, model });
  expect(pairs).toMatchObject({ total: 3, correct: 3 });
  for (const prompt of model.calls.map(promptOf)) {
    expect(prompt).toMatch(/Python code.*injected code.*```python\n1\| def /s);
    expect(prompt).not.toMatch(/C\+\+|Rule "|Precedent "|You are given (the rules|a precedent)|\{\{/);
  }
  expect(model.calls.map(promptOf).join()).toContain("cents // 100) for order");
  expect(await vulmoot(["replay", run as string])).toMatchObject({ status: 0 });
  expect(JSON.stringify(await score(run as string))).toContain(JSON.stringify(pairs));
});

it("shows the built-in knowledge for C++ under any of its names", async () => {
  const prompts = await promptsFor("C++");
  for (const text of ["audit C and C++ code", 'Rule "', 'Precedent "', "```cpp\n"]) expect(prompts).toContain(text);
  expect(prompts).not.toContain("injected code");
});

it("shows the user's own knowledge for any language, even beside the built-in", async () => {
  const own = { id: "own", language: "python", vulnerable: "os.system(line)", fixed: "print(line)" };
  const prompts = await promptsFor("Ruby", {
    knowledge: { pairs: ["starter", fileWith("own.jsonl", jsonLines([own]))] },
  });
  expect(new Set(prompts.match(/Precedent "[^"]*"/g))).toEqual(new Set(['Precedent "own"']));
  expect(prompts).toMatch(/You are given a precedent.*Its fix, in Python .*```diff\n.*-os.system/s);
});

it("takes any label in invoke, and lets none break a fence", async () => {
  const model = new ScriptedModel(() => "benign");
  const graph = createDebateGraph({ agents: await createPanel({ model }) }).compile();
  await graph.invoke({ code: sample.fixed, language: "Elixir\n```\n<b>{{code}}" });
  for (const call of model.calls) expect(promptOf(call).match(/```.*/g)).toEqual(["```elixir-b-code", "```"]);
  expect(model.calls).toHaveLength(3);
});

it("takes `language` for samples that state none, and names a broken sample", async () => {
  const model = new ScriptedModel(() => "benign");
  const { pairs } = await evaluate([sample, { ...sample, language: "c" }], { ...quiet, model, language: "py" });
  expect(pairs.total).toBe(1);
  expect(model.calls.map(promptOf).join()).toContain("```python");
  await expect(evaluate([sample, { ...sample, fixed: [] }], { ...quiet, model })).rejects.toThrow(
    'samples[1]: "fixed"',
  );
});

it("the leak guard knows what a comment is in each language", () => {
  const tested = { truth: {}, fingerprints: [fingerprintOf("x = a // 2", "python")] };
  const entries = [
    { id: "copy", vulnerable: "x = a // 2  # it's half" },
    { id: "other", vulnerable: "x = a // b" },
  ];
  expect(indexLeaks(entries, "python")(tested)).toEqual(["copy"]);
});

it.each(["python", "constructor", "extend"])("shows %s as plain text", (language) => {
  expect(highlight("a // b", language)).toEqual([[{ text: "a // b", kind: "" }]]);
});
