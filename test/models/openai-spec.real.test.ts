import { readFileSync } from "node:fs";
import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { toolSpecs } from "../../agents/tools.js";
import { isRecord } from "../../core/json.js";
import { createEmbedder } from "../../src/models/embedders.js";
import { providerNames } from "../../src/models/settings.js";
import { debater, functions, paidService } from "../run/paid.js";
import { dataPath } from "../support/files.js";
import { call, modelOn, request, serve } from "./support.js";

/** The spec mixes in OpenAPI 3.0's `nullable`, which JSON Schema lacks. Without it, it is only stricter. */
function withoutNullable(_key: string, value: unknown): unknown {
  if (!isRecord(value)) return value;
  const { nullable: _, ...rest } = value;
  return rest;
}

const ajv = new Ajv2020({ strict: false, validateFormats: false });
ajv.addSchema(JSON.parse(readFileSync(dataPath("openai-api", "openapi.json"), "utf8"), withoutNullable), "spec");

const schema = (name: string): object => ({ $ref: `spec#/components/schemas/${name}` });
const chat = ajv.compile(schema("CreateChatCompletionRequest"));
const chatAndNoMore = ajv.compile({ ...schema("CreateChatCompletionRequest"), unevaluatedProperties: false });

function problems(validate: ValidateFunction, value: unknown): unknown[] {
  return validate(value) ? [] : (validate.errors ?? ["invalid"]);
}

const services = providerNames.filter((provider) => provider !== "embedded");
const debate = {
  ...request,
  messages: [...request.messages, { role: "assistant", content: "{}" }, { role: "user", content: "Again." }],
} as const;

test.each(services)("chat requests to %s follow the spec", async (provider) => {
  // These two take one field of their own.
  const validate = provider === "openrouter" || provider === "deepseek" ? chat : chatAndNoMore;
  for (const structuredOutput of [undefined, "schema", "json", "text"] as const) {
    const { model, service } = await modelOn(() => "ok", { provider, structuredOutput, maxTokens: 9, seed: 1 });
    await model.complete(debate, call);
    expect(problems(validate, service.requests[0]?.body)).toEqual([]);
  }
});

test.each(["native", "text"] as const)("requests with %s tools follow the spec", async (tools) => {
  const { model, service } = await modelOn(() => "ok", { provider: "openai", tools });
  const toolCalls = [{ id: "a", name: "get_callers", arguments: '{"name":"f"}' }];
  const exchange = [
    { role: "assistant", content: "", toolCalls },
    { role: "tool", content: "main", toolCallId: "a" },
  ] as const;
  await model.complete({ ...request, messages: [...request.messages, ...exchange], tools: toolSpecs }, call);
  expect(problems(chatAndNoMore, service.requests[0]?.body)).toEqual([]);
  expect(service.requests[0]?.body.tools !== undefined).toBe(tools === "native");
});

test("the validator rejects wrong requests", () => {
  const valid = { model: "m", messages: request.messages };
  for (const wrong of [{ messages: [] }, { response_format: { type: "json_schema" } }, { maxTokens: 1 }]) {
    expect(problems(chatAndNoMore, { ...valid, ...wrong })).not.toEqual([]);
  }
});

test.each(["openai", "openai-compatible", "ollama"] as const)(
  "embedding requests to %s follow the spec",
  async (provider) => {
    const service = await serve(({ body }) => ({ body: { data: body.input?.map(() => ({ embedding: [1, 2] })) } }));
    const embedder = createEmbedder({ provider, name: "e", baseUrl: service.url, dimensions: 2 }, () => {});
    expect(await embedder.embed(Array(2049).fill("x"), "document")).toHaveLength(2049);
    const validate = ajv.compile(schema("CreateEmbeddingRequest"));
    expect(service.requests.flatMap(({ body }) => problems(validate, body))).toEqual([]);
  },
);

test("the test service answers as the spec says", async () => {
  const { url } = await serve(() => "ok");
  const answer = await fetch(`${url}/chat/completions`, {
    method: "POST",
    body: JSON.stringify({ model: "m", ...request }),
  });
  expect(problems(ajv.compile(schema("CreateChatCompletionResponse")), await answer.json())).toEqual([]);
});

test.each(["gpt-4o", "o3"])("the requests in a batch file for %s follow the spec", async (name) => {
  const { run } = await paidService(debater, { provider: "openai", name, seed: 1 });
  const { folder } = await run(functions(1), { batch: true });
  const lines = readFileSync(`${folder}/requests.jsonl`, "utf8").trim().split("\n");
  expect(lines).toHaveLength(3);
  for (const { body, ...envelope } of lines.map((line) => JSON.parse(line))) {
    expect(envelope).toEqual({ custom_id: expect.any(String), method: "POST", url: "/v1/chat/completions" });
    expect(problems(chatAndNoMore, body)).toEqual([]);
  }
});
