import { join } from "node:path";
import { onTestFinished } from "vitest";
import { digest } from "../../core/json.js";
import type { ModelSettings } from "../../src/models/settings.js";
import type { StepEvent } from "../../src/run/log/format.js";
import { RunLog } from "../../src/run/log/log.js";
import type { ScanResult } from "../../src/scan/result.js";
import { type ScanOptions, scan } from "../../src/scan/scan.js";
import { folderWith } from "../support/files.js";
import { type Service, type ServiceHandler, type ServiceRequest, startService } from "../support/service.js";

/** Functions `f0`, `f1` and so on, one a line. */
export function source(count: number): string {
  return Array.from({ length: count }, (_, index) => `int f${index}(int *p) { return p[${index}]; }\n`).join("");
}

/** The number of the function that a request is about. */
export function functionOf({ body }: ServiceRequest): number {
  return Number(/\| int f(\d+)\(/.exec(body.messages[1]?.content ?? "")?.[1]);
}

export function opinion(verdict: string, explanation = `It is ${verdict}.`): string {
  return JSON.stringify({ explanation, verdict });
}

/** Depends on the request alone. Functions take turns: benign, vulnerable, then two on which agents may differ. */
export function steadyAnswer(request: ServiceRequest): string {
  const index = functionOf(request);
  const { messages } = request.body;
  const leans = Number.parseInt(digest([messages[0]?.content, index]).slice(0, 2), 16) < 128;
  const vulnerable = [false, true, messages.length > 2 || leans, leans][index % 4];
  return opinion(vulnerable ? "vulnerable" : "benign", `On f${index}, after ${messages.length} messages.`);
}

export function fault(status: number, code: string, message = code): { status: number; body: unknown } {
  return { status, body: { error: { code, message } } };
}

/** Numbers from 0 up to 1 that depend only on the seed. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** A service that is closed when the test ends. */
export async function serve(handler: ServiceHandler = steadyAnswer): Promise<Service> {
  const service = await startService(handler);
  onTestFinished(() => service.close());
  return service;
}

export function modelAt({ url }: Pick<Service, "url">, settings: Partial<ModelSettings> = {}): ModelSettings {
  return { provider: "openai-compatible", name: "test", baseUrl: url, retryDelayMs: 1, ...settings };
}

export function newOut(): string {
  return join(folderWith(), "run");
}

/** Scans `count` functions, quietly and without the cache unless `options` say otherwise. */
export function scanOf(count: number, options: ScanOptions): Promise<ScanResult> {
  return scan("-", { stdin: source(count), cache: false, notify: () => {}, ...options });
}

export function bases({ results }: ScanResult): string[] {
  return results.map(({ basis }) => basis);
}

/** The replies in a run's log, without a last line that a crash cut short. */
export function loggedReplies(out: string): StepEvent[] {
  const log = new RunLog(out, () => {});
  const calls = [...log.ids()].flatMap((id) => Array.from({ length: log.repeatsOf(id) }, (_, n) => log.calls(id, n)));
  return calls.flat().filter(({ failure }) => !failure);
}
