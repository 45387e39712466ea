import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, vi } from "vitest";
import { digest } from "../../../core/json.js";
import type { RunEvent } from "../../../src/run/log/format.js";
import { loadRun } from "../../../src/run/log/run.js";
import { replay } from "../../../src/run-kinds.js";
import { BIN, type SpawnOptions, startNode } from "../../support/command.js";
import { type Service, type ServiceHandler, type ServiceRequest, startService } from "../../support/service.js";
import { opinion } from "../paid.js";

/** Each verdict follows from the whole request, so debates differ in length and end, and any other prompt shows. */
export function byRequest({ body }: Pick<ServiceRequest, "body">): string {
  const hash = digest(body.messages);
  return opinion(hash < "8" ? "vulnerable" : "benign", hash);
}

export async function service(handler: ServiceHandler = byRequest, latency = 0): Promise<Service> {
  const started = await startService((request) => delay(latency).then(() => handler(request)));
  onTestFinished(() => started.close());
  return started;
}

export const callsTo = (...services: Service[]): number =>
  services.reduce((sum, { requests }) => sum + requests.length, 0);

export const until = (condition: () => unknown): Promise<void> =>
  vi.waitFor(async () => void expect(await condition()).toBeTruthy(), { timeout: 90_000, interval: 20 });

/** The command as a process of its own, in an empty folder, with what it has said so far. */
export function launch(args: readonly string[], options?: SpawnOptions) {
  const { child, finished } = startNode([BIN, ...args, "--no-cache"], options);
  let said = "";
  child.stderr?.on("data", (data) => {
    said += data;
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, finished, said: () => said, says: (text: string) => until(() => said.includes(text)) };
}

export function eventsIn(folder: string): RunEvent[] {
  const lines = readFileSync(join(folder, "events.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** The run has the decisions of `reference`, has each of them and each paid reply once, and replays. */
export async function expectSameRun(folder: string, reference: string): Promise<void> {
  const [run, wanted] = await Promise.all([replay(folder), loadRun(reference)]);
  expect([...run.decisions()]).toEqual([...wanted.decisions()]);
  const verdicts = eventsIn(folder).filter(
    (event) => event.type === "decision" && event.decision.verdict !== "unknown",
  );
  expect(verdicts).toHaveLength([...wanted.decisions()].length);
  expect(run.spending().calls).toBe(wanted.spending().calls);
}
