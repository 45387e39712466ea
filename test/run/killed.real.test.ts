// In the second suite for its time alone: it starts the command eleven times.
import type { ChildProcess } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { replay } from "../../src/run-kinds.js";
import { scanResultOf } from "../../src/scan/result.js";
import { BIN, modelFlags, startNode } from "../support/command.js";
import { loggedReplies, modelAt, newOut, scanOf, seeded, serve, source, steadyAnswer } from "./whole-runs.js";

test("a run killed at 10 random moments ends as an unbroken one, and repeats only calls in flight", async () => {
  const [count, concurrency, out, random] = [60, 4, newOut(), seeded(9)];
  const clean = await serve();
  const expected = await scanOf(count, { model: modelAt(clean) });
  let child: ChildProcess | undefined;
  let fuse = Infinity;
  const service = await serve((request) => {
    const victim = child;
    if (--fuse === 0) setTimeout(() => victim?.kill("SIGKILL"), random() * 8);
    return steadyAnswer(request);
  });
  const flags = [`--out=${out}`, "--resume", "--no-cache", `--concurrency=${concurrency}`, "--format=json"];
  let answered = new Set<string>();
  for (let kills = 0; kills <= 10; kills++) {
    const before = service.requests.length;
    fuse = kills < 10 ? 1 + Math.floor(random() * 20) : Infinity;
    const started = startNode([BIN, "scan", "-", ...modelFlags(service), ...flags], { stdin: source(count) });
    child = started.child;
    const { status, stdout } = await started.finished;
    expect(status).toBe(kills < 10 ? null : 1);
    if (kills === 10) expect(JSON.parse(stdout).results).toEqual(expected.results);
    const sent = service.requests.slice(before).map(({ body }) => JSON.stringify(body.messages));
    expect(sent.filter((messages) => answered.has(messages))).toEqual([]);
    answered = new Set(loggedReplies(out).map(({ request }) => JSON.stringify(request.messages)));
  }
  expect(service.requests.length).toBeLessThanOrEqual(clean.requests.length + 10 * concurrency);
  expect(loggedReplies(out)).toHaveLength(clean.requests.length);
  expect(scanResultOf(await replay(out)).results).toEqual(expected.results);
  expect(readdirSync(out).filter((name) => name.startsWith("lock-"))).toEqual([]);
}, 300_000);
