import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { InputError } from "../../core/errors.js";
import { loadConfig } from "../../src/config/load.js";
import type { Config } from "../../src/config/schema.js";
import { type ConfigOptions, splitOptions } from "../../src/config/setup/options.js";
import { folderWith } from "../support/files.js";

async function load(
  text: string,
  options: ConfigOptions = {},
  folder = folderWith({ "c.yaml": text }),
): Promise<Config> {
  const { sources } = await splitOptions({ config: join(folder, "c.yaml"), ...options });
  return (await loadConfig(sources)).config;
}

const EXAMPLE = `
preset: default
models:
  default: { provider: ollama, name: "phi4:14b", contextTokens: 16384 }
  big: { provider: openai-compatible, baseUrl: "http://127.0.0.1:8000/v1", name: my-model, apiKeyEnv: MY_KEY }
agents:
  deductive: { persona: ./strict-auditor.yaml }
  inductive: { strategy: pairs }
  abductive: { model: big }
debate: { maxRounds: 2, onDeadlock: benign }
retrieval: { mode: lexical }
`;

describe("layers", () => {
  test("an empty file gives the defaults", async () => {
    const config = await load("# nothing\ndebate:\n");
    expect(config).toMatchObject({ debate: { maxRounds: 2, onDeadlock: "benign" }, retrieval: { mode: "lexical" } });
    expect(config.models).toEqual({});
    expect(Object.keys(config.agents)).toEqual(["deductive", "inductive", "abductive"]);
  });

  test("agents are merged over the preset's, with paths relative to whoever gave them", async () => {
    const folder = folderWith({ "c.yaml": EXAMPLE });
    const { agents, knowledge } = await load("", { set: ["knowledge.rules=[cert, ./ours.yaml]"] }, folder);
    expect(agents).toEqual({
      deductive: { strategy: "rules", persona: join(folder, "strict-auditor.yaml") },
      inductive: { strategy: "pairs" },
      abductive: { model: "big" },
    });
    expect(knowledge.rules).toEqual(["cert", resolve("ours.yaml")]);
  });

  test("reasonvul has the paper's three models and dense retrieval", async () => {
    const { agents, models, retrieval, embeddings } = await load("", { preset: "reasonvul" });
    expect(Object.values(agents).map(({ model = "default" }) => models[model]?.name)).toEqual([
      "microsoft/phi-4",
      "meta-llama/llama-4-scout",
      "deepseek/deepseek-chat-v3-0324",
    ]);
    expect([retrieval.mode, embeddings.provider]).toEqual(["dense", "jina"]);
  });

  test("--preset wins over the file's preset, and the file's keys over either", async () => {
    const config = await load("preset: reasonvul\ndebate: { maxRounds: 5 }", { preset: "default" });
    expect(config).toMatchObject({ retrieval: { mode: "lexical" }, debate: { maxRounds: 5 } });
  });

  test("a model entry is replaced whole", async () => {
    const { models } = await load("preset: reasonvul\nmodels: { phi: { provider: ollama, name: p } }");
    expect(models.phi).toEqual({ provider: "ollama", name: "p" });
    expect(models.llama?.provider).toBe("openrouter");
  });

  test("--model replaces every model but the judge's, and --set comes after", async () => {
    const text = EXAMPLE.replace("  big:", "  judge: { provider: ollama, name: j }\n  big:");
    const { models } = await load(text, { model: "ollama:a:b", set: ["models.big.seed=1", "models.big.name=3.5"] });
    expect(models).toEqual({
      default: { provider: "ollama", name: "a:b" },
      big: { provider: "ollama", name: "3.5", seed: 1 },
      judge: { provider: "ollama", name: "j" },
    });
  });

  test("null removes an agent, restores a default, and is kept in extraBody", async () => {
    const set = ["agents.abductive=null", "debate.maxRounds=null", "models.default.extraBody.temperature=null"];
    const config = await load("agents: { inductive: null }\ndebate: { maxRounds: 9 }", { model: "ollama:a", set });
    expect(Object.keys(config.agents)).toEqual(["deductive"]);
    expect(config.debate.maxRounds).toBe(2);
    expect(config.models.default?.extraBody).toEqual({ temperature: null });
  });

  test("JSON and YAML's merge keys are read", async () => {
    expect((await load('{\n\t"debate": {"maxRounds": 4}\n}')).debate.maxRounds).toBe(4);
    const { models } = await load("models:\n  a: &a { provider: ollama, name: x }\n  b: { <<: *a, name: y }");
    expect(models.b).toEqual({ provider: "ollama", name: "y" });
  });
});

test.each<[string, ConfigOptions, RegExp]>([
  ["debate: { maxRound: 1 }", {}, /c\.yaml: debate\.maxRound: unknown key\. Did you mean "maxRounds"/],
  ["debate: { onDeadlock: majorty }", {}, /c\.yaml: debate\.onDeadlock: .*Did you mean "majority"/],
  ["debate: { maxRounds: -1 }", { set: ["debate.report=false"] }, /c\.yaml: debate\.maxRounds: /],
  ["preset: reasonvull", {}, /c\.yaml: preset: .*Did you mean "reasonvul"/],
  ["models: { a: { provider: ollama } }", {}, /c\.yaml: models\.a\.name: is needed/],
  ["agents: { deductiv: null }", {}, /c\.yaml: agents\.deductiv: .*Did you mean "deductive"/],
  ["agents: { constructor: { modle: a } }", {}, /agents\.constructor\.modle: .*Did you mean "model"/],
  ["agents: { __proto__: { persona: abductive } }", {}, /c\.yaml: agents\.__proto__: a name/],
  ["", { set: ["models.__proto__.provider=embedded"] }, /^--set .*models\.__proto__: a name/],
  ["models: { a: { provider: ollama, name: } }", {}, /models\.a\.name: is empty/],
  ['// ours\n{"debate":{}}', {}, /a comment starts with #/],
  ["- a", {}, /c\.yaml: a config must be a map/],
  ["a: [\nb: 1", {}, /c\.yaml: not valid YAML or JSON: .*line 2/],
  ["debate: {}\ndebate: {}", {}, /unique at line 2/],
  ["debate: {}\n---\nagents: {}", {}, /more than one document/],
  ["agents: &a { b: *a }", {}, /\*a stands inside itself/],
  ["", { set: ["debate"] }, /KEY=VALUE/],
  ["", { set: ["debat.maxRounds=1"] }, /^--set debat\.maxRounds: debat: .*Did you mean "debate"/],
  ["", { model: "olama:x" }, /^--model: .*Did you mean "ollama"/],
  ["", { model: "gpt-4o" }, /^--model: "gpt-4o" names no provider\. Write PROVIDER:NAME/],
  ["", { model: "openai:x", baseUrl: "" }, /baseUrl: must be an http/],
  ["models: { default: { provider: embedded } }", { baseUrl: "http://127.0.0.1:1" }, /--base-url needs/],
])("refuses %j with %j in one line", async (text, options, message) => {
  const error = await load(text, options).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect((error as Error).message).toMatch(message);
  expect((error as Error).message).not.toContain("\n");
});
