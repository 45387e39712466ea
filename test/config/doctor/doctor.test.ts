import { expect, onTestFinished, test } from "vitest";
import { examine } from "../../../src/config/doctor/doctor.js";
import type { ConfigOptions } from "../../../src/config/setup/options.js";
import { modelFlags, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { type Service, type ServiceHandler, type ServiceOptions, startService } from "../../support/service.js";

const ready: ServiceHandler = ({ body }) => (body.input ? { body: { data: [{ embedding: [1, 2] }] } } : "{}");

async function serve(handler = ready, options?: ServiceOptions): Promise<Service> {
  const service = await startService(handler, options);
  onTestFinished(() => service.close());
  return service;
}

async function findings(options: ConfigOptions): Promise<Record<string, string>> {
  const { checks } = await examine(options, () => {});
  return Object.fromEntries(checks.map(({ key, status, messages }) => [key, `${status}: ${messages.join(" ")}`]));
}

test("a sound config passes, with one trial for equal models", async () => {
  const service = await serve(ready, { models: ["m"] });
  const model = { provider: "openai-compatible", name: "m", baseUrl: service.url } as const;
  const found = await findings({ models: { default: model, twin: model }, embeddings: model });
  expect(Object.values(found).map((finding) => finding.split(":")[0])).toEqual(Array(6).fill("ok"));
  expect(found.embeddings).toContain("2 dimensions");
  expect(service.requests.map(({ path }) => path)).toEqual(["/v1/chat/completions", "/v1/embeddings"]);
});

test("every broken part is reported, with what to mend", async () => {
  const missing = { status: 404, body: { error: { message: "model 'phi4:14' not found" } } };
  const { url: baseUrl } = await serve(() => missing, { models: ["llama3:8b", "phi4:14b"] });
  const model = { provider: "ollama", name: "phi4:14", baseUrl } as const;
  expect(
    await findings({
      models: { default: model, keyed: { ...model, apiKeyEnv: "UNSET_KEY" } },
      embeddings: model,
      knowledge: { pairs: `${folderWith()}/absent.yaml` },
    }),
  ).toMatchObject({
    "models.default": expect.stringMatching(/^broken.*Did you mean "phi4:14b"\?.*ollama pull/),
    "models.keyed": expect.stringMatching(/^broken.*UNSET_KEY/),
    embeddings: expect.stringMatching(/^broken.*404/),
    "knowledge.rules": expect.stringMatching(/^ok/),
    "knowledge.pairs": expect.stringMatching(/^broken.*absent\.yaml/),
  });
});

test.each([
  [4096, 32768, /^broken.*OLLAMA_CONTEXT_LENGTH=32768/],
  [4096, undefined, /^warning.*OLLAMA_CONTEXT_LENGTH=16384/],
  [16384, undefined, /^warning.*contextTokens: 16384/],
  [16384, 16384, /^ok/],
])("Ollama's window of %i against contextTokens %s", async (window, contextTokens, expected) => {
  const pages = { "/api/ps": { models: [{ name: "m:latest", context_length: window }] } };
  const { url: baseUrl } = await serve(ready, { models: ["m:latest"], pages });
  const found = await findings({ model: { provider: "ollama", name: "m", baseUrl, contextTokens } });
  expect(found["models.default"]).toMatch(expected);
});

test("a found config gets no key sent until --config grants trust", async () => {
  const service = await serve();
  const model = { provider: "openai-compatible", name: "m", baseUrl: service.url, apiKeyEnv: "MY_KEY" };
  const cwd = folderWith({ "vulmoot.config.yaml": JSON.stringify({ models: { default: model }, embeddings: model }) });
  const options = { cwd, env: { MY_KEY: "made-up-key" } };
  const refused = await vulmoot(["doctor"], options);
  expect(refused).toMatchObject({ status: 2, stdout: expect.stringMatching(/--config[\s\S]*2 things to mend/) });
  expect(service.requests).toEqual([]);
  const trusted = await vulmoot(["doctor", "--config", "vulmoot.config.yaml", "--format", "json"], options);
  expect([trusted.status, JSON.parse(trusted.stdout).ok]).toEqual([0, true]);
});

test("a service's words stay text in the terminal", async () => {
  const service = await serve(ready, { models: ["\u001b[2Jm"] });
  const { stdout } = await vulmoot(["doctor", ...modelFlags(service)]);
  expect(stdout).toContain("\\u001b[2Jm");
  expect(stdout).not.toContain("\u001b");
});
