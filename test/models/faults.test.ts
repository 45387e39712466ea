import { getEventListeners } from "node:events";
import { describe, expect, test, vi } from "vitest";
import { CallError } from "../../core/errors.js";
import { createModel } from "../../src/models/models.js";
import { retryAfterOf } from "../../src/models/transport.js";
import type { ServiceAnswer } from "../support/service.js";
import { call, choice, error, failure, inTurn, modelOn, request, serve, settingsFor } from "./support.js";

const hostBusy = { body: { error: { code: 502, message: "host busy" } } };

const passing: Record<string, ServiceAnswer> = {
  "a 429 without Retry-After": error(429, "Rate limit reached", { code: "rate_limit_exceeded" }),
  "Gemini's limit per minute": {
    status: 429,
    body: [{ error: { code: 429, message: "You exceeded your current quota", status: "RESOURCE_EXHAUSTED" } }],
  },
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

test.each(Object.entries(passing))("%s is retried", async (name, answer) => {
  const { model, service } = await modelOn(inTurn(answer, "ok"), name === "a timeout" ? { timeoutSeconds: 1 } : {});
  const beforeSend = vi.fn();
  expect((await model.complete(request, { ...call, beforeSend })).text).toBe("ok");
  expect(service.requests).toHaveLength(2);
  expect(beforeSend).toHaveBeenCalledTimes(2);
});

const final: [string, ServiceAnswer, string, boolean, RegExp][] = [
  [
    "a spent quota",
    error(429, "Check your plan", { code: "insufficient_quota" }),
    "failed",
    true,
    /insufficient_quota.*credit/,
  ],
  ["no credit", error(402, "Payment required"), "failed", true, /credit/],
  ["a low balance", error(400, "Your credit balance is too low"), "failed", true, /credit/],
  ["a bad key", error(401, "Incorrect API key"), "failed", true, /apiKeyEnv/],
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
  [
    "OpenAI's overflow",
    error(400, "Too much", { code: "context_length_exceeded" }),
    "too-long",
    false,
    /contextTokens/,
  ],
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

test.each(final)("%s is not retried", async (_name, answer, reason, fatal, words) => {
  const { model, service } = await modelOn(() => answer, { maxTokens: 9 });
  const thrown = await failure(model.complete(request, call));
  expect(thrown).toMatchObject({ reason, fatal });
  expect(thrown.message).toMatch(words);
  expect(thrown.message).toContain(`openai-compatible:m at ${service.url}`);
  expect(thrown.message).not.toMatch(/\p{Cc}/u);
  expect(service.requests).toHaveLength(1);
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
    await Promise.all([first, createModel(settingsFor(service, { name: "other" }), () => {}).complete(request, call)]);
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

  test("beforeSend can forbid a retry", async () => {
    const { model, service } = await modelOn(() => hostBusy);
    const spent = new CallError("budget", "No calls are left.");
    const beforeSend = (): void => {
      if (service.requests.length === 2) throw spent;
    };
    expect(await failure(model.complete(request, { ...call, beforeSend }))).toBe(spent);
    expect(service.requests).toHaveLength(2);
  });
});
