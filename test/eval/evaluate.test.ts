import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { evalStatus } from "../../src/eval/finish.js";
import { createDebateGraph, createPanel, type EvalOptions, evaluate, InputError } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { folderWith } from "../support/files.js";
import { oracle, pairsFile, promptOf, quiet } from "./benchmarks.js";

const alone = { ...quiet, agents: { deductive: null, inductive: null } };

function predictionsIn(folder: string | null): Record<string, unknown>[] {
  const lines = readFileSync(join(folder as string, "predictions.jsonl"), "utf8").trimEnd();
  return lines.split("\n").map((line) => JSON.parse(line));
}

async function pairsRun(file: string, options: EvalOptions): Promise<unknown[]> {
  const result = await evaluate(file, { ...alone, model: new ScriptedModel(oracle), ...options });
  expect(result.pairs.correct).toBe(result.pairs.total);
  return [...new Set(predictionsIn(result.run).map(({ pair }) => pair))];
}

it("judges each half in each repeat, and writes the predictions", async () => {
  const model = new ScriptedModel(oracle);
  const result = await evaluate(pairsFile(1), { ...alone, model, repeats: 2 });
  const row = (label: number, repeat: number) => ({
    pair: expect.stringContaining("p0"),
    repeat,
    label,
    prediction: label,
    cwe: "CWE-787",
  });
  expect(predictionsIn(result.run)).toEqual([row(1, 0), row(1, 1), row(0, 0), row(0, 1)]);
  expect(model.calls).toHaveLength(4);
  expect(result.metrics.pairAccuracy.value).toBe(1);
  expect(evalStatus(result)).toBe(0);
});

it("keeps an unreadable reply in the total, and stays incomplete if it is scored as benign", async () => {
  const garbled = /get1\(.*HALF_TWO/s;
  const model = new ScriptedModel((call) => (garbled.test(promptOf(call)) ? "Hm." : oracle(call)));
  const result = await evaluate(pairsFile(2), { ...alone, model });
  expect(result.pairs).toMatchObject({ total: 2, correct: 1, unknown: 1 });
  expect(result.metrics.pairAccuracy.value).toBe(0.5);
  const lenient = await evaluate(pairsFile(2), { ...alone, model, unknownAsBenign: true });
  expect(lenient.pairs).toMatchObject({ total: 2, correct: 2 });
  expect(predictionsIn(lenient.run).map(({ prediction }) => prediction)).toEqual([1, 0, 1, null]);
  expect([result, lenient].map(evalStatus)).toEqual([3, 3]);
});

it("samples whole pairs by seed, and nests the samples", async () => {
  const file = pairsFile(30);
  const [three, six] = [await pairsRun(file, { limit: 3 }), await pairsRun(file, { limit: 6 })];
  expect([three.length, six.length]).toEqual([3, 6]);
  expect(six).toEqual(expect.arrayContaining(three));
  expect(await pairsRun(pairsFile(30), { limit: 3, seed: 0 })).toEqual(three);
  expect(await pairsRun(file, { limit: 3, seed: 1 })).not.toEqual(three);
});

it("filters by CWE before it samples", async () => {
  expect(await pairsRun(pairsFile(9), { cwe: "cwe-0787", limit: 4 })).toHaveLength(3);
});

it.each<[EvalOptions, RegExp]>([
  [{ cwe: [787, 416] }, /CWE-416\. It has CWE-125, CWE-787/],
  [{ cwe: "overflow" }, /"overflow" is no CWE id/],
  [{ limit: 0 }, /limit must be a whole number/],
  [{ repeats: 1.5 }, /repeats must be a whole number/],
])("refuses %j", async (options, message) => {
  await expect(pairsRun(pairsFile(3), options)).rejects.toThrow(message);
});

it("names a broken record before any call, even outside the sample, and leaves the folder usable", async () => {
  const model = new ScriptedModel(oracle);
  const options = { ...alone, model, out: join(folderWith(), "run") };
  for (const limit of [1, undefined]) {
    const failure = await evaluate(pairsFile(3, '{"vulnerable": "int f();"}\n'), { ...options, limit }).catch(
      (error) => error,
    );
    expect(failure).toBeInstanceOf(InputError);
    expect(failure.message).toMatch(/pairs\.jsonl(:|, line )4/);
  }
  expect(model.calls).toEqual([]);
  expect((await evaluate(pairsFile(3), options)).pairs.correct).toBe(3);
});

it("resumes after a spent budget, with the same settings only", async () => {
  const [file, model] = [pairsFile(3), new ScriptedModel(oracle)];
  const options = { ...alone, model, out: join(folderWith(), "run") };
  expect((await evaluate(file, { ...options, maxCalls: 2 })).pairs).toMatchObject({ correct: 1, unknown: 2 });
  await expect(evaluate(file, { ...options, resume: true, leakGuard: false })).rejects.toThrow(/leakGuard/);
  expect((await evaluate(file, { ...options, resume: true })).pairs).toMatchObject({ correct: 3, unknown: 0 });
  expect(model.calls).toHaveLength(6);
});

it("estimates a dry run without a call", async () => {
  const model = new ScriptedModel(oracle);
  const result = await evaluate(pairsFile(5), { ...quiet, model, dryRun: true, limit: 2, repeats: 2 });
  expect(result).toMatchObject({ run: null, estimate: { least: { calls: 24 } } });
  expect(result.pairs.unknown).toBe(result.pairs.total);
  expect([model.calls.length, evalStatus(result)]).toEqual([0, 0]);
});

it("takes a graph of your own", async () => {
  const agents = await createPanel({ model: new ScriptedModel(oracle) });
  const graph = createDebateGraph({ agents, maxRounds: 0 }).compile();
  expect((await evaluate(pairsFile(2), { ...quiet, graph })).pairs).toMatchObject({ total: 2, correct: 2 });
});
