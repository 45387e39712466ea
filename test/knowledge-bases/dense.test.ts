import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import type { Notice } from "../../core/notices.js";
import { EXACT_SEARCH_LIMIT } from "../../knowledge-bases/dense.js";
import { createPairBase } from "../../knowledge-bases/pair-base.js";
import { folderWith } from "../support/files.js";
import { idsOf, pairsOf, wordEmbedder } from "./word-embedder.js";

const few = ["lock wait", "free node", "copy len"];
const many = Array.from({ length: EXACT_SEARCH_LIMIT + 1 }, (_, i) => `entry${i}`);

function open(indexFolder: string, texts = few, embedder = wordEmbedder()) {
  const notices: Notice[] = [];
  const notify = (notice: Notice): void => void notices.push(notice);
  const base = createPairBase("mine", async () => pairsOf(texts), { mode: "dense", embedder, indexFolder, notify });
  return {
    notices,
    embedded: embedder.seen.document,
    warnings: () => notices.filter(({ kind }) => kind === "warning").map(({ message }) => message),
    find: async (query: string, top = 1, exclude?: Set<string>) => idsOf(await base.search(query, { top, exclude })),
  };
}

function stored(folder: string, extension: string): string {
  return join(folder, readdirSync(folder).find((name) => extname(name) === extension) ?? "absent");
}

afterEach(() => void vi.doUnmock("hnswlib-node"));

test("an index is reused until the entries or the embedder change", async () => {
  const folder = folderWith();
  const runs = [
    open(folder),
    open(folder),
    open(folder, [...few, "new"]),
    open(folder, few, wordEmbedder("other")),
    open(folder, few, wordEmbedder("words", 500)),
  ];
  for (const run of runs) expect(await run.find("free")).toEqual(["p1"]);
  expect(runs.map(({ embedded }) => embedded.length)).toEqual([3, 0, 4, 3, 3]);
  expect(runs[0]?.notices.at(-1)).toEqual({ kind: "progress", message: "Embedding mine", done: 3, total: 3 });
  expect(runs[1]?.notices).toEqual([]);
});

test.each<[string, (bytes: Buffer) => Buffer]>([
  ["empty", () => Buffer.alloc(0)],
  ["cut short", (bytes) => bytes.subarray(0, -12)],
  ["overwritten", (bytes) => bytes.fill(1, bytes.length - 4)],
  ["of another format", (bytes) => bytes.fill("9", 14, 15)],
])("an index that is %s is built and stored again", async (_, damage) => {
  const folder = folderWith();
  await open(folder).find("free");
  const path = stored(folder, ".vectors");
  const sound = readFileSync(path);
  writeFileSync(path, damage(Buffer.from(sound)));
  const run = open(folder);
  expect(await run.find("free")).toEqual(["p1"]);
  expect(run.warnings()).toEqual([expect.stringContaining(`${path} is damaged`)]);
  expect(readFileSync(path)).toEqual(sound);
});

test("a folder that can't be written only warns", async () => {
  const run = open(join(folderWith({ file: "" }), "file", "indexes"));
  expect(await run.find("free")).toEqual(["p1"]);
  expect(run.warnings()).toEqual([expect.stringContaining("Can't store the index")]);
});

test("HNSW agrees with the exact search that serves without the addon: built, loaded and with exclusions", async () => {
  const exclude = new Set(many.map((_, i) => `p${i}`).filter((_, i) => i % 3 === 0));
  const answers = async (run: ReturnType<typeof open>): Promise<string[]> => {
    const found: string[] = [];
    for (let i = 0; i < 100; i++) {
      found.push(...(await run.find(`query${i}`, 5, i % 2 ? exclude : undefined)).map((id) => `${i} ${id}`));
    }
    return found;
  };
  const folder = folderWith();
  vi.doMock("hnswlib-node", () => Promise.reject(new Error("Could not locate the bindings file")));
  const plain = open(folder, many);
  const exact = new Set(await answers(plain));
  expect(exact.size).toBe(500);
  expect(plain.notices.at(-1)?.message).toMatch(/searched exactly/);
  expect(readdirSync(folder).map((name) => extname(name))).toEqual([".vectors"]);

  vi.doUnmock("hnswlib-node");
  const built = await answers(open(folder, many));
  expect(built.filter((hit) => exact.has(hit)).length).toBeGreaterThanOrEqual(495);
  const { ino } = statSync(stored(folder, ".hnsw"));
  expect(await answers(open(folder, many))).toEqual(built);
  expect(statSync(stored(folder, ".hnsw")).ino).toBe(ino);
}, 60_000);

test("a damaged graph is rebuilt from the stored vectors, and finds the last entries left", async () => {
  const folder = folderWith();
  await open(folder, many).find("entry7");
  const path = stored(folder, ".hnsw");
  writeFileSync(path, readFileSync(path).fill(255, 100, 400));
  const run = open(folder, many);
  expect(await run.find("entry1", 5, new Set(idsOf(pairsOf(many)).slice(2)))).toEqual(["p1", "p0"]);
  expect(run.warnings()).toEqual([expect.stringContaining(`${path} is damaged`)]);
  expect(run.embedded).toEqual([]);
}, 60_000);
