import { join } from "node:path";
import { expect, it } from "vitest";
import { aboutOf } from "../../src/eval/about.js";
import { type EvalOptions, evaluate, fromVectorStore, loadRun } from "../../src/index.js";
import { type DatasetFormat, datasetFormats } from "../../src/inputs/datasets/sample.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { folderWith } from "../support/files.js";
import { after, before, fileWith, jsonLines, promptOf, quiet } from "./benchmarks.js";

const [vulnerable, fixed] = [before(0), after(0)];
const [cwe, cve, commit] = ["CWE-1339", "CVE-2031-4242", "feedc0de".repeat(5)];
const [description, message, patch] = ["SECRET description", "SECRET message", "SECRET patch"];
const SECRETS = /SECRET|CWE.?1339|2031-4242|feedc0de/i;

const primeVul = {
  project: "SECRET",
  commit_id: commit,
  commit_message: message,
  cwe: [cwe],
  cve,
  cve_desc: description,
};
const jitVulHalf = (prefix: string, code: string, mark: string): object => ({
  [`${prefix}_function_body`]: code,
  [`${prefix}_caller_graph`]: { get0: { callers: ["user"] } },
  [`${prefix}_callee_graph`]: { get0: { callers: ["get0"] } },
  [`${prefix}_function_bodies`]: { user: `void user(void) { get0(${mark}); }`, get0: code },
});
const records: Record<DatasetFormat, object[]> = {
  primevul: [
    { ...primeVul, idx: 1, target: 1, func: vulnerable },
    { ...primeVul, idx: 2, target: 0, func: fixed },
  ],
  pairvul: [
    {
      id: 1,
      cve_id: cve,
      code_before_change: vulnerable,
      code_after_change: fixed,
      patch,
      cwe: [cwe],
      cve_description: description,
    },
  ],
  jitvul: [
    {
      idx: 1,
      project: "SECRET",
      file_name: "SECRET.c",
      cwe: [cwe],
      cve,
      cve_desc: description,
      vulnerability_fixing_commit_message: message,
      ...jitVulHalf("vulnerable", vulnerable, "AROUND_ONE"),
      ...jitVulHalf("non_vulnerable", fixed, "AROUND_TWO"),
    },
  ],
  sven: [
    {
      func_name: "get0",
      func_src_before: vulnerable,
      func_src_after: fixed,
      file_name: "SECRET.c",
      commit_link: `example.org/o/r/commit/${commit}`,
      vul_type: "cwe-1339",
    },
  ],
  reposvul: [
    {
      cve_id: cve,
      cwe_id: [cwe],
      cve_language: "C",
      cve_description: description,
      commit_id: commit,
      commit_message: message,
      details: [
        {
          file_name: "SECRET.c",
          file_language: "c",
          patch,
          function_before: [{ function: vulnerable, target: 1 }],
          function_after: [{ function: fixed, target: 0 }],
        },
      ],
    },
  ],
  pairs: [{ id: "SECRET", name: "SECRET", vulnerable, fixed, cwe, cve, commit, description }],
  functions: [
    { id: "SECRET-1", code: vulnerable, label: 1, cwe, cve, commit, description },
    { id: "SECRET-2", code: fixed, label: 0, cwe, cve, commit, description },
  ],
};

const itself = { id: "SECRET-itself", cwe: [cwe], description, vulnerable: `/* copy */ ${vulnerable}`, fixed };
const innocent = { id: "innocent", vulnerable: "void g(char *p) { gets(p); }", fixed: "void g(char *p) { *p = 0; }" };

/** With one dissenter, the debate's rounds are checked as well as its opening. */
const dividedPanel = (): ScriptedModel =>
  new ScriptedModel(({ agent }) => (agent === "abductive" ? "vulnerable" : "benign"));

async function run(format: DatasetFormat, options: EvalOptions = {}) {
  const model = dividedPanel();
  const out = join(folderWith(), "run");
  const knowledge = { pairs: fileWith("known.jsonl", jsonLines([itself, innocent])) };
  const dataset = fileWith("SECRET.jsonl", jsonLines(records[format]));
  const result = await evaluate(dataset, { ...quiet, model, out, knowledge, ...options });
  const stored = await loadRun(out);
  const halves = [...stored.decisions()].map((half) => ({
    ...half,
    label: aboutOf(half).label,
    prompts: model.calls.filter(({ subject }) => subject === half.subject.id).map(promptOf),
  }));
  return { result, halves, stored };
}

it.each(datasetFormats)(
  "shows no agent the truth or the other half of %s, though the knowledge has it",
  async (format) => {
    const { result, halves, stored } = await run(format);
    expect(stored.manifest.details).toMatchObject({ datasets: [{ format }] });
    expect(halves.map(({ label }) => label)).toEqual([true, false]);
    for (const { subject, label, prompts } of halves) {
      expect(prompts.length).toBeGreaterThanOrEqual(9);
      for (const text of [...prompts, JSON.stringify(subject)]) {
        expect(text).toContain(label ? "HALF_ONE" : "HALF_TWO");
        expect(text).not.toContain(label ? "_TWO" : "_ONE");
        expect(text).not.toMatch(SECRETS);
      }
      expect(prompts.join()).toContain("innocent");
    }
    expect(result.leakGuard).toMatchObject({ on: true, functionsAffected: 2, entriesExcluded: 1, functionsLeaked: 0 });
  },
);

it("sends the same prompts whichever half is labelled vulnerable", async () => {
  const promptsFor = async (pair: object): Promise<string[]> => {
    const model = dividedPanel();
    await evaluate(fileWith("pair.jsonl", jsonLines([pair])), { ...quiet, model });
    return model.calls.map(promptOf).sort();
  };
  const prompts = await promptsFor({ vulnerable, fixed });
  expect(prompts).toHaveLength(18);
  expect(await promptsFor({ vulnerable: fixed, fixed: vulnerable })).toEqual(prompts);
});

it("shows each JitVul half its own callers", async () => {
  for (const { label, subject, prompts, about } of (await run("jitvul")).halves) {
    expect(subject.context).toMatchObject({ callers: [{ name: "user" }], callees: [] });
    expect(about).toHaveProperty("surroundings.callers", ["user"]);
    for (const prompt of prompts) expect(prompt).toContain(label ? "AROUND_ONE" : "AROUND_TWO");
  }
});

it("leaks with the guard off, and says so", async () => {
  const { result, halves } = await run("pairvul", { leakGuard: false });
  expect(halves[0]?.prompts.join()).toMatch(SECRETS);
  expect(halves[0]?.prompts.join()).toContain("HALF_TWO");
  expect(result.leakGuard).toMatchObject({ on: false, entriesExcluded: 0, functionsLeaked: 2 });
});

it("guards a vector store, which can't list its entries", async () => {
  const store = { similaritySearch: async (_: string, k: number) => [itself, innocent].slice(0, k) };
  const { result, halves } = await run("pairvul", {
    knowledge: { pairs: fromVectorStore("store", store, (one) => ({ ...one, cwe: [] })) },
  });
  expect(result.leakGuard).toMatchObject({ on: true, entriesExcluded: 1, unguarded: [], functionsLeaked: 0 });
  expect(halves[0]?.prompts.join()).toContain("innocent");
  expect(halves[0]?.prompts.join()).not.toContain("HALF_TWO");
});

it.each([{}, { entries: "digest" }])(
  "says so when a base of the user's own ignores exclusions: %j",
  async (identity) => {
    const pairs = {
      name: "own",
      identity: async () => identity,
      entries: async () => [itself],
      search: async () => [itself],
    };
    const { result } = await run("pairvul", { knowledge: { pairs } } as EvalOptions);
    expect(result.leakGuard).toMatchObject({ on: true, functionsLeaked: 2 });
  },
);
