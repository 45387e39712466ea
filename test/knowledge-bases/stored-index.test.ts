import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { digest } from "../../core/json.js";
import type { Pair } from "../../knowledge-bases/entries.js";
import { createPairBase } from "../../knowledge-bases/pair-base.js";
import { indexPairs, precedentRanker } from "../../knowledge-bases/precedent-ranker.js";
import { LEAST_STORED_ENTRIES } from "../../knowledge-bases/search-base.js";
import { loadStarterPairs } from "../../knowledge-bases/starter.js";
import { folderWith } from "../support/files.js";
import { idsOf, pairsOf } from "./word-embedder.js";

const texts = Array.from({ length: LEAST_STORED_ENTRIES }, (_, i) => `free(entry${i}); größe${i % 7}[i / n];`);
const [pairs, reversed] = [pairsOf(texts), pairsOf(texts.toReversed())];
const QUERY = "free(entry5); größe3[i];";

async function search(indexFolder: string, entries: readonly Pair[]) {
  const warnings: string[] = [];
  const base = createPairBase("mine", async () => entries, {
    mode: "lexical",
    indexFolder,
    notify: ({ message }) => void warnings.push(message),
  });
  return { found: idsOf(await base.search(QUERY, { top: 20 })), warnings };
}

const inMemory = async (entries: readonly Pair[]) =>
  (await precedentRanker(entries)(QUERY, 20, () => true)).map((position) => `p${position}`);
const filesIn = (folder: string) => readdirSync(folder).map((name) => join(folder, name));

test("an index is stored privately, used again, and ranks as one in memory does", async () => {
  const folder = folderWith();
  const expected = { found: await inMemory(pairs), warnings: [] };
  expect(await search(folder, pairs)).toEqual(expected);
  const [path = ""] = filesIn(folder);
  const { ino, mode } = statSync(path);
  expect(mode & 0o777).toBe(0o600);
  expect(await search(folder, pairs)).toEqual(expected);
  expect(statSync(path).ino).toBe(ino);
});

test("changed entries get an index of their own, and a small base none", async () => {
  const folder = folderWith();
  const edited = pairs.map((pair, at) => (at === 150 ? { ...pair, fixed: QUERY } : pair));
  for (const entries of [pairs, reversed, edited, pairs.slice(1)])
    expect((await search(folder, entries)).found[0]).toBe(entries[Number((await inMemory(entries))[0]?.slice(1))]?.id);
  expect(filesIn(folder)).toHaveLength(3);
});

test.each<[string, (path: string, other: string) => void]>([
  ["cut short", (path) => writeFileSync(path, readFileSync(path).subarray(0, -12))],
  ["overwritten", (path) => writeFileSync(path, readFileSync(path).fill(7, 3000, 3100))],
  ["that of another base", (path, other) => copyFileSync(other, path)],
])("an index that is %s is built and stored again", async (_, damage) => {
  const [folder, elsewhere] = [folderWith(), folderWith()];
  await Promise.all([search(folder, pairs), search(elsewhere, reversed)]);
  const [[path = ""], [other = ""]] = [filesIn(folder), filesIn(elsewhere)];
  damage(path, other);
  const found = await inMemory(pairs);
  expect(await search(folder, pairs)).toEqual({ found, warnings: [expect.stringContaining(`${path} is damaged`)] });
  expect(await search(folder, pairs)).toEqual({ found, warnings: [] });
});

test("a change to how pairs are indexed raises the ranking's version, which retires stored indexes", async () => {
  const parts = Object.entries(indexPairs(await loadStarterPairs()));
  const index = digest(parts.map(([name, part]) => [name, { ...part, terms: [...part.terms] }]));
  const { ranking } = await createPairBase("starter", loadStarterPairs, { mode: "lexical" }).identity();
  expect({ ranking, index }).toEqual({ ranking: 2, index: "d97629486707bbd076eec830ca2b6095" });
});
