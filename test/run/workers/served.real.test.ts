import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { Worker } from "bullmq";
import { expect, it, onTestFinished, vi } from "vitest";
import type { Notice } from "../../../core/notices.js";
import { evaluate } from "../../../src/eval/evaluate.js";
import type { EvalOptions } from "../../../src/eval/work.js";
import type { ModelSettings } from "../../../src/models/settings.js";
import { loadRun } from "../../../src/run/log/run.js";
import { announce, liveRuns, prefixOf, QUEUE } from "../../../src/run/workers/announcements.js";
import { type ServeOptions, serve } from "../../../src/run/workers/worker/serve.js";
import { kindOf, replay } from "../../../src/run-kinds.js";
import { scan } from "../../../src/scan/scan.js";
import { after, before, fileWith, jsonLines, pairsFile, quiet } from "../../eval/benchmarks.js";
import { RULES, riskByRequest } from "../../support/debate-rules.js";
import { folderWith } from "../../support/files.js";
import { freePort, REDIS_PASSWORD, startRedis } from "../../support/redis.js";
import type { ServiceHandler } from "../../support/service.js";
import { price } from "../paid.js";
import { byRequest, callsTo, expectSameRun, service, until } from "./cluster.js";

const modelAt = (baseUrl: string, more?: Partial<ModelSettings>): ModelSettings => ({
  ...{ provider: "openai-compatible", name: "test", baseUrl, retryDelayMs: 1, retries: 2, maxTokens: 100 },
  ...more,
});
/** The coordinator's model. Nothing is sent there, and its key is set nowhere. */
const named = modelAt("http://127.0.0.1:1/v1", { apiKeyEnv: "UNSET_KEY", price });
const overloaded = { status: 500, body: { error: { message: "Overloaded" } } };

function listener(): { notify: (notice: Notice) => void; heard: () => string } {
  const messages: string[] = [];
  return { notify: ({ message }) => void messages.push(message), heard: () => messages.join("\n") };
}

/** A Redis, with a coordinator and workers in this process. */
async function setUp() {
  const redis = await startRedis();
  const { notify, heard } = listener();
  const out = folderWith();
  async function addWorker(
    handler: ServiceHandler | string = byRequest,
    options: Partial<ServeOptions> = {},
    more = {},
  ) {
    const own = await service(typeof handler === "string" ? byRequest : handler, 10);
    const [stop, { notify, heard }] = [new AbortController(), listener()];
    const model = modelAt(typeof handler === "string" ? handler : own.url, more);
    const serving = serve(
      {
        redis: redis.url,
        model,
        concurrency: 3,
        cache: false,
        signal: stop.signal,
        notify,
        ...options,
      },
      kindOf,
    );
    onTestFinished(() => Promise.resolve(stop.abort()).then(() => serving));
    await until(() => heard().includes("waiting"));
    return { service: own, heard };
  }
  return { redis, heard, out, addWorker, options: { redis: redis.url, model: named, out, notify, cache: false } };
}

async function alone(dataset: string, options: EvalOptions = {}, handler: ServiceHandler = byRequest): Promise<string> {
  const out = folderWith();
  await evaluate(dataset, { ...quiet, model: modelAt((await service(handler)).url), out, ...options });
  return out;
}

const basesIn = async (out: string): Promise<string[]> =>
  Array.from((await loadRun(out)).decisions(), ({ decision }) => decision.basis);

it("takes personas, rules and hints from the run, and guards against leaks, with knowledge of its own", async () => {
  const unrelated = "int copy(char *to, int i) { strcpy(to, names[i]); return UNRELATED; }";
  const rows = [
    ...[0, 1].map((n) => ({ id: `k${n}`, vulnerable: before(n), fixed: after(n) })),
    { id: "other", vulnerable: unrelated, fixed: unrelated.replace("strcpy", "safe_copy") },
  ];
  const knowledge = (): { pairs: string } => ({ pairs: fileWith("known.jsonl", jsonLines(rows)) });
  const task = "Look for {{hint}} in {{code}}";
  const agents = { abductive: { persona: { role: "You are strict.", task } } };
  const run = { knowledge: knowledge(), agents, hint: "truth", debate: { maxRounds: 1 }, repeats: 2 };
  const { addWorker, out, options } = await setUp();
  const worker = await addWorker(byRequest, { knowledge: knowledge() });
  const result = await evaluate(pairsFile(3), { ...options, ...run });
  await expectSameRun(out, await alone(pairsFile(3), run));
  expect(result.leakGuard).toMatchObject({ functionsAffected: 6, entriesExcluded: 2 });
  expect(JSON.stringify(worker.service.requests)).toContain("UNRELATED");
  expect(JSON.stringify(worker.service.requests)).toMatch(/Look for[^"]*CWE-787/);
});

it("follows each rule of the debate as a run without workers does", async () => {
  const { addWorker, options } = await setUp();
  await addWorker(riskByRequest);
  for (const rules of Object.values(RULES)) {
    const out = folderWith();
    await evaluate(pairsFile(2), { ...options, ...rules, out });
    await expectSameRun(out, await alone(pairsFile(2), rules, riskByRequest));
  }
});

it("answers tools and context from the coordinator's tree, and serves one run after another", async () => {
  const tree = folderWith({
    "a.c": "int leaf(int i) { return t[i]; }\n",
    "b.c": "int top(int n) { return leaf(n); }\n",
  });
  const curious: ServiceHandler = (request) => {
    if (!request.body.tools || request.body.messages.some(({ role }) => role === "tool")) return byRequest(request);
    const call = { id: "1", type: "function", function: { name: "get_function_body", arguments: '{"name":"leaf"}' } };
    return { body: { choices: [{ message: { content: null, tool_calls: [call] }, finish_reason: "tool_calls" }] } };
  };
  const agents = { abductive: { tools: true } };
  const reference = folderWith();
  await scan(tree, { ...quiet, agents, model: modelAt((await service(curious)).url), out: reference });
  const { addWorker, options } = await setUp();
  const worker = await addWorker(curious);
  for (const out of [folderWith(), folderWith()]) {
    await scan(tree, { ...options, agents, out });
    await expectSameRun(out, reference);
  }
  const outputs = worker.service.requests.flatMap(({ body }) => body.messages.filter(({ role }) => role === "tool"));
  expect(outputs[0]?.content).toContain("return t[i]");
});

it("never exceeds --max-calls, retries included, and finishes the debates that it begins", async () => {
  let seen = 0;
  const flaky: ServiceHandler = (request) => (++seen % 20 === 0 ? overloaded : byRequest(request));
  const { addWorker, out, options } = await setUp();
  const workers = await Promise.all([addWorker(flaky), addWorker(flaky), addWorker(flaky)]);
  await evaluate(pairsFile(15), { ...options, maxCalls: 61 });
  expect(callsTo(...workers.map(({ service }) => service))).toBe(61);
  const run = await loadRun(out);
  expect(run.spending().calls + run.spending().failedRequests).toBe(61);
  const cut = [...run.reviews()].filter(({ decision, steps }) => decision.basis === "budget" && steps.length > 0);
  expect(cut.length).toBeLessThanOrEqual(1);
  await evaluate(pairsFile(15), { ...options, resume: true });
  await expectSameRun(out, await alone(pairsFile(15)));
});

it("holds --max-cost across workers, at the run's prices", async () => {
  const { addWorker, out, options } = await setUp();
  await Promise.all([addWorker(), addWorker()]);
  await evaluate(pairsFile(15), { ...options, maxCost: 0.1 });
  const { cost } = (await loadRun(out)).spending();
  expect(cost).toBeGreaterThan(0.08);
  expect(cost).toBeLessThanOrEqual(0.1);
  expect(await basesIn(out)).toContain("budget");
});

it("counts the failures that the workers' service billed, in the report and toward --max-cost", async () => {
  let [seen, billed] = [0, 0];
  const billing: ServiceHandler = (request) => {
    billed += (300 * price.input + 100 * price.output) / 1e6;
    const message = ++seen % 2 === 0 ? { content: null, refusal: "No." } : { content: byRequest(request) };
    return { body: { choices: [{ message }], usage: { prompt_tokens: 300, completion_tokens: 100 } } };
  };
  const { addWorker, out, options } = await setUp();
  await Promise.all([addWorker(billing), addWorker(billing)]);
  await evaluate(pairsFile(15), { ...options, maxCost: 0.05 });
  expect((await loadRun(out)).spending().cost).toBeCloseTo(billed, 9);
  expect(billed).toBeLessThanOrEqual(0.05);
  expect(await basesIn(out)).toEqual(expect.arrayContaining(["refused", "budget"]));
});

it("counts the workers' embeddings at the run's price, and builds no index that the cap forbids", async () => {
  const embedding = await service(({ body }) => {
    const inputs = (body as unknown as { input: string[] }).input;
    const data = inputs.map((text, index) => ({ index, embedding: [1, text.length] }));
    return { body: { data, usage: { prompt_tokens: 10 } } };
  });
  const embeddings = { provider: "openai-compatible", name: "e", baseUrl: embedding.url } as const;
  const rows = [{ id: "k", vulnerable: "int f(char *p) { gets(p); }", fixed: "int f(char *p) { *p = 0; }" }];
  const knowledge = { pairs: fileWith("known.jsonl", jsonLines(rows)) };
  const { addWorker, options } = await setUp();
  await addWorker(byRequest, { embeddings, knowledge });
  const model = { ...named, price: { input: 0, output: 0 } };
  const run = { ...options, model, knowledge, embeddings: { ...embeddings, price: { input: 1000 } } };
  const [capped, whole] = [folderWith(), folderWith()];
  await evaluate(pairsFile(1), { ...run, set: ["retrieval.mode=dense"], out: capped, maxCost: 0.001 });
  expect([callsTo(embedding), ...(await basesIn(capped))]).toEqual([0, "budget", "budget"]);
  await evaluate(pairsFile(1), { ...run, set: ["retrieval.mode=dense"], out: whole });
  expect(callsTo(embedding)).toBeGreaterThan(1);
  expect((await loadRun(whole)).spending().cost).toBeCloseTo(0.01 * callsTo(embedding), 9);
});

it("keeps a bounded queue, which workers that refuse or whose server is dead leave whole", async () => {
  const { redis, addWorker, heard, out, options } = await setUp();
  const rows = [{ id: "k", vulnerable: before(99), fixed: after(99) }];
  const refusing = await Promise.all([
    addWorker(byRequest, {}, { name: "other" }),
    addWorker(byRequest, { knowledge: { pairs: fileWith("known.jsonl", jsonLines(rows)) } }),
  ]);
  const finished = evaluate(pairsFile(20), options);
  for (const reason of ['model.name is "test" in the run and "other" at the worker', "knowledge.pairs.entries is"])
    await until(() => heard().includes(reason) && refusing.some((worker) => worker.heard().includes(reason)));
  const [queue = ""] = await redis.client.keys("vulmoot:*:wait");
  expect(await redis.client.llen(queue)).toBe(16);

  await Promise.all([addWorker(() => overloaded), addWorker(`http://127.0.0.1:${await freePort()}/v1`)]);
  await until(() => (heard().match(/has handed its work back/g) ?? []).length >= 4);
  expect(new Set(await basesIn(out))).toEqual(new Set(["not-run"]));
  await addWorker();
  await finished;
  await expectSameRun(out, await alone(pairsFile(20)));
  expect(callsTo(...refusing.map(({ service }) => service))).toBe(0);
});

it("brings back a job that a worker took and then died without claiming", async () => {
  const { redis, addWorker, out, options } = await setUp();
  const finished = evaluate(pairsFile(1), options);
  await until(async () => (await redis.client.keys("vulmoot:*:wait")).length);
  const [run = ""] = await liveRuns(redis.client);
  const dying = new Worker(QUEUE, null, { connection: redis.client, prefix: prefixOf(run), lockDuration: 500 });
  expect(await dying.getNextJob("token")).toBeDefined();
  await dying.close(true);
  await addWorker();
  await finished;
  await expectSameRun(out, await alone(pairsFile(1)));
});

it("gives up on a function that fails wherever it is tried, and on no other", async () => {
  const choking: ServiceHandler = (request) =>
    JSON.stringify(request.body).includes("get1(") ? overloaded : byRequest(request);
  const { addWorker, out, options } = await setUp();
  await addWorker(choking);
  await evaluate(pairsFile(3), options);
  expect(await basesIn(out)).toEqual(await basesIn(await alone(pairsFile(3), {}, choking)));
  expect((await basesIn(out)).filter((basis) => basis === "failed")).toHaveLength(2);
});

it("lets the others pass a failing function that comes first, though its worker has yet to see a reply", async () => {
  const choking: ServiceHandler = (request) =>
    /get0\(.{0,60}HALF_ONE/.test(JSON.stringify(request.body)) ? overloaded : byRequest(request);
  const { addWorker, out, options } = await setUp();
  await addWorker(choking, { concurrency: 1 });
  await evaluate(pairsFile(2), { ...options, signal: AbortSignal.timeout(120_000) });
  const bases = await basesIn(out);
  expect(bases).toEqual(await basesIn(await alone(pairsFile(2), {}, choking)));
  expect(bases.map((basis) => basis === "failed")).toEqual([true, false, false, false]);
});

it("passes no key through Redis, though the service echoes it", async () => {
  const key = `sk-${randomUUID()}`;
  vi.stubEnv("WORKER_KEY", key);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { redis, addWorker, heard, options } = await setUp();
  const monitor = await redis.client.monitor();
  onTestFinished(() => monitor.disconnect());
  const traffic: string[] = [];
  monitor.on("monitor", (_time, args: string[]) => traffic.push(args.join(" ")));
  const keyed = { apiKeyEnv: "WORKER_KEY" };
  const rejected = await addWorker(
    ({ headers }) => ({ status: 401, body: { error: { message: `Bad ${headers.authorization}` } } }),
    {},
    keyed,
  );
  const model = { ...named, baseUrl: `http://user:${key}@127.0.0.1:1/v1` };
  const finished = evaluate(pairsFile(2), { ...options, model });
  await until(() => heard().includes("handed its work back"));
  await addWorker(
    ({ headers }) => JSON.stringify({ explanation: `Got ${headers.authorization}`, verdict: "benign" }),
    {},
    keyed,
  );
  await finished;
  // MONITOR shows every command, so all that Redis ever held or passed on.
  await until(() => traffic.some((command) => command.includes("zrem")));
  const all = traffic.join("\n");
  expect(all).toContain("Got Bearer [redacted]");
  expect(rejected.heard()).toContain("Bad Bearer [redacted]");
  for (const secret of [key, "Bad Bearer", rejected.service.url, REDIS_PASSWORD, "UNSET_KEY"])
    expect(all).not.toContain(secret);
});

it("passes only the kind of a failure through Redis, in either direction, and the run replays", async () => {
  const rejecting: ServiceHandler = () => ({ status: 422, body: { error: { message: "org-ACME123 cannot do that" } } });
  const { redis, addWorker, heard, out, options } = await setUp();
  const monitor = await redis.client.monitor();
  onTestFinished(() => monitor.disconnect());
  const traffic: string[] = [];
  monitor.on("monitor", (_time, args: string[]) => traffic.push(args.join(" ")));
  const dataset = pairsFile(1);
  const local = await service(rejecting);
  await evaluate(dataset, { ...quiet, model: modelAt(local.url), out });
  const keyless = await addWorker(byRequest, {}, { apiKeyEnv: "UNSET_WORKER_KEY" });
  const finished = evaluate(dataset, { ...options, resume: true });
  await until(() => heard().includes("refuses the run"));
  const worker = await addWorker(rejecting);
  await finished;
  await until(() => traffic.some((command) => command.includes('"decide"')));
  for (const hidden of ["ACME123", local.url, worker.service.url, keyless.service.url])
    expect(traffic.join("\n")).not.toContain(hidden);
  expect(worker.heard()).toContain("org-ACME123 cannot do that");
  expect(keyless.heard()).toContain("UNSET_WORKER_KEY");
  expect(Array.from((await replay(out)).decisions(), ({ decision }) => decision.basis)).toEqual(["failed", "failed"]);
});

it("refuses a run of another version, and lives through announcements that make no sense", async () => {
  const { redis, addWorker, out, options } = await setUp();
  const worker = await addWorker();
  await announce(redis.client, randomUUID(), 0, JSON.stringify({ manifest: { version: "99.0.0" } }));
  await announce(redis.client, randomUUID(), 0, "not JSON");
  await evaluate(pairsFile(1), options);
  expect(worker.heard()).toContain("the run is made by vulmoot 99.0.0, and the worker has");
  expect(worker.heard().match(/Refused/g)).toHaveLength(2);
  await expectSameRun(out, await alone(pairsFile(1)));
});

it("says why Redis can't be used, without the password", async () => {
  const { redis, options } = await setUp();
  const wrong = redis.url.replace(REDIS_PASSWORD, "wrong-password");
  const absent = `redis://:wrong-password@127.0.0.1:${await freePort()}`;
  for (const [url, reason] of [
    [wrong, "WRONGPASS"],
    [absent, "ECONNREFUSED"],
    [`${redis.url}/99`, "out of range"],
  ] as const) {
    const error = await evaluate(pairsFile(1), { ...options, out: join(folderWith(), "run"), redis: url }).catch(
      (e) => e,
    );
    expect(error).toMatchObject({ name: "InputError", message: expect.stringContaining(reason) });
    expect(error.message).not.toContain("wrong-password");
    expect(error.cause).toBeUndefined();
  }
});
