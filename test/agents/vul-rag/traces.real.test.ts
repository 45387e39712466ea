import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { Pair } from "../../../knowledge-bases/entries.js";
import { createPairBase } from "../../../knowledge-bases/pair-base.js";
import { createDebateGraph, createPanel } from "../../../src/index.js";
import { ScriptedModel } from "../../../src/models/testing/index.js";
import { dataPath } from "../../support/files.js";

interface Trace {
  readonly final_result: number;
  readonly purpose: string;
  readonly function: string;
  readonly steps: readonly { readonly vul_output: string; readonly sol_output: string }[];
}

/** A trace holds no code to search with, so three lessons tie, and their order stands for the authors' ranking. */
const lessons = [0, 1, 2].map((n): Pair => {
  const cause = { abstract: `@vul_output:${n}`, trigger: "trigger", detail: "detail" };
  const lesson = { purpose: "same", behaviour: "same", cause, fix: `@sol_output:${n}` };
  return { id: `item-${n}`, cwe: [], vulnerable: "int f();", fixed: "int g();", lesson };
});

test("vul-rag-released reaches the authors' verdict from their replies", async () => {
  const lines = readFileSync(dataPath("replies", "vul-rag-traces.jsonl"), "utf8").trim().split("\n");
  const traces = lines.map((line): Trace => JSON.parse(line));
  let trace: Trace;
  const model = new ScriptedModel(({ messages, step }) => {
    if (step < 2) return step === 0 ? trace.purpose : trace.function;
    const [, key, n] = /@(\w+):(\d)/.exec(messages[1]?.text ?? "") ?? [];
    return trace.steps[Number(n)]?.[key as "vul_output" | "sol_output"] ?? new Error(`No ${key} in step ${n}.`);
  });
  const pairs = createPairBase("pairs", async () => lessons, { mode: "lexical" });
  const agents = await createPanel({ preset: "vul-rag-released", model, knowledge: { pairs }, notify: () => {} });
  const graph = createDebateGraph({ agents }).compile();
  const departures: string[] = [];
  for (const [index, next] of traces.entries()) {
    trace = next;
    const { decision, turns } = await graph.invoke({ code: "int f();" });
    const ours = `${decision.verdict} after ${turns[0]?.references?.length}`;
    const theirs = `${trace.final_result === 1 ? "vulnerable" : "benign"} after ${trace.steps.length}`;
    if (ours !== theirs) departures.push(`line ${index + 1}: ${ours} (${decision.basis}), not ${theirs}`);
  }
  expect(traces).toHaveLength(208);
  expect(departures).toEqual([]);
});
