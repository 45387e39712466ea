import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import type { FoundConfig } from "../../src/config/setup/options.js";
import { type ConfigOptions, createPanel, replay, scan } from "../../src/index.js";
import { DEFAULT_MODELS } from "../../src/models/embedded/default-model.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";

const service = await startService(() => '{"explanation": "Fine.", "verdict": "benign"}');
const home = process.cwd();
const outside = folderWith({ "p.yaml": "role: Outside", "rules.yaml": "- { id: A, title: B, description: C }" });
afterAll(() => service.close());
afterEach(() => {
  process.chdir(home);
  vi.unstubAllEnvs();
});

function enter(config: string): void {
  process.chdir(folderWith({ "vulmoot.config.yaml": config, "in.yaml": "role: Inside" }));
  symlinkSync(join(outside, "p.yaml"), "link.yaml");
  symlinkSync(outside, "linked");
}

/** Making a panel checks trust, but calls and downloads nothing, so these tests reach no host even if they fail. */
function found(options: ConfigOptions = {}): Promise<unknown[]> {
  const flags: ConfigOptions & FoundConfig = { ...options, findConfig: true };
  return createPanel(flags);
}

const model = (keys: string): string => `models: { default: { ${keys} } }`;
const local = `provider: openai-compatible, name: m, baseUrl: "${service.url}"`;

describe("a found config", () => {
  test.each([
    [model("provider: openai-compatible, name: m, baseUrl: 'https://a.invalid'"), "models.default would send code"],
    [model("provider: ollama, name: m, baseUrl: 'http://localhost.invalid'"), "models.default would send code"],
    [model("provider: ollama, name: 'm:120b-cloud'"), "models.default.name would send code"],
    [model(`${local}, apiKeyEnv: SOME_KEY`), "models.default.apiKeyEnv would send the key in SOME_KEY"],
    [model("provider: embedded, name: some/model"), "models.default.name would download"],
    [model("provider: embedded, name: ../m.gguf"), "models.default.name would read"],
    ["preset: reasonvul", "models.phi would send code"],
    ["retrieval: { mode: dense }\nembeddings: { provider: jina }", "embeddings would send code"],
    [`agents: { abductive: { persona: ${outside}/p.yaml } }`, "agents.abductive.persona would read"],
    ["agents: { abductive: { persona: ./link.yaml } }", "agents.abductive.persona would read"],
    ["knowledge: { rules: [cert, linked/rules.yaml] }", "knowledge.rules would read"],
  ])("needs --config for %s", async (config, message) => {
    enter(config);
    await expect(found()).rejects.toThrow(new RegExp(`^vulmoot.config.yaml: ${message}.*--config vulmoot.config.yaml`));
    expect(await found({ config: "vulmoot.config.yaml" })).toHaveLength(3);
  });

  test("loads no module", async () => {
    enter("agents: { abductive: { strategy: ./mine.mjs } }");
    await expect(found()).rejects.toThrow(/agents\.abductive\.strategy would load the module .*--config/);
  });

  test("is not read if it links out of the folder", async () => {
    process.chdir(folderWith());
    symlinkSync(join(outside, "p.yaml"), "vulmoot.config.yaml");
    await expect(found()).rejects.toThrow(/links to a file outside this folder.*--config/);
  });

  test.each([
    model(local),
    model(`provider: embedded, name: "${DEFAULT_MODELS[0]}"`),
    "agents: { abductive: { persona: ./in.yaml } }",
    "models: { unused: { provider: openai, name: m } }",
  ])("may say %s", async (config) => {
    enter(config);
    expect(await found()).toHaveLength(3);
  });

  test("a service that a flag names needs no more, and lends the config nothing else", async () => {
    enter(model("provider: deepseek, name: m"));
    expect(await found({ model: "openai:m" })).toHaveLength(3);
    enter(model(`${local}, apiKeyEnv: OPENROUTER_API_KEY`));
    await expect(found({ preset: "reasonvul" })).rejects.toThrow("would send the key in OPENROUTER_API_KEY");
  });

  test("is ignored by the library", async () => {
    enter("agents: { abductive: null }");
    expect(await createPanel()).toHaveLength(3);
  });
});

describe("a stored run", () => {
  const options = { stdin: "int f(void) { return 0; }", notify: (): void => {} };

  async function runWith(key: string, value: unknown): Promise<string> {
    const out = folderWith();
    await scan("-", { ...options, out, model: "openai-compatible:m", baseUrl: service.url, maxCalls: 0 });
    const manifest = JSON.parse(readFileSync(join(out, "run.json"), "utf8"));
    const path = key.split(".");
    path.slice(0, -1).reduce((owner, name) => owner[name], manifest)[path.at(-1) as string] = value;
    writeFileSync(join(out, "run.json"), JSON.stringify(manifest));
    return out;
  }

  test.each([
    ["config.models.default.apiKeyEnv", "SOME_KEY"],
    ["config.knowledge.rules", join(outside, "rules.yaml")],
  ])("is not resumed on its own word for %s", async (key, value) => {
    vi.stubEnv("SOME_KEY", "secret");
    const resumed = scan("-", { ...options, out: await runWith(key, value), resume: true });
    await expect(resumed).rejects.toThrow(new RegExp(`run.json: ${key.replace("config.", "")} would .*--config`));
    expect(service.requests).toEqual([]);
  });

  test.each([
    ["config.agents.abductive.persona", /run\.json: agents\.abductive\.persona would read/],
    ["extraRoles.report.persona", /run\.json: extraRoles\.report: persona: /],
  ])("reads no outside file for %s in a replay", async (key, message) => {
    await expect(replay(await runWith(key, join(outside, "p.yaml")))).rejects.toThrow(message);
  });
});
