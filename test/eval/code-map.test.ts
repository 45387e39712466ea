import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, fork, type Run, replay } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/scripted-model.js";
import { folderWith } from "../support/files.js";
import { after, before, fileWith, jsonLines, pairsFile, quiet } from "./benchmarks.js";

/** As in the published records, both graphs list a node's children under "callers". */
function half(prefix: string, code: string, mark: string, other: string): object {
  return {
    [`${prefix}_function_body`]: code,
    [`${prefix}_caller_graph`]: { get0: { callers: [`above_${mark}`] }, [`above_${mark}`]: { callers: ["main"] } },
    [`${prefix}_callee_graph`]: { get0: { callers: [`below_${mark}`, "shared"] } },
    [`${prefix}_function_bodies`]: { get0: other, alias: other, shared: `int shared(void) { return ${mark}; }` },
  };
}

const record = {
  ...half("vulnerable", before(0), "ONE", after(0)),
  ...half("non_vulnerable", after(0), "TWO", before(0)),
};
const CALLS = [
  ["get_callers", "get0"],
  ["get_callees", "get0"],
  ["get_function_body", "shared"],
  ["get_function_body", "get0"],
  ["get_function_body", "alias"],
  ["get_callers", "shared"],
  ["get_function_body", "shard"],
];

function modelCalling(calls: readonly string[][]): ScriptedModel {
  return new ScriptedModel({
    abductive: [[...calls.map(([tool, name]) => ({ tool, arguments: { name } })), "benign"]],
  });
}

async function run(dataset: string, calls = CALLS): Promise<Run> {
  const [model, out] = [modelCalling(calls), join(folderWith(), "run")];
  const agents = { deductive: null, inductive: null, abductive: { tools: true } };
  await evaluate(dataset, { ...quiet, model, agents, context: false, out });
  model.assertFinished();
  return replay(out, { notify: quiet.notify });
}

function outputsOf(made: Run, mark: string): string[] {
  const review = [...made.reviews()].find(({ subject }) => subject.code.includes(mark));
  return review?.turns[0]?.tools?.map(({ output }) => output) ?? [];
}

test.each([
  ["ONE", "TWO"],
  ["TWO", "ONE"],
])("half %s gets its callers as callers, its callees as callees, and nothing of half %s", async (own, other) => {
  const outputs = outputsOf(await run(fileWith("jitvul.jsonl", jsonLines([record]))), own);
  expect(outputs).toEqual([
    `The callers of "get0":\n\`\`\`text\nabove_${own}\n\`\`\``,
    `The callees of "get0":\n\`\`\`text\nbelow_${own}\nshared\n\`\`\``,
    expect.stringContaining(`return ${own};`),
    expect.stringContaining(`HALF_${own}`),
    expect.stringContaining("Nothing is recorded"),
    expect.stringContaining("Nothing is recorded"),
    expect.stringContaining("nearest names:\n```text\nshared\n"),
  ]);
  expect(outputs.join()).not.toContain(other);
});

test("a fork answers new tool calls from the logged record", async () => {
  const { folder } = await run(fileWith("jitvul.jsonl", jsonLines([record])), []);
  const forked = await fork(folder, {
    ...quiet,
    live: true,
    model: modelCalling(CALLS.slice(0, 1)),
    agents: { abductive: { maxToolCalls: 3 } },
    out: join(folderWith(), "run"),
  });
  expect(outputsOf(forked, "TWO")).toEqual([expect.stringContaining("above_TWO")]);
});

test("a dataset without surroundings has tools that say so", async () => {
  expect(outputsOf(await run(pairsFile(1), CALLS.slice(0, 1)), "ONE")).toEqual([
    expect.stringContaining("No other code"),
  ]);
});
