import { getEventListeners } from "node:events";
import type { LLMResult } from "@langchain/core/outputs";
import { ChatOpenAI } from "@langchain/openai";
import { describe, expect, test, vi } from "vitest";
import type { CallError } from "../../core/errors.js";
import { retryAfterOf } from "../../src/models/complaint.js";
import { fromLangChainModel } from "../../src/models/langchain.js";
import { createModel } from "../../src/models/models.js";
import type { ServiceAnswer, ServiceHandler } from "../support/service.js";
import { call, choice, error, failure, inTurn, modelOn, request, retried, serve, settingsFor } from "./support.js";

const hostBusy = { body: { error: { code: 502, message: "host busy" } } };

const gemini = (quotaId: string, retryDelay: string): ServiceAnswer => ({
  status: 429,
  body: [
    {
      error: {
        code: 429,
        message: "You exceeded your current quota",
        status: "RESOURCE_EXHAUSTED",
        details: [{ violations: [{ quotaId }] }, { retryDelay }],
      },
    },
  ],
});

/** The same service through a configured model and through the user's own `ChatOpenAI`. */
const paths = {
  configured: (handler: ServiceHandler, timeoutSeconds?: number) => modelOn(handler, { maxTokens: 9, timeoutSeconds }),
  async ChatOpenAI(handler: ServiceHandler, timeoutSeconds?: number) {
    const service = await serve(handler);
    const fields = {
      model: "m",
      apiKey: "unused",
      temperature: 0,
      maxTokens: 9,
      timeout: timeoutSeconds && timeoutSeconds * 1000,
    };
    const model = fromLangChainModel(new ChatOpenAI({ ...fields, configuration: { baseURL: service.url } }));
    // Such a model has no setting for the wait before a retry, so the test shortens it.
    const hurry = (thrown: CallError): never => {
      const { retry } = thrown;
      throw Object.assign(
        thrown,
        retry && { retry: (failures: number) => (typeof retry(failures) === "number" ? 1 : retry(failures)) },
      );
    };
    return { model: retried({ ...model, complete: (...given) => model.complete(...given).catch(hurry) }), service };
  },
};

const passing: Record<string, ServiceAnswer> = {
  "a 429 without Retry-After": error(429, "Rate limit reached", { code: "rate_limit_exceeded" }),
  "Gemini's limit per minute": {
    status: 429,
    body: [{ error: { code: 429, message: "You exceeded your current quota", status: "RESOURCE_EXHAUSTED" } }],
  },
  "Gemini's quota per minute": gemini("GenerateRequestsPerMinutePerProjectPerModel", "0.01s"),
  "a 402 with Retry-After": { status: 402, headers: { "retry-after": "0" }, body: { error: { message: "In flight" } } },
  "a daily limit that is soon free": error(429, "Limit reached on tokens per day (TPD). Please try again in 12ms."),
  "llama-server's full cache": error(500, "Context size has been exceeded.", { type: "server_error" }),
  "the same in a 200": { body: { error: "Context size has been exceeded." } },
  "a 500": error(500, "oops"),
  "a 504 that says the request took too long": error(504, "The request took too long"),
  "a gateway's HTML": { status: 502, body: "<html><title>Bad Gateway</title></html>" },
  "a 529": error(529, "Overloaded"),
  "a reset": { reset: true },
  "a timeout": { hang: true },
  "an empty 200": { body: "" },
  "half a JSON body": { body: '{"choices":[{"mess' },
  "no choices": { body: { choices: [] } },
  "content of spaces": choice({ content: "  \n" }),
  "null content": choice({ content: null }),
  "an error in a 200": hostBusy,
  "an error string in a 200": { body: { error: "crashed" } },
  "an error in a choice": { body: { choices: [{ message: { content: "{" }, error: { code: 502, message: "x" } }] } },
  "a reply that was broken off": choice({ content: '{"verdict":"benign"' }, "error"),
};

const final: [string, ServiceAnswer, string, boolean, RegExp][] = [
  [
    "a spent quota",
    error(429, "Check your plan", { code: "insufficient_quota" }),
    "failed",
    true,
    /insufficient_quota.*credit/,
  ],
  ["Gemini's daily quota", gemini("GenerateRequestsPerDayPerProjectPerModel", "37s"), "failed", true, /quota/],
  ["OpenRouter's daily limit", error(429, "Rate limit exceeded: free-models-per-day"), "failed", true, /quota/],
  ["a firewall's page", { status: 403, body: "<html><title>Forbidden</title></html>" }, "failed", false, /firewall/],
  ["a firewall's JSON", error(403, "Request blocked by WAF"), "failed", false, /firewall/],
  ["a key without the right", error(403, "Permission denied"), "failed", true, /key/],
  ["a missing header", error(400, "anthropic-workspace-id is required"), "failed", true, /account/],
  ["a closed account", error(400, "This organization has been disabled."), "failed", true, /account/],
  ["a country", error(400, "User location is not supported for the API use."), "failed", true, /account/],
  ["a huge reply", choice({ content: "x".repeat(33 * 2 ** 20) }), "failed", false, /limit of 32 MB/],
  ["a huge error", { status: 502, body: "x".repeat(33 * 2 ** 20) }, "failed", false, /limit of 32 MB/],
  ["no credit", error(402, "Payment required"), "failed", true, /credit/],
  ["a low balance", error(400, "Your credit balance is too low"), "failed", true, /credit/],
  ["a bad key", error(401, "Incorrect API key"), "failed", true, /key/],
  ["a bad key as a 400", { status: 400, body: [{ error: { message: "API key not valid." } }] }, "failed", true, /key/],
  ["a bad key in a 200", { body: { error: { code: 401, message: "no" } } }, "failed", true, /HTTP 401/],
  ["an unknown model", error(404, "model 'm' not found"), "failed", true, /model's name/],
  ["an unknown model as a 400", error(400, "m is not a valid model ID"), "failed", true, /model's name/],
  ["a wrong path in a 200", { body: { error: "Unexpected endpoint or method." } }, "failed", true, /baseUrl/],
  [
    "too high a cap",
    error(400, "max_tokens is too large: 9", { param: "max_tokens" }),
    "failed",
    true,
    /Lower maxTokens/,
  ],
  ["a cyber policy", error(400, "Not allowed", { code: "cyber_policy" }), "refused", false, /cyber_policy/],
  ["a filtered prompt", error(400, "Filtered", { code: "content_filter" }), "refused", false, /content_filter/],
  ["moderation as a 403", error(403, "Your input was flagged"), "refused", false, /flagged/],
  ["a filtered reply", choice({ content: "{" }, "content_filter"), "refused", false, /withheld/],
  ["a refusal", choice({ content: null, refusal: "I can't\nhelp." }), "refused", false, /I can't help\.$/],
  ["OpenAI's overflow", error(400, "Too much", { code: "context_length_exceeded" }), "too-long", false, /window/],
  [
    "vLLM's overflow",
    {
      status: 400,
      body: { object: "error", message: "max_tokens is too large. This model's maximum context length is 8" },
    },
    "too-long",
    false,
    /is 8/,
  ],
  [
    "llama-server's overflow as a 500",
    error(500, "no", { type: "exceed_context_size_error" }),
    "too-long",
    false,
    /window/,
  ],
  [
    "an overflow in a 200",
    { body: { error: "Trying to keep 9 tokens when context overflows" } },
    "too-long",
    false,
    /window/,
  ],
  ["Claude's overflow", error(400, "prompt is too long: 9 tokens > 8 maximum"), "too-long", false, /window/],
  ["a request above the limit per minute", error(429, "Request too large for m on TPM"), "too-long", false, /TPM/],
  ["any other 400", error(400, "\u001b[2Jroles must\nalternate"), "failed", false, /\[2Jroles must alternate/],
  ["a wait of a day", { status: 429, headers: { "retry-after": "86400" }, body: {} }, "failed", true, /1440 minutes/],
];

const mended: [string, ServiceAnswer, (sent: Record<string, unknown>) => boolean][] = [
  ...[
    "System role not supported",
    "Developer instruction is not enabled for models/gemma",
    "Unsupported value: 'messages[0].role' does not support 'system' with this model.",
  ].map((message): (typeof mended)[number] => [
    message,
    error(400, message),
    (sent) => !JSON.stringify(sent).includes('"system"'),
  ]),
  [
    "a temperature",
    { status: 422, body: { detail: [{ loc: ["body", "temperature"], msg: "Extra inputs" }] } },
    (sent) => !("temperature" in sent),
  ],
  [
    "the cap's name",
    error(400, "Unsupported parameter", { param: "max_tokens" }),
    (sent) => sent.max_completion_tokens === 9,
  ],
];

describe.each(Object.entries(paths))("a model that is %s", (_path, on) => {
  test.each(Object.entries(passing))("retries %s", async (name, answer) => {
    const { model, service } = await on(inTurn(answer, "ok"), name === "a timeout" ? 1 : undefined);
    expect((await model.complete(request, call)).text).toBe("ok");
    expect(service.requests).toHaveLength(2);
  });

  test.each(final)("doesn't retry %s", async (_name, answer, reason, fatal, words) => {
    const { model, service } = await on(() => answer);
    const thrown = await failure(model.complete(request, call));
    expect(thrown).toMatchObject({ reason, fatal });
    expect(thrown.message).toMatch(words);
    expect(thrown.message).toContain(`:m at ${service.url}`);
    expect(thrown.message).not.toMatch(/\p{Cc}/u);
    expect(service.requests).toHaveLength(1);
  });

  test.each(mended)("mends the request after %s", async (_name, rejection, accepts) => {
    const { model, service } = await on(({ body }) => (accepts(body) ? "ok" : rejection));
    expect(await model.complete(request, call)).toMatchObject({ text: "ok", notes: [expect.any(String)] });
    expect(service.requests).toHaveLength(2);
    for (const { content } of request.messages) expect(JSON.stringify(service.requests[1]?.body)).toContain(content);
  });

  test.each([
    choice({ content: "", reasoning_content: '{"verdict":"benign"}' }),
    choice({ content: null, reasoning: '```json\n{"verdict":"benign"}\n```' }),
    choice({ content: '{"verdict":"benign"}' }, "error"),
  ])("keeps the whole answer in %j", async (answer) => {
    const { model } = await on(() => answer);
    expect((await model.complete(request, call)).text).toContain('{"verdict":"benign"}');
  });

  test.each([
    choice({ content: "", reasoning_content: 'Maybe {"verdict":"benign"}, but wait' }),
    choice({ content: "", reasoning_content: '{"verdict":"benign"}' }, "length"),
  ])("takes no answer from the thoughts in %j", async (answer) => {
    const { model } = await on(() => answer);
    expect((await model.complete(request, call)).text).toBe("");
  });

  test("tells what a refusal was billed, and sends the limit of the call", async () => {
    const usage = { prompt_tokens: 10, completion_tokens: 2 };
    const { model, service } = await on(() => choice({ refusal: "No." }, "stop", { usage }));
    const thrown = await failure(model.complete(request, { ...call, maxTokens: 5 }));
    expect(thrown.usage).toEqual({ input: 10, cachedInput: 0, output: 2 });
    expect(service.requests[0]?.body.max_tokens).toBe(5);
  });

  test("shows each call to the callbacks of the node, and names the model that answered", async () => {
    const { model } = await on(() => "ok");
    const texts: unknown[] = [];
    const callbacks = [
      { awaitHandlers: true, handleLLMEnd: (output: LLMResult) => texts.push(output.generations[0]?.[0]?.text) },
    ];
    expect(await model.complete(request, { ...call, config: { callbacks } })).toMatchObject({ model: "m" });
    await expect.poll(() => texts).toEqual(["ok"]);
  });
});

test.each(["retryDelay", "message"])("the delay in an error's %s is waited for", async (where) => {
  const answer = where === "message" ? error(429, "Please retry in 0.2s.") : gemini("RequestsPerMinute", "0.2s");
  const times: number[] = [];
  const { model } = await modelOn(() => (times.push(performance.now()) === 1 ? answer : "ok"));
  await model.complete(request, call);
  expect((times[1] ?? 0) - (times[0] ?? 0)).toBeGreaterThanOrEqual(200);
});

test("a lasting fault ends in the service's own words, and is announced once", async () => {
  const { model, service, notices } = await modelOn(() => hostBusy, { retries: 3 });
  const thrown = await failure(model.complete(request, call));
  expect(thrown).toMatchObject({ reason: "failed", fatal: false });
  expect(thrown.message).toMatch(/after 4 tries: HTTP 502: host busy/);
  expect(service.requests).toHaveLength(4);
  expect(notices).toHaveLength(1);
});

test("a redirect is not followed", async () => {
  const other = await serve(() => "ok");
  const { model } = await modelOn(() => ({
    status: 307,
    headers: { location: `${other.url}/chat/completions` },
    body: "",
  }));
  expect((await failure(model.complete(request, call))).message).toContain("Redirects");
  expect(other.requests).toEqual([]);
});

test("https to a plain server is final", async () => {
  const service = await serve(() => "ok");
  const model = createModel(settingsFor(service, { baseUrl: service.url.replace("http:", "https:") }), () => {});
  const thrown = await failure(model.complete(request, call));
  expect(thrown.fatal).toBe(true);
  expect(thrown.message).toContain("no secure connection");
});

describe("a server that refuses connections", () => {
  test("gets three tries if it never answered", async () => {
    const { model, service } = await modelOn(() => "ok", { retryDelayMs: 60_000 });
    await service.close();
    const thrown = await failure(model.complete(request, call));
    expect(thrown.fatal).toBe(true);
    expect(thrown.message).toMatch(/after 3 tries: can't connect \(ECONNREFUSED\)\. Start the server/);
  });

  test("gets every retry if it did, as it may be restarting", async () => {
    const { model, service } = await modelOn(() => "ok");
    await model.complete(request, call);
    await service.close();
    const thrown = await failure(model.complete(request, call));
    expect(thrown.fatal).toBe(true);
    expect(thrown.message).toContain("after 11 tries");
  });
});

describe("waiting", () => {
  test("Retry-After holds back every model of the endpoint", async () => {
    const times: number[] = [];
    const { model, service, notices } = await modelOn(() =>
      times.push(performance.now()) === 1 ? { status: 429, headers: { "retry-after-ms": "300" }, body: {} } : "ok",
    );
    const first = model.complete(request, call);
    await vi.waitUntil(() => notices.length > 0, { interval: 2, timeout: 30_000 });
    await Promise.all([
      first,
      retried(createModel(settingsFor(service, { name: "other" }), () => {})).complete(request, call),
    ]);
    const [limited = 0, ...later] = times;
    expect(later).toHaveLength(2);
    expect(Math.min(...later) - limited).toBeGreaterThanOrEqual(300);
  });

  test("Retry-After is read as milliseconds, seconds or a date", () => {
    expect(retryAfterOf({ "retry-after-ms": "20", "retry-after": "1" })).toBe(20);
    expect(retryAfterOf({ "retry-after": ["1.5", "9"] })).toBe(1500);
    expect(retryAfterOf({ "retry-after": new Date(Date.now() + 600_000).toUTCString() })).toBeGreaterThan(500_000);
    expect(retryAfterOf({ "retry-after": "-1" })).toBeUndefined();
  });

  test("requestsPerMinute spaces requests, retries included", async () => {
    const { model, service } = await modelOn(inTurn(hostBusy, "ok"), { requestsPerMinute: 1200 });
    const start = performance.now();
    await Promise.all([1, 2, 3].map(() => model.complete(request, call)));
    expect(service.requests).toHaveLength(4);
    expect(performance.now() - start).toBeGreaterThanOrEqual(150);
  });

  test.each<[string, ServiceAnswer]>([
    ["a request", { hang: true }],
    ["a backoff", hostBusy],
    ["a pause", { status: 429, headers: { "retry-after": "600" }, body: {} }],
  ])("the signal ends %s", async (name, answer) => {
    const { model, service, notices } = await modelOn(() => answer, { retryDelayMs: name === "a pause" ? 1 : 600_000 });
    const controller = new AbortController();
    const outcome = failure(model.complete(request, { ...call, signal: controller.signal }));
    await vi.waitUntil(() => (name === "a request" ? service.requests : notices).length > 0, 30_000);
    controller.abort();
    expect((await outcome).reason).toBe("interrupted");
    expect(service.requests).toHaveLength(1);
    expect(getEventListeners(controller.signal, "abort")).toEqual([]);
  });
});
