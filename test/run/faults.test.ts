import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { replay } from "../../src/run-kinds.js";
import { type ScanResult, scanResultOf, scanStatus } from "../../src/scan/result.js";
import { modelFlags, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import type { ServiceAnswer } from "../support/service.js";
import {
  bases,
  fault,
  functionOf,
  modelAt,
  newOut,
  opinion,
  scanOf,
  seeded,
  serve,
  source,
  steadyAnswer,
} from "./whole-runs.js";

const BUSY = { body: { error: { code: 502, message: "host busy" } } };

const PASSING_FAULTS: ServiceAnswer[] = [
  fault(429, "rate_limit_exceeded"),
  { ...fault(429, "rate_limit_exceeded"), headers: { "retry-after-ms": "2" } },
  { ...fault(429, "rate_limit_exceeded"), headers: { "retry-after": "0" } },
  fault(500, "server_error"),
  { status: 502, body: "<html><title>Bad Gateway</title></html>" },
  fault(503, "overloaded"),
  { reset: true },
  { hang: true },
  { body: "" },
  { body: { choices: [] } },
  "",
  BUSY,
];

test("200 functions get the verdicts of a clean run when 30% of requests fail in passing ways", async () => {
  const random = seeded(3);
  const used = new Set<ServiceAnswer>();
  const clean = await serve();
  const flaky = await serve((request) => {
    if (random() >= 0.3) return steadyAnswer(request);
    const answer = PASSING_FAULTS[Math.floor(random() * PASSING_FAULTS.length)] as ServiceAnswer;
    used.add(answer);
    return answer;
  });
  const expected = await scanOf(200, { model: modelAt(clean) });
  const result = await scanOf(200, { model: modelAt(flaky, { timeoutSeconds: 1, retries: 20 }), concurrency: 16 });

  expect(new Set(bases(expected))).toEqual(new Set(["consensus", "deadlock"]));
  expect(used.size).toBe(PASSING_FAULTS.length);
  expect(result.results).toEqual(expected.results);
  expect(result.spending?.calls).toBe(clean.requests.length);
  expect(result.spending?.failedRequests).toBeGreaterThan(0.25 * flaky.requests.length);
});

test("a spent quota stops the run without a retry, with exit 3, and --resume finishes it", async () => {
  let spent = true;
  const service = await serve((request) =>
    spent && functionOf(request) > 0 ? fault(429, "insufficient_quota") : opinion("benign"),
  );
  const cwd = folderWith({ "a.c": source(3) });
  const args = ["scan", "a.c", ...modelFlags(service), "--out=run", "--concurrency=1", "--format=json", "--no-cache"];
  const stopped = await vulmoot(args, { cwd });
  const { results } = JSON.parse(stopped.stdout) as ScanResult;
  expect(results.map(({ verdict }) => verdict)).toEqual(["benign", "unknown", "unknown"]);
  expect(results[2]?.explanation).toContain("insufficient_quota");
  expect([stopped.status, service.requests.length]).toEqual([3, 4]);

  spent = false;
  const resumed = await vulmoot([...args, "--resume"], { cwd });
  expect([resumed.status, service.requests.length]).toEqual([0, 10]);
});

test("a refusal makes that one function unknown, with no retry", async () => {
  const service = await serve((request) =>
    functionOf(request) === 2 ? fault(400, "cyber_policy") : opinion("benign"),
  );
  const { status, stdout } = await vulmoot(["scan", "-", ...modelFlags(service), "--format=json"], {
    stdin: source(5),
  });
  expect(bases(JSON.parse(stdout))).toEqual(["consensus", "consensus", "refused", "consensus", "consensus"]);
  expect([status, service.requests.length]).toEqual([3, 15]);
});

test("an error inside a 200 is retried, is shown if it lasts, and is never cached", async () => {
  let busy = Infinity;
  const service = await serve(() => (busy-- > 0 ? BUSY : opinion("benign")));
  const options = { model: modelAt(service, { retries: 1 }), cache: true };
  const failed = await scanOf(1, options);
  expect(failed.results[0]).toMatchObject({ verdict: "unknown", explanation: expect.stringContaining("host busy") });
  expect(service.requests).toHaveLength(6);

  busy = 1;
  const result = await scanOf(1, options);
  expect(result.results[0]?.verdict).toBe("benign");
  expect(result.spending).toMatchObject({ calls: 3, failedRequests: 1, reused: 0 });
});

test("an --out that can't be written is exit 2 before any call", async () => {
  const service = await serve();
  const cwd = folderWith({ "a.c": source(1) });
  const { status, stderr } = await vulmoot(["scan", "a.c", ...modelFlags(service), "--out", "a.c/run"], { cwd });
  expect(stderr).toMatch(/^error: .*a\.c.run: can't write a run there: .*\n$/);
  expect([status, service.requests.length]).toEqual([2, 0]);
});

test.each([fault(401, "invalid_api_key"), fault(404, "model_not_found"), fault(429, "insufficient_quota")])(
  "$body.error.code stops the run at once, and the stopped run replays",
  async (answer) => {
    const service = await serve(() => answer);
    const out = newOut();
    const result = await scanOf(20, { model: modelAt(service), concurrency: 4, out });
    expect(service.requests.length).toBeLessThanOrEqual(4);
    expect(bases(result)).toEqual(Array(20).fill("failed"));
    expect(result.results.at(-1)?.explanation).toContain(`HTTP ${answer.status}`);
    expect(scanResultOf(await replay(out))).toEqual(result);
  },
);

test("a fatal fault ends the waits for a retry, and keeps the reply that is in flight", async () => {
  let arrived = 0;
  const service = await serve(async () => {
    const turn = arrived++;
    if (turn === 0) return fault(500, "server_error");
    while (arrived < 3) await delay(5);
    await delay(turn * 50);
    return turn === 1 ? fault(401, "invalid_api_key") : opinion("benign");
  });
  const result = await scanOf(1, { model: modelAt(service, { retryDelayMs: 600_000 }) });
  expect(result.spending).toMatchObject({ calls: 1, failedRequests: 2 });
  expect(scanStatus(result)).toBe(3);
});

test("an outage of one model stops the run, though the others answer", async () => {
  const [up, down] = [await serve(() => opinion("benign")), await serve(() => fault(503, "overloaded"))];
  const result = await scanOf(50, {
    models: { default: modelAt(up), other: modelAt(down, { retries: 0 }) },
    agents: { abductive: { model: "other" } },
    concurrency: 1,
  });
  expect(down.requests).toHaveLength(30);
  expect(result.results.at(-1)?.explanation).toMatch(/30 calls in a row failed.*overloaded/);
});

test("failures with replies between them are no outage", async () => {
  const service = await serve((request) => (functionOf(request) % 2 ? opinion("benign") : fault(500, "server_error")));
  const result = await scanOf(24, { model: modelAt(service, { retries: 0 }), concurrency: 1 });
  expect(bases(result)).toEqual(Array(12).fill(["failed", "consensus"]).flat());
});
