import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hnswSearch } from "../../knowledge-bases/hnsw.js";
import { IndexFile } from "../../knowledge-bases/index-file.js";
import type { Filter } from "../../knowledge-bases/ranking.js";
import { loadStarterPairs } from "../../knowledge-bases/starter.js";
import { exactSearch, type VectorSearch } from "../../knowledge-bases/vectors.js";
import { indexLeaks } from "../../src/eval/leak-guard.js";
import { createEmbeddedEmbedder } from "../../src/models/embedded/index.js";
import { folderWith } from "../support/files.js";

/** Well above the 200 candidates that a walk keeps, so that the graph has to choose. */
const LINES = 480;
const TOP = 5;

test("HNSW finds what exact search finds: built, loaded, and under the leak guard", async () => {
  // Single lines are cheap to embed. Those of one pair share a made-up CVE, so the guard hides near neighbours.
  const cveByLine = new Map<string, string>();
  for (const [index, { vulnerable, fixed }] of (await loadStarterPairs()).entries()) {
    for (const line of `${vulnerable}\n${fixed}`.split("\n").map((text) => text.trim())) {
      if (line.length >= 4 && line.length <= 100) cveByLine.set(line, `CVE-2000-${1000 + index}`);
    }
  }
  const entries = [...cveByLine].slice(0, LINES).map(([line, cve], position) => ({ id: `${position}`, line, cve }));
  expect(entries).toHaveLength(LINES);
  const lines = entries.map(({ line }) => line);
  const rows = await createEmbeddedEmbedder({}, () => {}).embed(lines, "document");
  const values = Float32Array.from(rows.flatMap((row) => [...row]));
  const vectors = { count: LINES, dimensions: values.length / LINES, values };

  const path = join(folderWith(), "lines.hnsw");
  const built = await hnswSearch(vectors, new IndexFile(path, undefined));
  const written = statSync(path).mtimeMs;
  const loaded = await hnswSearch(vectors, new IndexFile(path, undefined));
  expect(statSync(path).mtimeMs).toBe(written);

  const leaksOf = indexLeaks(entries);
  const guarded = entries.map(({ cve }): Filter => {
    const excluded = new Set(leaksOf({ truth: { cve }, fingerprints: [] }));
    return (position) => !excluded.has(`${position}`);
  });
  const open = entries.map((): Filter => () => true);
  const results = (search: VectorSearch | undefined, filters: readonly Filter[]): number[][] =>
    rows.map((row, query) => search?.(row, TOP, filters[query] as Filter) ?? []);
  for (const filters of [open, guarded]) {
    const exact = results(exactSearch(vectors), filters);
    for (const search of [built, loaded]) {
      const hits = results(search, filters).flatMap((found, query) =>
        found.filter((one) => exact[query]?.includes(one)),
      );
      expect(hits.length / (LINES * TOP)).toBeGreaterThanOrEqual(0.99);
    }
  }
  expect(results(loaded, guarded).filter((found, query) => found.includes(query))).toEqual([]);
});
