import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { call, modelOn, request } from "./support.js";

// The test's own service stands in for a remote one.
vi.mock(import("../../src/models/address.js"), async (original) => ({
  ...(await original()),
  isLoopback: () => false,
}));

test("a remote service is reached through the proxy that the environment names", async () => {
  const { model, service } = await modelOn(() => "ok");
  const { host, port } = new URL(service.url);
  const tunnels: unknown[] = [];
  const proxy = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void proxy.close());
  proxy.on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(Number(port), "127.0.0.1")).pipe(socket);
  });
  await once(proxy, "listening");
  for (const name of ["http_proxy", "https_proxy"]) {
    vi.stubEnv(name, `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  }
  vi.stubEnv("no_proxy", "");
  expect((await model.complete(request, call)).text).toBe("ok");
  expect(tunnels).toEqual([host]);
});
