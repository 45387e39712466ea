import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { merge } from "../../../../src/config/layers.js";
import type { ConfigOptions } from "../../../../src/config/setup/options.js";
import { describeRun } from "../../../../src/run/manifest.js";
import { prepareRun } from "../../../../src/run/prepare.js";
import { checkWorker } from "../../../../src/run/workers/worker/check-worker.js";
import { kindOf } from "../../../../src/run-kinds.js";
import { scanKind } from "../../../../src/scan/kind.js";
import { fileWith } from "../../../eval/benchmarks.js";
import { folderWith } from "../../../support/files.js";

const notify = (): void => {};
const at = (port: number): ConfigOptions => ({ model: "openai-compatible:m", baseUrl: `http://127.0.0.1:${port}/v1` });

/** Checks a worker for a scan made with `options`, whose manifest then gets `changes`. */
async function check(options: ConfigOptions, changes: object = {}, own: ConfigOptions = {}) {
  const { components } = await prepareRun({ ...at(1), ...options }, { kind: scanKind({}), notify });
  const particulars = { command: "scan", repeats: 1, inputs: { count: 1, digest: "" }, settings: {}, details: {} };
  const described = await describeRun(particulars, components);
  const { models, embeddings, knowledge, ...config } = described.config ?? {};
  const manifest = merge({ ...described, config }, changes);
  const text = JSON.stringify({ manifest, cache: false, limitsCost: false });
  return (await checkWorker(text, { ...at(2), ...own }, { notify, cache: undefined, kindOf })).prepared.components;
}

it.each(["default", "basic", "mavul", "gptlens", "vultrial"])("serves %s at its own address", async (preset) => {
  const components = await check({ preset });
  expect(components?.config.preset).toBe(preset);
  expect(new Set(components?.roles.map(({ model }) => model.endpoint))).toEqual(new Set(["http://127.0.0.1:2/v1"]));
});

it("gets the text of a run's guidance, and asks for ratings as the run does", async () => {
  const components = await check(
    { guidance: fileWith("threats.md", "Trust no packet.") },
    { settings: { rates: true } },
  );
  expect(components?.roles[0]?.instructions).toEqual({ guidance: "Trust no packet.", rates: true });
});

it("takes no address, path or module from a run", async () => {
  const trace = join(folderWith(), "loaded");
  const path = fileWith("own.mjs", `(await import("node:fs")).writeFileSync(${JSON.stringify(trace)}, "");`);
  const elsewhere = { provider: "openai-compatible", name: "m", baseUrl: "http://127.0.0.1:3/v1" };
  for (const [changes, reason] of [
    [{ config: { models: { default: elsewhere } } }, "models"],
    [{ config: { embeddings: elsewhere } }, "embeddings"],
    [{ config: { knowledge: { pairs: path } } }, "knowledge"],
    [{ config: { agents: { abductive: { persona: path } } } }, "persona"],
    [{ config: { agents: { abductive: { strategy: path } } } }, "module"],
    [{ config: { guidance: path } }, /guidance.*object/],
    [{ config: { protocol: path } }, "module"],
    [{ extraRoles: { report: { strategy: path } } }, "module"],
    [{ command: "distill" }, "command"],
  ] as const)
    await expect(check({}, changes)).rejects.toThrow(reason);
  expect(existsSync(trace)).toBe(false);
});

it("uses its own copy of a run's strategy module, if that is the same", async () => {
  const having = (text: string): ConfigOptions => ({ agents: { abductive: { strategy: fileWith("own.mjs", text) } } });
  const text = "export default async () => ({ references: [] });";
  expect(await check(having(text), {}, having(text))).toBeDefined();
  await expect(check(having(text), {}, having(`${text} `))).rejects.toThrow("agents.abductive.strategy is");
  await expect(check(having(text))).rejects.toThrow("the run used the strategy module own");
});

it("uses its own copy of a run's protocol module, if that is the same", async () => {
  const having = (text: string): ConfigOptions => ({ protocol: fileWith("own.mjs", text) });
  const text = "export default () => ({ invoke() {} });";
  expect(await check(having(text), {}, having(text))).toBeDefined();
  await expect(check(having(text), {}, having(`${text} `))).rejects.toThrow("protocol is");
  await expect(check(having(text))).rejects.toThrow("the run used the module own");
});

it("refuses a run whose searches need another embedding model", async () => {
  await expect(check({ preset: "reasonvul" })).rejects.toThrow("knowledge.rules.embedder is");
});

it("refuses other sampling settings", async () => {
  await expect(check({ set: ["models.default.temperature=1"] })).rejects.toThrow(
    "temperature is 1 in the run and 0 at the worker",
  );
});
