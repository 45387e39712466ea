import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createPairBase } from "../../knowledge-bases/pair-base.js";
import { createRuleBase } from "../../knowledge-bases/rule-base.js";
import { loadStarterPairs, loadStarterRules } from "../../knowledge-bases/starter.js";
import type { ForkOptions } from "../../src/run/fork.js";
import { openRun, type Run } from "../../src/run/log/run.js";
import { startRun } from "../../src/run/start.js";
import { fork, replay } from "../../src/run-kinds.js";
import { scanKind } from "../../src/scan/kind.js";
import { ROOT, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { functions, opinion, paidService } from "./paid.js";

const notify = (): void => {};
const outcomes = (run: Run): string[] => Array.from(run.decisions(), ({ decision: d }) => `${d.verdict} ${d.basis}`);
const PAIR = JSON.stringify({ id: "a", vulnerable: "int f(void) { return 1; }", fixed: "int f(void) { return 2; }" });

/** A scan that deadlocks, whose precedents lie outside its folder. */
async function deadlocked() {
  const { service, contested, run } = await paidService(({ body }) =>
    opinion(body.model === "doubter" ? "vulnerable" : "benign"),
  );
  const pairs = join(folderWith({ "pairs.jsonl": PAIR }), "pairs.jsonl");
  const config = { ...contested, knowledge: { pairs } };
  const { folder } = await run({ ...functions(2), ...scanKind({}) }, { ...config, cache: false });
  service.requests.length = 0;
  const out = join(folderWith(), "fork");
  const forked = (options: ForkOptions) => fork(folder, { out, notify, cache: false, ...options });
  return { service, folder, pairs, config, out, forked };
}

test("fewer rounds and another rule need no call, key, knowledge file or trust", async () => {
  const { service, folder, pairs, out, forked } = await deadlocked();
  rmSync(pairs);
  const manifest = join(folder, "run.json");
  writeFileSync(
    manifest,
    readFileSync(manifest, "utf8").replaceAll('"baseUrl"', '"apiKeyEnv": "UNSET_KEY", "baseUrl"'),
  );
  const run = await forked({ set: ["debate.maxRounds=1", "debate.onDeadlock=vulnerable"] });
  expect(outcomes(run)).toEqual(["vulnerable deadlock", "vulnerable deadlock"]);
  expect(run.spending()).toMatchObject({ calls: 0, reused: 12 });
  expect(run.manifest.forkOf).toBe(folder);
  await replay(out);
  await expect(forked({ out: `${out}2`, live: true })).rejects.toThrow("To allow that, pass --config");
  expect(service.requests).toEqual([]);
});

test("more rounds are unknown until live, and then only the new round is paid for", async () => {
  const { service, config, forked } = await deadlocked();
  const set = ["debate.maxRounds=3"];
  const [first] = (await forked({ set })).decisions();
  expect(first?.decision).toMatchObject({ verdict: "unknown", explanation: expect.stringContaining("--live") });
  expect(service.requests).toEqual([]);
  const run = await forked({ ...config, set, live: true, resume: true });
  expect([outcomes(run), service.requests.length]).toEqual([["benign deadlock", "benign deadlock"], 6]);
});

test("a live fork searches again when a knowledge file has changed", async () => {
  const { service, pairs, config, forked } = await deadlocked();
  writeFileSync(pairs, PAIR.replace("return 1", "return 12345"));
  await forked({ ...config, live: true, set: ["debate.maxRounds=0"] });
  expect(service.requests.map(({ body }) => JSON.stringify(body).includes("12345"))).toEqual([true, true]);
});

test("the config that made a run can be given again, and another preset keeps the run's models", async () => {
  const { model, run } = await paidService();
  const agents = { abductive: null };
  const { folder } = await run({ ...functions(1), ...scanKind({}) }, { agents, debate: { maxRounds: 1 } });
  const again = await fork(folder, { preset: "default", agents, notify });
  expect([outcomes(again), again.manifest.config?.debate]).toMatchObject([["benign consensus"], { maxRounds: 1 }]);
  const other = await fork(folder, { preset: "reasonvul", set: ["retrieval.mode=lexical"], notify });
  expect(other.manifest.config).toMatchObject({ preset: "reasonvul", models: { default: { name: model.name } } });
});

test("the command exits 3 for want of --live, and refuses another command's format", async () => {
  const { folder, out } = await deadlocked();
  const { status, stderr } = await vulmoot(["replay", folder, "--set=debate.maxRounds=3", "--out", out]);
  expect([status, stderr]).toEqual([3, expect.stringContaining("--live")]);
  expect(await vulmoot(["replay", folder, "--format=latex"])).toMatchObject({ status: 2, stdout: "" });
});

test("a run from before the config gained keys is resumed and forked", async () => {
  const out = join(folderWith(), "run");
  cpSync(`${ROOT}test/fixtures/run-format-1`, out, { recursive: true });
  const { manifest, log } = openRun(out, notify);
  const stored = JSON.parse(JSON.stringify(manifest));
  delete stored.config.debate.report;
  delete stored.config.retrieval;
  delete stored.config.agents.abductive.persona.restate;
  writeFileSync(join(out, "run.json"), JSON.stringify(stored));
  expect(outcomes(await fork(out, { notify }))).toEqual(outcomes(openRun(out, notify)));
  const work = { ...scanKind({}), items: Array.from(log.ids(), (id) => log.item(id)) };
  // The built-in knowledge has changed since the recording, which alone would forbid resuming.
  const rules = await createRuleBase("rules", loadStarterRules, { mode: "lexical" }).identity();
  const pairs = await createPairBase("pairs", loadStarterPairs, { mode: "lexical" }).identity();
  writeFileSync(join(out, "run.json"), JSON.stringify({ ...stored, knowledge: { rules, pairs } }));
  await expect(startRun(work, { out, resume: true, notify, set: ["debate.report=false"] })).rejects.toThrow(
    "debate.report was true",
  );
  await startRun(work, { out, resume: true, notify, maxCalls: 0 });
});
