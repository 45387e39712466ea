import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { replay } from "../../src/run-kinds.js";
import { scanResultOf } from "../../src/scan/result.js";
import type { ScanOptions } from "../../src/scan/scan.js";
import { BIN, modelFlags, startNode, vulmoot } from "../support/command.js";
import {
  bases,
  fault,
  functionOf,
  loggedReplies,
  modelAt,
  newOut,
  opinion,
  scanOf,
  serve,
  source,
} from "./whole-runs.js";

test("Ctrl-C keeps the replies in flight, however slow, prints the result and exits 3", async () => {
  const out = newOut();
  let interrupted = (): void => {};
  const stopping = new Promise<void>((resolve) => {
    interrupted = resolve;
  });
  const service = await serve(async () => {
    if (service.requests.length === 3) {
      child.kill("SIGINT");
      await delay(3500);
    }
    await stopping;
    return opinion("benign");
  });
  const args = ["scan", "-", ...modelFlags(service), `--out=${out}`, "--concurrency=3", "--format=json", "--no-cache"];
  const { child, finished } = startNode([BIN, ...args], { stdin: source(4) });
  child.stderr?.on("data", (text) => String(text).includes("Stopping") && interrupted());
  const { status, stdout } = await finished;
  expect([status, service.requests.length, loggedReplies(out).length]).toEqual([3, 3, 3]);
  expect(bases(JSON.parse(stdout)).slice(1)).toEqual(Array(3).fill("interrupted"));

  const resumed = await scanOf(4, { out, resume: true });
  expect(bases(resumed)).toEqual(Array(4).fill("consensus"));
  expect(service.requests).toHaveLength(12);
});

test.each([
  ["failed", fault(500, "server_error"), 1],
  ["refused", fault(400, "cyber_policy"), 1],
  ["unreadable", "Hard to say.", 2],
])("resume asks again only the agent whose call was %s", async (basis, answer, calls) => {
  let broken = true;
  const steady = await serve(() => opinion("benign"));
  const other = await serve((request) => (broken && functionOf(request) === 1 ? answer : opinion("benign")));
  const options = {
    models: { default: modelAt(steady), other: modelAt(other, { retries: 0 }) },
    agents: { abductive: { model: "other" } },
    out: newOut(),
  };
  expect(bases(await scanOf(3, options))).toEqual(["consensus", basis, "consensus"]);
  broken = false;
  const result = await scanOf(3, { ...options, resume: true });
  expect(bases(result)).toEqual(Array(3).fill("consensus"));
  expect([steady.requests.length, other.requests.length]).toEqual([6, 3 + calls]);
  expect(scanResultOf(await replay(options.out))).toEqual(result);
});

test("a change that alters requests or decisions is refused with the difference, and the run is left alone", async () => {
  const service = await serve();
  const options = { model: modelAt(service), out: newOut(), resume: true };
  await scanOf(2, { ...options, maxCalls: 2 });
  const files = (): string[] => readdirSync(options.out).map((name) => readFileSync(join(options.out, name), "utf8"));
  const before = files();
  const changes: [ScanOptions, string][] = [
    [{ model: modelAt(service, { name: "other" }) }, 'model.name was "test" and is now "other"'],
    [{ model: modelAt(service, { temperature: 1 }) }, "model.temperature was 0 and is now 1"],
    [{ model: modelAt(service, { contextTokens: 9000 }) }, "contextTokens was unset and is now 9000"],
    [{ debate: { maxRounds: 5 } }, "debate.maxRounds was 2 and is now 5"],
    [{ debate: { onDeadlock: "majority" } }, 'debate.onDeadlock was "benign" and is now "majority"'],
    [{ agents: { abductive: { persona: { role: "Be brief." } } } }, "agents.abductive.persona.role has changed"],
    [{ agents: { inductive: null } }, "panel was"],
    [{ stdin: source(2).replace("p[1]", "p[7]") }, "f1 in - has changed"],
    [{ stdin: source(3) }, "the input had 2 functions and now has 3"],
  ];
  for (const [change, difference] of changes) {
    await expect(scanOf(2, { ...options, ...change })).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining(difference),
    });
  }
  expect(files()).toEqual(before);
  expect(service.requests).toHaveLength(2);
});

test("budgets, concurrency, timeouts, prices, keys and addresses may change", async () => {
  const [first, second, out] = [await serve(() => opinion("benign")), await serve(() => opinion("benign")), newOut()];
  vi.stubEnv("NEW_KEY", "a-new-key-of-ours");
  onTestFinished(() => void vi.unstubAllEnvs());
  await scanOf(3, { model: modelAt(first), out, maxCalls: 4, concurrency: 1 });
  const limits = { timeoutSeconds: 50, retries: 1, concurrency: 2, requestsPerMinute: 60_000 };
  const model = modelAt(second, { ...limits, apiKeyEnv: "NEW_KEY", price: { input: 1, output: 1 } });
  const result = await scanOf(3, { model, out, resume: true, maxCalls: 100, maxCost: 50, concurrency: 5 });
  expect(bases(result)).toEqual(Array(3).fill("consensus"));
  expect(first.requests.length + second.requests.length).toBe(9);
  expect(second.requests[0]?.headers.authorization).toBe("Bearer a-new-key-of-ours");
});

test("a second process can't write a run that is being written", async () => {
  const out = newOut();
  let rival: ReturnType<typeof vulmoot> | undefined;
  const service = await serve(async () => {
    rival ??= vulmoot(["scan", "-", ...modelFlags(service), `--out=${out}`, "--resume"], { stdin: source(1) });
    await rival;
    return opinion("benign");
  });
  expect(bases(await scanOf(1, { model: modelAt(service), out }))).toEqual(["consensus"]);
  expect(await rival).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`process ${process.pid} is writing this run`),
  });
  expect(service.requests).toHaveLength(3);
});
