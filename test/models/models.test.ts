import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toolSpecs } from "../../agents/tools.js";
import type { ChatRequest } from "../../core/chat.js";
import { CallError } from "../../core/errors.js";
import { chatBody, readChatResponse } from "../../src/models/chat-format.js";
import { createModel, listModels } from "../../src/models/models.js";
import { embeddingSettingsSchema, modelSettingsSchema } from "../../src/models/settings.js";
import type { ServiceAnswer, ServiceRequest } from "../support/service.js";
import { call, choice, error, failure, modelOn, request, serve, settingsFor } from "./support.js";

const formatOf = ({ body }: ServiceRequest): unknown => (body.response_format as { type: string } | undefined)?.type;

test.each([
  [{ provider: "openai" }, "name"],
  [{ provider: "azure", name: "m" }, "baseUrl"],
  [{ provider: "ollama", name: "m", baseUrl: "localhost:11434" }, "baseUrl"],
  [{ provider: "openai", name: "m", apiKeyEnv: "sk-abc" }, "apiKeyEnv"],
  [{ provider: "openai", name: "m", extraBody: { stream: true } }, "extraBody.stream"],
  [{ provider: "openai", name: "m", temprature: 1 }, ""],
])("settings %j are rejected at %j", (settings, path) => {
  expect(modelSettingsSchema.safeParse(settings).error?.issues.map((issue) => issue.path.join("."))).toEqual([path]);
});

test("settings need no more than the provider does", () => {
  expect(modelSettingsSchema.parse({ provider: "embedded" })).toEqual({ provider: "embedded" });
  expect(embeddingSettingsSchema.parse({ provider: "jina" })).toEqual({ provider: "jina" });
  expect(embeddingSettingsSchema.safeParse({ provider: "openai-compatible" }).error?.issues).toHaveLength(2);
});

describe("the request", () => {
  test("follows each provider's ways", () => {
    const base = { name: "m", maxTokens: 9 };
    expect(chatBody({ ...base, provider: "openai", seed: 0 }, request)).toEqual({
      model: "m",
      messages: request.messages,
      temperature: 0,
      seed: 0,
      max_completion_tokens: 9,
      response_format: { type: "json_schema", json_schema: { ...request.format, strict: true } },
    });
    expect(chatBody({ ...base, provider: "ollama" }, request)).toHaveProperty("max_tokens", 9);
    expect(chatBody({ ...base, provider: "openrouter" }, request)).toHaveProperty("plugins.0.enabled", false);
    expect(chatBody({ ...base, provider: "deepseek" }, request)).toMatchObject({
      response_format: { type: "json_object" },
      thinking: { type: "disabled" },
    });
    expect(chatBody({ provider: "openai", name: "o3-mini" }, request)).not.toHaveProperty("temperature");
  });

  test("has no JSON mode unless the prompt asks for JSON", () => {
    const silent = { ...request, messages: request.messages.slice(1) };
    expect(chatBody({ provider: "deepseek", name: "m" }, silent)).not.toHaveProperty("response_format");
  });

  test("takes fields from extraBody, where null removes one", () => {
    const body = chatBody({ provider: "ollama", name: "m", extraBody: { top_k: 1, temperature: null } }, request);
    expect(Object.keys(body)).toEqual(["model", "messages", "response_format", "top_k"]);
  });

  test.each([
    ["/v1/", "/v1/chat/completions"],
    ["/v1/chat/completions", "/v1/chat/completions"],
    ["", "/v1/chat/completions"],
    ["/x?api-version=1", "/x/chat/completions?api-version=1"],
  ])("to a baseUrl ending in %j goes to %s", async (ending, path) => {
    const service = await serve(() => "ok");
    const settings = settingsFor(service, { provider: "ollama", baseUrl: service.url.replace("/v1", ending) });
    await createModel(settings, () => {}).complete(request, call);
    expect(service.requests[0]?.path).toBe(path);
  });
});

describe("the reply", () => {
  test.each([
    { content: "yes", reasoning_content: "hm" },
    { content: "yes", reasoning: "hm" },
    {
      content: [
        { type: "thinking", thinking: [{ type: "text", text: "hm" }] },
        { type: "text", text: "yes" },
      ],
    },
  ])("keeps reasoning apart in %j", (message) => {
    expect(readChatResponse(200, choice(message).body)).toEqual({ text: "yes", reasoning: "hm" });
  });

  test("is marked when the cap ended it, even with no text", () => {
    expect(readChatResponse(200, choice({ content: null }, "length").body)).toEqual({ text: "", cutOff: true });
  });

  test.each([
    { prompt_tokens: 10, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 4 } },
    { prompt_tokens: 10, completion_tokens: 5, prompt_cache_hit_tokens: 4 },
    { prompt_tokens: 10, completion_tokens: 1, total_tokens: 15, prompt_cache_hit_tokens: 4 },
  ])("has the usage in %j", (usage) => {
    const reply = readChatResponse(200, choice({ content: "x" }, "stop", { usage }).body);
    expect(reply.usage).toEqual({ input: 10, cachedInput: 4, output: 5 });
  });

  test("is text or a one-line CallError, whatever the service sends", () => {
    const junk = fc.jsonValue({ maxDepth: 2 });
    const message = fc.record({ content: junk, refusal: junk, reasoning: junk }, { requiredKeys: [] });
    const bodies = fc.oneof(
      junk,
      fc.record({ error: fc.oneof(junk, fc.record({ message: junk, code: junk, detail: junk, metadata: junk })) }),
      fc.record({ choices: fc.array(fc.record({ message, finish_reason: junk })), usage: junk }),
    );
    const holds = (status: number, body: unknown): boolean => {
      try {
        return typeof readChatResponse(status, body).text === "string" && status === 200;
      } catch (thrown) {
        return thrown instanceof CallError && !/\p{Cc}/u.test(thrown.message);
      }
    };
    fc.assert(fc.property(fc.constantFrom(200, 200, 302, 400, 429, 500), bodies, holds), { numRuns: 500 });
  });
});

describe("what a model rejects", () => {
  test.each<[string, ServiceAnswer]>([
    ["temperature", error(400, "Unsupported value", { param: "temperature" })],
    ["temperature", error(400, "`temperature` is deprecated for this model.")],
    ["temperature", error(400, "Provider returned error", { metadata: { raw: "temperature is not supported" } })],
    ["seed", { status: 400, body: [{ error: { message: 'Unknown name "seed": Cannot find field.' } }] }],
    ["seed", { status: 422, body: { detail: [{ loc: ["body", "seed"], msg: "Extra inputs", input: "temperature" }] } }],
  ])("%s is dropped once, remembered and recorded", async (field, rejection) => {
    const { model, service, notices } = await modelOn(({ body }) => (field in body ? rejection : "ok"), {
      seed: 1,
      retries: 0,
    });
    const together = await Promise.all([1, 2, 3].map(() => model.complete(request, call)));
    const before = service.requests.length;
    const later = await model.complete(request, call);
    expect(service.requests).toHaveLength(before + 1);
    for (const reply of [...together, later]) expect(reply.notes).toEqual([expect.stringContaining(field)]);
    expect(notices).toHaveLength(1);
  });

  test("the output cap goes under its other name", async () => {
    const rejection = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    const { model, service } = await modelOn(({ body }) => (body.max_tokens ? rejection : "ok"), { maxTokens: 9 });
    await model.complete(request, call);
    expect(service.requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 9]);
  });

  test.each([
    ["json_object", ["json_schema", "json_object", "json_object"]],
    [undefined, ["json_schema", "json_object", undefined, undefined]],
  ])("the format steps down to %s", async (accepted, sent) => {
    const { model, service } = await modelOn((got) =>
      formatOf(got) === accepted ? "ok" : error(400, "This response_format type is unavailable now"),
    );
    await model.complete(request, call);
    expect((await model.complete(request, call)).notes).toHaveLength(1);
    expect(service.requests.map(formatOf)).toEqual(sent);
  });

  test("blank replies in JSON mode lead to plain text", async () => {
    const { model, service } = await modelOn((got) => (formatOf(got) ? "   " : "ok"), { provider: "deepseek" });
    expect((await model.complete(request, call)).notes).toEqual([expect.stringContaining("plain text")]);
    expect(service.requests.map(formatOf)).toEqual(["json_object", "json_object", undefined]);
  });

  test("a complaint that outlasts the change ends the call", async () => {
    const { model, service } = await modelOn(() => error(400, "Unsupported: temperature, provider"), {
      extraBody: { provider: { zdr: true } },
    });
    expect((await failure(model.complete(request, call))).reason).toBe("failed");
    expect(service.requests.map(({ body }) => body.provider)).toEqual([{ zdr: true }, { zdr: true }]);
  });
});

describe("a cap that leaves the prompt no room", () => {
  const tooLarge = (tokens: number): string =>
    `max_tokens is too large: 4096. This model's maximum context length is 4096 tokens and your request has ${tokens} input tokens`;

  test.each([
    [tooLarge(150), 3946],
    [
      "This model's maximum context length is 4096 tokens. However, you requested 4246 tokens (150 in the messages, 4096 in the completion).",
      3946,
    ],
    ["This model's maximum context length is 4096 tokens. Your prompt contains at least 1 input tokens", 2048],
  ])("is lowered after: %s", async (message, cap) => {
    const { model, service } = await modelOn(({ body }) => (body.max_tokens === 4096 ? error(400, message) : "ok"), {
      maxTokens: 4096,
    });
    expect((await model.complete(request, call)).notes).toEqual([expect.stringContaining("maxTokens")]);
    expect(service.requests.map(({ body }) => body.max_tokens)).toEqual([4096, cap]);
  });

  test("stays if the prompt all but fills the window", async () => {
    const { model } = await modelOn(() => error(400, tooLarge(4000)), { maxTokens: 4096 });
    expect((await failure(model.complete(request, call))).reason).toBe("too-long");
  });
});

test("the limit of a call is neither lifted by extraBody nor dropped", async () => {
  const { model, service } = await modelOn(
    ({ body }) => error(400, `Unsupported: ${Object.keys(body).find((key) => /max_/.test(key))}`),
    { extraBody: { max_tokens: 99 } },
  );
  await failure(model.complete(request, { ...call, maxTokens: 5 }));
  expect(service.requests.map(({ body }) => body.max_tokens ?? body.max_completion_tokens)).toEqual([5, 5]);
});

test.each([
  [{ provider: "deepseek", extraBody: { thinking: { type: "enabled" } } }, 2],
  [{}, 3],
] as const)("beside tools, %j gives reasoning back on every assistant turn", async (settings, requests) => {
  const { model, service } = await modelOn(
    ({ body }) =>
      body.messages.some((message) => message.role === "assistant" && !("reasoning_content" in message))
        ? error(400, "The reasoning_content in the thinking mode must be passed back to the API.")
        : choice({ content: "ok", reasoning_content: "hm" }),
    settings,
  );
  await model.complete({ ...request, tools: toolSpecs }, call);
  const messages = [
    ...request.messages,
    { role: "assistant", content: "ok" },
    { role: "user", content: "Sure?" },
  ] as const;
  await model.complete({ messages, tools: toolSpecs }, call);
  expect(service.requests).toHaveLength(requests);
  expect(service.requests.at(-1)?.body.messages[2]).toHaveProperty("reasoning_content", "hm");
});

test("what a local server serves changes with its model, and not with the time", async () => {
  const served = async (entry: object): Promise<unknown> =>
    (await modelOn(() => "", {}, { pages: { "/v1/models": { data: [entry] } } })).model.served?.();
  const entries = [
    { id: "a.gguf", created: 1 },
    { id: "a.gguf", created: 2 },
    { id: "b.gguf" },
    { id: "m", root: "c" },
    { id: "m" },
  ];
  const [one, later, ...others] = await Promise.all(entries.map(served));
  expect(later).toBe(one);
  expect(new Set([one, ...others]).size).toBe(4);
  expect(others.at(-1)).toBeUndefined();
});

describe("Ollama's silent truncation", () => {
  const lines = (count: number, line = "  total += item[i];\n"): ChatRequest => ({
    messages: [{ role: "user", content: line.repeat(count) }],
  });
  const having = (read: number, more = {}): ServiceAnswer =>
    choice({ content: "ok" }, "stop", { usage: { prompt_tokens: read, completion_tokens: 1 }, ...more });
  const loaded = { pages: { "/api/ps": { models: [{ name: "m:latest", context_length: 4096 }] } } };

  test.each([
    ["from the count alone", 2050, {}],
    ["from a full window", 4096, loaded],
  ])("is noticed %s", async (_name, read, options) => {
    const { model } = await modelOn(() => having(read), { provider: "ollama" }, options);
    const thrown = await failure(model.complete(lines(700), call));
    expect(thrown).toMatchObject({ reason: "too-long", fatal: false });
    expect(thrown.message).toContain("OLLAMA_CONTEXT_LENGTH=8192");
  });

  test("is noticed when the reply reaches the end of the window", async () => {
    const usage = { prompt_tokens: 3000, completion_tokens: 1200 };
    const { model } = await modelOn(() => having(0, { usage }), { provider: "ollama" }, loaded);
    expect(await failure(model.complete(lines(400), call))).toMatchObject({
      reason: "too-long",
      usage: { output: 1200 },
    });
  });

  test.each([
    [3300, "too-long"],
    [3950, "ok"],
  ])("in a later round, a count of %i is %s", async (read, outcome) => {
    const { model } = await modelOn(
      ({ body }) => having(body.messages.length > 1 ? read : 800),
      { provider: "ollama" },
      loaded,
    );
    const opening = lines(100).messages;
    await model.complete({ messages: opening }, call);
    const later = model.complete(
      { messages: [...opening, { role: "assistant", content: "ok" }, ...lines(400).messages] },
      call,
    );
    expect(
      await later.then(
        ({ text }) => text,
        ({ reason }) => reason,
      ),
    ).toBe(outcome);
  });

  test("is noticed under another provider's name", async () => {
    const { model } = await modelOn(() => having(2050, { system_fingerprint: "fp_ollama" }));
    expect((await failure(model.complete(lines(700), call))).reason).toBe("too-long");
  });

  test("is not mistaken for deeply indented code, which takes few tokens", async () => {
    const { model } = await modelOn(() => having(3000), { provider: "ollama" }, loaded);
    expect((await model.complete(lines(600, `${" ".repeat(60)}i++;\n`), call)).text).toBe("ok");
  });
});

test("identity has what shapes a reply, and no address, limit or price", () => {
  const identity = (more: object): unknown =>
    createModel({ provider: "ollama", name: "m", ...more }, () => {}).identity;
  expect(identity({ baseUrl: "http://127.0.0.1:1", retries: 1, concurrency: 2, temperature: 0 })).toEqual(identity({}));
  for (const more of [{ seed: 1 }, { temperature: 1 }, { maxTokens: 1 }, { extraBody: { top_k: 1 } }]) {
    expect(identity(more)).not.toEqual(identity({}));
  }
});

test("listModels gives names, or nothing if the service has no list, and fails if it is down", async () => {
  const listing = await serve(() => "", { models: ["a", "b"] });
  expect(await listModels(settingsFor(listing))).toEqual(["a", "b"]);
  expect(await listModels(settingsFor(await serve(() => "")))).toBeUndefined();
  const closed = await serve(() => "");
  await closed.close();
  expect((await failure(listModels(settingsFor(closed)))).fatal).toBe(true);
});
