import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { beforeAll, expect, it } from "vitest";
import { evaluate } from "../../../src/eval/evaluate.js";
import { loadRun } from "../../../src/run/log/run.js";
import { pairsFile, quiet } from "../../eval/benchmarks.js";
import { modelFlags } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { REDIS_PASSWORD, startRedis } from "../../support/redis.js";
import { type ServiceHandler, startService } from "../../support/service.js";
import { byRequest, callsTo, expectSameRun, launch, service, until } from "./cluster.js";

const CONCURRENCY = 3;
/** The coordinator's model. Nothing listens there, and nothing is sent there. */
const MODEL = modelFlags({ url: "http://127.0.0.1:1/v1" });
let dataset: string;
let reference: string;
let calls: number;

beforeAll(async () => {
  const alone = await startService(byRequest);
  [dataset, reference] = [pairsFile(15), folderWith()];
  await evaluate(dataset, { ...quiet, model: "openai-compatible:test", baseUrl: alone.url, out: reference });
  await alone.close();
  calls = callsTo(alone);
  const bases = Array.from((await loadRun(reference)).decisions(), ({ decision }) => decision.basis);
  expect(new Set(bases)).toEqual(new Set(["consensus", "deadlock"]));
});

async function cluster(handlers: readonly ServiceHandler[] = [byRequest, byRequest, byRequest]) {
  const redis = await startRedis();
  const services = await Promise.all(handlers.map((handler) => service(handler, 150)));
  const workers = services.map((own) =>
    launch(["worker", "--redis", redis.url, "--concurrency", `${CONCURRENCY}`, ...modelFlags(own)]),
  );
  await Promise.all(workers.map((worker) => worker.says("waiting for runs")));
  const out = folderWith();
  const coordinate = (...flags: string[]): ReturnType<typeof launch> =>
    launch(["eval", dataset, "--redis", redis.url, "--out", out, ...MODEL, ...flags]);
  const isEmpty = async (): Promise<boolean> => (await redis.client.dbsize()) === 0;
  return { redis, services, workers, out, coordinate, isEmpty, sent: () => callsTo(...services) };
}

/** Answers until it has had a request of a debate round, and then holds every request. */
function stalling(): ServiceHandler & { stalled: boolean } {
  const handler = Object.assign(
    (request: Parameters<ServiceHandler>[0]) => {
      handler.stalled ||= request.body.messages.some(({ role }) => role === "assistant");
      return handler.stalled ? ({ hang: true } as const) : byRequest(request);
    },
    { stalled: false },
  );
  return handler;
}

it("gives the decisions of one process with three workers, and leaves nothing in Redis", async () => {
  const { services, workers, out, coordinate, isEmpty, sent } = await cluster();
  const { status, stderr } = await coordinate().finished;
  expect(stderr).toContain("Waiting for workers");
  expect(status).toBe(0);
  await expectSameRun(out, reference);
  expect(sent()).toBe(calls);
  expect(services.map(({ peak }) => peak)).toEqual([CONCURRENCY, CONCURRENCY, CONCURRENCY]);
  await Promise.all(workers.map((worker) => worker.says("Decided")));
  await until(isEmpty);
  const files = ["run.json", "events.jsonl"].map((name) => readFileSync(join(out, name), "utf8"));
  expect([stderr, ...files, ...workers.map(({ said }) => said())].join()).not.toContain(REDIS_PASSWORD);
});

it("redoes only the calls in flight of a worker that is killed mid-debate", async () => {
  const doomed = stalling();
  const { workers, out, coordinate, isEmpty, sent } = await cluster([doomed, byRequest, byRequest]);
  const coordinator = coordinate();
  await until(() => doomed.stalled);
  workers[0]?.child.kill("SIGKILL");
  expect(await coordinator.finished).toMatchObject({ status: 0, stderr: expect.stringContaining("gone silent") });
  await expectSameRun(out, reference);
  expect(sent()).toBeLessThanOrEqual(calls + CONCURRENCY);
  await until(isEmpty);
});

it("fences off a worker that was frozen and wakes up after its work went to another", async () => {
  const { services, workers, out, coordinate, sent } = await cluster();
  const coordinator = coordinate();
  await until(() => services.every(({ requests }) => requests.length > CONCURRENCY));
  workers[0]?.child.kill("SIGSTOP");
  await coordinator.says("gone silent");
  workers[0]?.child.kill("SIGCONT");
  expect((await coordinator.finished).status).toBe(0);
  await expectSameRun(out, reference);
  expect(sent()).toBeLessThanOrEqual(calls + CONCURRENCY);
});

it("spends nothing once the coordinator is killed, and goes on when it is resumed", async () => {
  const { workers, out, coordinate, isEmpty, sent } = await cluster();
  const first = coordinate();
  await until(() => sent() > calls / 3);
  first.child.kill("SIGKILL");
  await first.finished;
  const atDeath = sent();
  await Promise.all(workers.map((worker) => worker.says("Decided")));
  expect(sent()).toBeLessThanOrEqual(atDeath + 3 * CONCURRENCY);
  expect((await coordinate("--resume").finished).status).toBe(0);
  await expectSameRun(out, reference);
  expect(sent()).toBeLessThanOrEqual(calls + 3 * CONCURRENCY);
  await until(isEmpty);
});

it("loses no function and no reply when Redis is restarted with nothing kept", async () => {
  const { redis, out, coordinate, isEmpty, sent } = await cluster();
  const coordinator = coordinate();
  await until(() => sent() > calls / 4);
  await redis.kill();
  await coordinator.says("is away");
  await redis.start();
  expect((await coordinator.finished).status).toBe(0);
  await expectSameRun(out, reference);
  expect(sent()).toBe(calls);
  await until(isEmpty);
});

it("takes back the work of a worker that is interrupted, once its slow replies are in", async () => {
  const slow: ServiceHandler = (request) => delay(6000).then(() => byRequest(request));
  const { services, workers, out, coordinate, sent } = await cluster([slow, byRequest]);
  const coordinator = coordinate();
  await until(() => services[0]?.requests.length);
  workers[0]?.child.kill("SIGINT");
  expect((await workers[0]?.finished)?.status).toBe(0);
  expect((await coordinator.finished).status).toBe(0);
  expect(coordinator.said()).toContain("has left");
  expect(coordinator.said()).not.toContain("gone silent");
  expect(sent()).toBe(calls);
  await expectSameRun(out, reference);
});

it("stops the workers' calls when the coordinator is interrupted, and keeps what was paid for", async () => {
  const { out, coordinate, sent } = await cluster();
  const first = coordinate();
  await until(() => sent() > calls / 3);
  first.child.kill("SIGINT");
  expect((await first.finished).status).toBe(3);
  await delay(500);
  expect(sent()).toBeLessThan(calls);
  expect((await loadRun(out)).spending().calls).toBe(sent());
  expect((await coordinate("--resume").finished).status).toBe(0);
  await expectSameRun(out, reference);
  expect(sent()).toBe(calls);
});
