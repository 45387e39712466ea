import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { InputError } from "../../../core/errors.js";
import type { Notice } from "../../../core/notices.js";
import {
  createEmbeddedEmbedder,
  createEmbeddedModel,
  resolveEmbeddedName,
} from "../../../src/models/embedded/index.js";
import { ensureWeights, parseName } from "../../../src/models/embedded/weights.js";
import { folderWith } from "../../support/files.js";
import { tinyLlama } from "./checkpoints.js";

vi.mock("p-retry", async (original) => {
  const { default: retry } = await original<typeof import("p-retry")>();
  return { default: (task: () => unknown, options: object) => retry(task, { ...options, minTimeout: 0 }) };
});

type Route = string | Buffer | ((response: ServerResponse) => void);

const WEIGHTS = "GGUF and then the weights";
const NAME = "hf:a/b/m.gguf";
const FILE = "/a/b/resolve/main/m.gguf";
const SMALLEST = "HuggingFaceTB/SmolLM2-360M-Instruct";

const servers: Server[] = [];
let routes: Record<string, Route>;
let requests: IncomingMessage[];
let notices: Notice[];
let models: string;
const notify = (notice: Notice): void => void notices.push(notice);

async function startHub(): Promise<string> {
  const server = createServer((request, response) => {
    requests.push(request);
    const route = routes[request.url ?? ""];
    if (typeof route === "function") route(response);
    else if (route) response.end(route);
    else response.writeHead(404).end();
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function serveSmallest(): void {
  for (const [file, content] of Object.entries(tinyLlama())) routes[`/${SMALLEST}/resolve/main/${file}`] = content;
}

function redirect(location: string, content: string): Route {
  const checksum = createHash("sha256").update(content).digest("hex");
  return (response) => response.writeHead(302, { location, "x-linked-etag": `"${checksum}"` }).end();
}

beforeEach(async () => {
  [routes, requests, notices, models] = [{}, [], [], folderWith()];
  vi.stubEnv("VULMOOT_MODELS", models);
  vi.stubEnv("HF_ENDPOINT", await startHub());
  vi.stubEnv("HF_TOKEN", "test-token");
  vi.stubEnv("no_proxy", "*");
});

afterEach(() => {
  for (const server of servers.splice(0)) server.close();
  vi.unstubAllEnvs();
});

test("making a model or an embedder costs nothing, and its limits are known", async () => {
  expect(createEmbeddedModel({}, notify)).toMatchObject({ contextTokens: 8192, maxTokens: 768, concurrency: 1 });
  expect(await createEmbeddedEmbedder({}, notify).identity()).toMatchObject({ name: expect.stringMatching(/MiniLM/) });
  expect(requests).toEqual([]);
});

test("a file is downloaded once, with progress", async () => {
  routes[FILE] = WEIGHTS;
  const [path] = await Promise.all([ensureWeights(NAME, notify), ensureWeights(NAME, notify)]);
  await ensureWeights(NAME, notify);
  expect(readFileSync(path, "utf8")).toBe(WEIGHTS);
  expect(requests).toHaveLength(1);
  expect(notices.at(-1)).toMatchObject({ kind: "progress", done: WEIGHTS.length, total: WEIGHTS.length });
});

test("two downloads that know nothing of each other leave one whole file", async () => {
  vi.resetModules();
  const other = await import("../../../src/models/embedded/weights.js");
  const waiting: ServerResponse[] = [];
  routes[FILE] = (response) => {
    response.write(WEIGHTS.slice(0, 9));
    if (waiting.push(response) === 2) for (const each of waiting) each.end(WEIGHTS.slice(9));
  };
  const [path] = await Promise.all([ensureWeights(NAME, notify), other.ensureWeights(NAME, notify)]);
  expect(readFileSync(path, "utf8")).toBe(WEIGHTS);
  expect(readdirSync(models)).toEqual(["a"]);
});

test("the token goes to the hub and not to where it redirects", async () => {
  routes = { [FILE]: redirect(`${await startHub()}/store`, WEIGHTS), "/store": WEIGHTS };
  await ensureWeights(NAME, notify);
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer test-token", undefined]);
});

test.each<[string, Route, RegExp]>([
  [
    "a dropped connection",
    (r) => r.writeHead(200, { "content-length": 99 }).write(WEIGHTS, () => r.destroy()),
    /failed/,
  ],
  ["a short body", (r) => r.writeHead(200, { "x-linked-size": 99 }).end(WEIGHTS), /got 25 of 99 bytes/],
  ["a wrong checksum", redirect("/store", "other content"), /checksum/],
  ["a web page", "<html>Sign in</html>", /not a GGUF file/],
  ["a gated model", (r) => r.writeHead(401).end(), /HF_TOKEN/],
  ["a redirect loop", redirect(FILE, WEIGHTS), /too many redirects/],
])("%s is reported and leaves nothing behind", async (_, route, message) => {
  routes = { [FILE]: route, "/store": WEIGHTS };
  await expect(ensureWeights(NAME, notify)).rejects.toThrow(message);
  expect(readdirSync(models)).toEqual([]);
});

test("an abandoned download is removed, and one under way is not", async () => {
  const folder = folderWith({ ".partial-old/weights": "x", ".partial-new/weights": "x" });
  utimesSync(join(folder, ".partial-old"), 0, 0);
  vi.stubEnv("VULMOOT_MODELS", folder);
  routes[FILE] = WEIGHTS;
  await ensureWeights(NAME, notify);
  expect(readdirSync(folder).sort()).toEqual([".partial-new", "a"]);
});

test("a quantization is found in the list of files, and needs no hub afterwards", async () => {
  const siblings = ["m-bf16.gguf", "m-f16.gguf", "m-q8_0-00001-of-00002.gguf"].map((rfilename) => ({ rfilename }));
  routes = { "/api/models/a/b": JSON.stringify({ siblings }), "/a/b/resolve/main/m-f16.gguf": WEIGHTS };
  await expect(ensureWeights("hf:a/b:Q2_K", notify)).rejects.toThrow(/no Q2_K file.*m-f16.gguf/);
  await expect(ensureWeights("hf:a/b:Q8_0", notify)).rejects.toThrow(/one part of several/);
  const path = await ensureWeights("hf:a/b:F16", notify);
  routes = {};
  expect(await ensureWeights("hf:a/b:f16", notify)).toBe(path);
});

test("the best default is taken when it can be downloaded", async () => {
  serveSmallest();
  routes["/Qwen/Qwen3-4B-GGUF/resolve/main/Qwen3-4B-Q4_K_M.gguf"] = WEIGHTS;
  expect(await resolveEmbeddedName(undefined, notify)).toBe("hf:Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf");
  expect(notices.filter(({ kind }) => kind === "warning")).toEqual([]);
});

test.each<[string, (response: ServerResponse) => void]>([
  ["a 503", (r) => r.writeHead(503).end()],
  ["a 429", (r) => r.writeHead(429).end()],
  ["a cut download", (r) => r.writeHead(200, { "content-length": 99 }).write(WEIGHTS, () => r.destroy())],
])("after %s the best default is tried again, and no smaller one is taken", async (_, fault) => {
  serveSmallest();
  routes["/Qwen/Qwen3-4B-GGUF/resolve/main/Qwen3-4B-Q4_K_M.gguf"] = (r) =>
    requests.length === 1 ? fault(r) : r.end(WEIGHTS);
  const name = await resolveEmbeddedName(undefined, notify);
  expect(name).toMatch(/Qwen3-4B/);
  expect(readFileSync(await ensureWeights(name, notify), "utf8")).toBe(WEIGHTS);
});

test("a missing file is asked for once", async () => {
  await expect(ensureWeights(NAME, notify)).rejects.toThrow(/404/);
  expect(requests).toHaveLength(1);
});

test("the default falls back, says so, and then works with the hub down", async () => {
  serveSmallest();
  expect(await resolveEmbeddedName(undefined, notify)).toBe(SMALLEST);
  expect(notices.at(-1)).toEqual({ kind: "warning", message: expect.stringMatching(/Qwen3-4B.*404.*SmolLM2-360M/) });
  expect(readdirSync(join(models, SMALLEST))).toEqual(["converted.gguf"]);
  routes = new Proxy({}, { get: () => (response: ServerResponse) => response.destroy() });
  expect(await resolveEmbeddedName(undefined, notify)).toBe(SMALLEST);
});

test("a named model never falls back", async () => {
  serveSmallest();
  await expect(createEmbeddedModel({ name: NAME }, notify).prepare?.()).rejects.toThrow(/m.gguf.*404/);
  await expect(resolveEmbeddedName(NAME, notify)).rejects.toThrow(InputError);
  expect(existsSync(join(models, SMALLEST))).toBe(false);
});

test("with nothing to download, the error says what to do", async () => {
  await expect(resolveEmbeddedName(undefined, notify)).rejects.toThrow(/No smaller model.*HF_ENDPOINT/);
});

test.each([
  ["missing.gguf", /does not exist/],
  ["empty.gguf", /not a GGUF file/],
  ["folder.gguf", /EISDIR/],
  ["damaged.gguf", /Can't load .*damaged.gguf/],
])("%s gets a one-line cause", async (file, message) => {
  const folder = folderWith({ "empty.gguf": "", "folder.gguf/x": "", "damaged.gguf": WEIGHTS });
  const error = await createEmbeddedModel({ name: join(folder, file) }, notify)
    .prepare?.()
    .catch((caught: unknown) => caught);
  expect(error).toBeInstanceOf(InputError);
  expect(String(error)).toMatch(message);
  expect(String(error)).not.toContain("\n");
});

test("no hub name leads out of the models folder", () => {
  const parts = fc.array(fc.constantFrom("a", "..", ".", "", "a\\..", "m.gguf"), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(parts, (path) => {
      fc.pre(path.some((part) => part !== "a" && part !== "m.gguf"));
      expect(() => parseName(`hf:a/${path.join("/")}/m.gguf`)).toThrow(InputError);
    }),
  );
});

test("without the runtime, the error says what to install and nothing is downloaded", async () => {
  vi.resetModules();
  vi.doMock("node-llama-cpp", () => Promise.reject(new Error("absent")));
  const embedded = await import("../../../src/models/embedded/index.js");
  await expect(embedded.resolveEmbeddedName(undefined, notify)).rejects.toThrow(/^.*npm install node-llama-cpp@.*$/);
  expect(requests).toEqual([]);
  vi.doUnmock("node-llama-cpp");
});
