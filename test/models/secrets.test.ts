import { inspect } from "node:util";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { InputError } from "../../core/errors.js";
import { isLoopback, keyVariableOf } from "../../src/models/address.js";
import { createModel } from "../../src/models/models.js";
import { redactUrl, scrub, secretsOf } from "../../src/models/secrets.js";
import type { ModelSettings } from "../../src/models/settings.js";
import { call, error, failure, inTurn, modelOn, request, serve, settingsFor } from "./support.js";

const KEY = "sk-test/0123456789+abcdef";

afterEach(() => void vi.unstubAllEnvs());

test.each(["openai", "openai-compatible", "azure", "ollama"] as const)(
  "%s at a local address works, and gets no provider's key",
  async (provider) => {
    vi.stubEnv("OPENAI_API_KEY", KEY);
    vi.stubEnv("AZURE_OPENAI_API_KEY", KEY);
    const { model, service } = await modelOn(() => "ok", { provider });
    await model.prepare?.();
    expect((await model.complete(request, call)).text).toBe("ok");
    expect(JSON.stringify(service.requests)).not.toContain(KEY);
  },
);

test.each<[ModelSettings["provider"], string | undefined, string | undefined]>([
  ["openai", undefined, "OPENAI_API_KEY"],
  ["openai", "https://api.openai.com/v1/", "OPENAI_API_KEY"],
  ["openai", "http://api.openai.com/v1", undefined],
  ["openai", "https://api.openai.com.example/v1", undefined],
  ["openai-compatible", "https://api.openai.com/v1", undefined],
  ["deepseek", "https://api.openai.com/v1", undefined],
  ["azure", "https://mine.openai.azure.com", "AZURE_OPENAI_API_KEY"],
  ["azure", "https://mine.openai.azure.com.example", undefined],
])("%s at %s takes its key from %s", (provider, baseUrl, variable) => {
  expect(keyVariableOf({ provider, name: "m", baseUrl })).toBe(variable);
});

test("a key is read when it is needed, and a missing one is named", async () => {
  const { model, service } = await modelOn(() => "ok", { apiKeyEnv: "MY_KEY" });
  await expect(model.prepare?.()).rejects.toThrow(InputError);
  const thrown = await failure(model.complete(request, call));
  expect(thrown.fatal).toBe(true);
  expect(thrown.message).toContain("MY_KEY");
  vi.stubEnv("MY_KEY", "two\nlines");
  await expect(model.prepare?.()).rejects.toThrow(/characters that no key has/);
  vi.stubEnv("MY_KEY", `${KEY}\r\n`);
  await model.complete(request, call);
  expect(service.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`]);
});

test("an echoed key is in no reply, notice or error, even where the message is shortened", async () => {
  vi.stubEnv("MY_KEY", KEY);
  const escaped = JSON.stringify({ error: { message: `${"x".repeat(385)} ${KEY}` } }).replaceAll("/", "\\/");
  const answers = inTurn(error(500, encodeURIComponent(KEY)), `yours is ${KEY}`, { status: 401, body: escaped });
  const { model, notices } = await modelOn(answers, { apiKeyEnv: "MY_KEY" });
  expect((await model.complete(request, call)).text).toBe("yours is [redacted]");
  const thrown = await failure(model.complete(request, call));
  expect(thrown.message).toContain("MY_KEY");
  expect(inspect([thrown, notices, model], { depth: 9 })).not.toContain("sk-test");
});

test.each([
  (key: string) => key.replace(/./g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`),
  (key: string) => key.replace("/", "\\\\\\/").replace("+", "\\\\u002B"),
  (key: string) => key.replace("/", "&#x2F;"),
])("a key that is echoed with escapes is scrubbed (%#)", async (escaped) => {
  vi.stubEnv("MY_KEY", KEY);
  const { model } = await modelOn(() => ({ status: 401, body: `{"cut off: ${escaped(KEY)} is wrong` }), {
    apiKeyEnv: "MY_KEY",
  });
  expect((await failure(model.complete(request, call))).message).toContain("off: [redacted] is wrong");
});

test("headers reach their service and no message or trace, and OpenAI's variables reach no other service", async () => {
  for (const name of ["OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"]) vi.stubEnv(name, KEY);
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", `x-other: ${KEY}`);
  const { model, service } = await modelOn(({ headers }) => error(400, `no ${headers["x-workspace"]}`), {
    headers: { "X-Workspace": "wrkspc_01" },
  });
  const traced: unknown[] = [];
  const trace = (...given: unknown[]): number => traced.push(given);
  const callbacks = [{ handleChatModelStart: trace, handleLLMError: trace }];
  const thrown = await failure(model.complete(request, { ...call, config: { callbacks } }));
  await expect.poll(() => traced).toHaveLength(2);
  expect(service.requests[0]?.headers["x-workspace"]).toBe("wrkspc_01");
  expect(JSON.stringify(service.requests)).not.toContain(KEY);
  expect(inspect([thrown, traced], { depth: 9 })).not.toMatch(/wrkspc|sk-test/);
});

test("credentials in the address and in extraBody reach the service and nothing else", async () => {
  const secrets = ["p@ssword", "0a1b2c3d4e5f6a7b8c9d", "query-secret", "body-secret"];
  const service = await serve(({ path, headers, body }) =>
    error(400, `${path} ${headers.authorization} p@ssword ${JSON.stringify(body.auth)}`),
  );
  const baseUrl = service.url.replace("//", "//me:p%40ssword@").replace("/v1", `/${secrets[1]}/v1?key=${secrets[2]}`);
  const settings = settingsFor(service, { baseUrl, extraBody: { auth: { value: secrets[3] }, user: "somebody" } });
  const model = createModel(settings, () => {});
  const shown = inspect([await failure(model.complete(request, call)), model], { depth: 9 });
  expect(service.requests[0]?.headers.authorization).toBe(`Basic ${btoa("me:p@ssword")}`);
  expect(service.requests[0]?.path).toBe(`/${secrets[1]}/v1/chat/completions?key=${secrets[2]}`);
  const manifest = scrub(JSON.stringify(settings), secretsOf(settings));
  expect(manifest).toContain("somebody");
  for (const secret of [...secrets, "p%40ssword", btoa("me:p@ssword")]) expect(shown + manifest).not.toContain(secret);
});

test("redactUrl keeps what tells addresses apart, and changes nothing twice", () => {
  expect(redactUrl("https://a:b@host.example:8/v1?key=c&d#e")).toBe(
    "https://host.example:8/v1?key=[redacted]&[redacted]",
  );
  expect(redactUrl("https://host.example/deployments/gpt-4o-mini-2024-07-18")).toContain("gpt-4o-mini-2024-07-18");
  expect(redactUrl("me:secret@host")).toBe("[redacted]");
  const [one, two] = [1, 2].map((n) => redactUrl(`https://host.example/0a1b2c3d4e5f6a7b8c9${n}/v1?a=b`));
  expect(one).not.toBe(two);
  expect(redactUrl(one as string)).toBe(one);
});

test("a placeholder key leaves replies alone", async () => {
  vi.stubEnv("MY_KEY", "none");
  const { model } = await modelOn(() => "none found", { apiKeyEnv: "MY_KEY" });
  expect((await model.complete(request, call)).text).toBe("none found");
});

test("scrubbed text holds no secret", () => {
  fc.assert(
    fc.property(fc.string({ minLength: 11 }), fc.array(fc.string(), { minLength: 2 }), (secret, parts) => {
      expect(scrub(parts.join(secret), [secret])).not.toContain(secret);
    }),
  );
});

test("loopback requests pass by the proxy", async () => {
  const proxy = await serve(() => "from the proxy");
  for (const name of ["http_proxy", "HTTP_PROXY"]) vi.stubEnv(name, new URL(proxy.url).origin);
  for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  const { model } = await modelOn(() => "direct");
  expect((await model.complete(request, call)).text).toBe("direct");
  const hosts = ["localhost", "127.9.9.9", "[::1]", "127.0.0.1.example", "localhost.example"];
  expect(hosts.map((host) => isLoopback(new URL(`http://${host}`)))).toEqual([true, true, true, false, false]);
});
