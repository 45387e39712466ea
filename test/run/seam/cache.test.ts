import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { cacheFolder } from "../../../core/folders.js";
import { createPairBase } from "../../../knowledge-bases/pair-base.js";
import { createModel } from "../../../src/models/models.js";
import type { StoredRun } from "../../../src/run/log/run.js";
import { AnswerCache, cacheSize } from "../../../src/run/seam/cache.js";
import { cached } from "../../../src/run/seam/cached.js";
import * as layer from "../../../src/run/seam/layer.js";
import { scan } from "../../../src/scan/scan.js";
import { pairsOf, wordEmbedder } from "../../knowledge-bases/word-embedder.js";
import { modelFlags, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { bases, functions, opinion, paidService } from "../paid.js";

const alone = { agents: { deductive: null, inductive: null } };

test("a second identical run makes no call, and costs nothing", async () => {
  const { service, run, contested } = await paidService();
  const first = await run(functions(2), contested);
  expect(service.requests).toHaveLength(12);
  const second = await run(functions(2), contested);
  expect(service.requests).toHaveLength(12);
  expect([...second.decisions()]).toEqual([...first.decisions()]);
  expect(second.spending()).toMatchObject({ calls: 0, reused: 12, cost: 0 });
});

test("three repeats are three calls, then none, with the same three replies", async () => {
  let calls = 0;
  const { run } = await paidService(() => opinion("benign", `Reply ${++calls}`));
  const replies = (run: StoredRun): string[] => Array.from(run.decisions(), ({ decision }) => decision.explanation);
  const first = replies(await run(functions(1, 3), alone));
  expect(new Set(first).size).toBe(3);
  expect(replies(await run(functions(1, 3), alone))).toEqual(first);
  expect(calls).toBe(3);
});

test.each([
  ["failed", { status: 400, body: { error: { message: "No." } } }],
  ["refused", { body: { choices: [{ message: { refusal: "No." } }] } }],
  ["unreadable", "Who can say?"],
])("a call that is %s is not cached", async (basis, answer) => {
  let mended = false;
  const { run } = await paidService(() => (mended ? opinion("benign") : answer));
  expect(bases(await run(functions(1)))).toEqual([basis]);
  expect((await cacheSize()).entries).toBe(0);
  mended = true;
  expect(bases(await run(functions(1)))).toEqual(["consensus"]);
});

test("cache: false neither writes nor reads", async () => {
  const { service, run } = await paidService();
  await run(functions(1), { cache: false });
  expect((await cacheSize()).entries).toBe(0);
  await run(functions(1));
  await run(functions(1), { cache: false });
  expect(service.requests).toHaveLength(9);
});

test("another temperature, or a damaged entry, is a miss", async () => {
  const { service, run, model } = await paidService();
  await run(functions(1));
  const { folder } = await cacheSize();
  const entry = readdirSync(folder, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith(".json"));
  writeFileSync(join(folder, entry as string), '{"te');
  expect((await run(functions(1))).spending()).toMatchObject({ calls: 1, reused: 2 });
  await run(functions(1), { models: { default: { ...model, temperature: 1 } } });
  expect(service.requests).toHaveLength(7);
});

test("a changed function is reviewed again, and the rest come from the cache", async () => {
  const { model } = await paidService();
  const path = join(folderWith(), "a.c");
  const scanned = async (value: number): Promise<unknown> => {
    writeFileSync(path, `int a(void) { return 0; }\nint b(void) { return ${value}; }\nint c(void) { return 0; }\n`);
    return (await scan(path, { model, notify: () => {} })).spending;
  };
  expect(await scanned(1)).toMatchObject({ calls: 9, reused: 0 });
  expect(await scanned(2)).toMatchObject({ calls: 3, reused: 6 });
});

test("processes share one cache, which the command measures and clears", async () => {
  const { service } = await paidService();
  const cwd = folderWith({ "a.c": "int a(void) { return 0; }\nint b(void) { return 1; }\n" });
  const scanned = () => vulmoot(["scan", "a.c", ...modelFlags(service)], { cwd });
  expect((await Promise.all([scanned(), scanned()])).map(({ status }) => status)).toEqual([0, 0]);
  const paid = service.requests.length;
  expect((await scanned()).status).toBe(0);
  expect(service.requests).toHaveLength(paid);
  expect(JSON.parse((await vulmoot(["cache", "--format", "json"])).stdout)).toMatchObject({ entries: 6 });
  expect((await vulmoot(["cache", "clear"])).stdout).toMatch(/^Removed 6 answers/);
  expect((await cacheSize()).entries).toBe(0);
});

test("stored indexes are counted and cleared, and weights stay", async () => {
  await paidService();
  for (const code of ["one", "two"]) {
    const base = createPairBase("mine", async () => pairsOf([code]), { mode: "dense", embedder: wordEmbedder() });
    await base.search(code, { top: 1 });
  }
  mkdirSync(join(cacheFolder(), "models"));
  const { indexes } = await cacheSize();
  expect(indexes.entries).toBe(2);
  expect(indexes.bytes).toBeGreaterThan(2 * 32 * Float32Array.BYTES_PER_ELEMENT);
  expect((await vulmoot(["cache", "clear"])).stdout).toContain(`Removed 2 indexes (0.00 MB) from ${indexes.folder}\n`);
  expect(readdirSync(cacheFolder())).toEqual(["models"]);
});

test("a cache in layout v1 is still found and read", async () => {
  await paidService();
  cpSync(new URL("cache-v1", import.meta.url), join((await cacheSize()).folder, "v1"), { recursive: true });
  vi.spyOn(layer, "identityOf").mockResolvedValueOnce({ source: {}, key: "request-digest" });
  const answer = cached(new AnswerCache(() => {}), { offline: true });
  const model = createModel({ provider: "openai-compatible", name: "m", baseUrl: "http://127.0.0.1/v1" }, () => {});
  const place = { subject: "f", repeat: 0, agent: "deductive", round: 0, step: 0 };
  const step = { kind: "model" as const, model, request: { messages: [] }, readable: () => true };
  expect(await answer({ place, step }, vi.fn())).toEqual({
    origin: "cache",
    value: { text: "Verdict: no", usage: { input: 9, cachedInput: 0, output: 3 } },
  });
});
