import { afterEach, expect, test, vi } from "vitest";
import { call, failure, modelOn, request, serve } from "./support.js";

// The test's own service stands in for a remote one.
vi.mock(import("../../src/models/address.js"), async (original) => ({
  ...(await original()),
  isLoopback: () => false,
}));

afterEach(() => void vi.unstubAllEnvs());

function useProxy(address: string): void {
  vi.stubEnv("http_proxy", address);
  vi.stubEnv("no_proxy", "");
}

test.each(["http://", ""])("a proxy named with the scheme %j is handed a plain request, as by curl", async (scheme) => {
  const proxy = await serve(() => "from the proxy");
  useProxy(scheme + new URL(proxy.url).host);
  const { model, service } = await modelOn(() => "direct");
  expect((await model.complete(request, call)).text).toBe("from the proxy");
  expect(proxy.requests.map(({ path }) => path)).toEqual([`${service.url}/chat/completions`]);
});

test("a proxy that is down is named, without its password", async () => {
  const proxy = await serve(() => "");
  const { host } = new URL(proxy.url);
  useProxy(`me:hidden@${host}`);
  const { model } = await modelOn(() => "direct");
  await proxy.close();
  const { message } = await failure(model.complete(request, call));
  expect(message).toContain(`proxy http://${host}`);
  expect(message).not.toContain("hidden");
});
