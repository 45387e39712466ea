import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { examine } from "../../src/config/doctor/doctor.js";
import { ensureWeights } from "../../src/models/embedded/weights.js";
import type { ModelSettings } from "../../src/models/settings.js";
import { scan } from "../../src/scan/scan.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";

const WINDOW = 2048;
const notify = (): void => {};
let server: ChildProcess | undefined;
let model: ModelSettings;

beforeAll(async () => {
  const weights = await ensureWeights("HuggingFaceTB/SmolLM2-135M-Instruct", notify);
  const placeholder = await startService(() => "");
  const { port, origin } = new URL(placeholder.url);
  await placeholder.close();
  const flags = `--host 127.0.0.1 --port ${port} --ctx-size ${WINDOW} --parallel 1 --threads 1 --alias smol`;
  const child = spawn(process.env.LLAMA_SERVER ?? "llama-server", ["--model", weights, ...flags.split(" ")], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
  });
  await once(child, "spawn").catch((cause: unknown) => {
    throw new Error("Put llama.cpp's llama-server on PATH, or name it in LLAMA_SERVER.", { cause });
  });
  server = child;
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode !== null) throw new Error(`llama-server ended:\n${log}`);
    await delay(200);
  }
  // So small a model repeats itself until the cap, unless repeating is penalised.
  const extraBody = { repeat_penalty: 1.3 };
  model = { provider: "openai-compatible", name: "smol", baseUrl: `${origin}/v1`, maxTokens: 256, extraBody };
});

afterAll(async () => {
  if (server?.kill("SIGKILL")) await once(server, "close");
});

const source = (code: string): string => `${folderWith({ "f.c": code })}/f.c`;
/** No knowledge is looked up, which keeps the prompts short enough for one thread. */
const agents = { deductive: { strategy: "none" }, inductive: null };

test("a debate completes", async () => {
  const options = { model, agents, debate: { maxRounds: 1, report: false }, notify };
  const { results, spending } = await scan(source("int one(void) { return 1; }\n"), options);
  expect(results).toMatchObject([{ basis: expect.stringMatching(/^(consensus|deadlock)$/) }]);
  expect(spending?.calls).toBeGreaterThanOrEqual(2);
  expect(spending?.outputTokens).toBeGreaterThan(0);
});

test("the server's context overflow is reported as too long", async () => {
  const code = `int sum(int x) {\n${"  x += 12345;\n".repeat(400)}  return x;\n}\n`;
  const { results, spending } = await scan(source(code), { model, agents, notify });
  expect(results).toMatchObject([{ verdict: "unknown", basis: "too-long" }]);
  expect(spending?.failedRequests).toBeGreaterThan(0);
});

test("doctor finds that contextTokens is more than the server's window", async () => {
  const { checks } = await examine({ model: { ...model, contextTokens: 16_384 } }, notify);
  expect(checks.find(({ key }) => key === "models.default")).toMatchObject({
    status: "broken",
    messages: expect.arrayContaining([expect.stringContaining(`window is ${WINDOW} tokens`)]),
  });
});
