import { join } from "node:path";
import { digest } from "../core/json.js";
import type { Notify } from "../core/notices.js";
import { embedWhole } from "./embed-whole.js";
import { hnswSearch } from "./hnsw.js";
import { INDEX_FORMAT, IndexFile } from "./index-file.js";
import type { Embedder } from "./knowledge-base.js";
import { lazy } from "./lazy.js";
import type { Ranker } from "./ranking.js";
import { exactSearch, type VectorSearch, type Vectors } from "./vectors.js";

export interface DenseSettings {
  readonly embedder: Embedder;
  readonly indexFolder: string;
  readonly notify?: Notify;
}

/** Up to this many entries, comparing with all of them takes about a millisecond, and a graph gains nothing. */
export const EXACT_SEARCH_LIMIT = 2000;
const TEXTS_PER_CALL = 32;

/** All that decides which vector a text gets. */
export async function embeddingIdentity(embedder: Embedder): Promise<string> {
  return digest([INDEX_FORMAT, await embedder.identity(), embedder.maxCharacters]);
}

function vectorsFrom(bytes: Uint8Array, count: number): Vectors {
  // The copy aligns the bytes as floats need.
  const values = new Float32Array(new Uint8Array(bytes).buffer);
  return { count, dimensions: values.length / count, values };
}

/** Ranks `texts`, of which there is at least one, by cosine. They are embedded at the first search, unless stored. */
export function denseRanker(name: string, texts: readonly string[], settings: DenseSettings): Ranker {
  const { embedder, indexFolder, notify } = settings;
  // Outlives a failed attempt, so that the next one doesn't pay for the same texts.
  const rows: Float32Array[] = [];

  async function embedAll(file: IndexFile): Promise<Uint8Array> {
    const report = (): void =>
      notify?.({ kind: "progress", message: `Embedding ${name}`, done: rows.length, total: texts.length });
    report();
    while (rows.length < texts.length) {
      const batch = texts.slice(rows.length, rows.length + TEXTS_PER_CALL);
      rows.push(...(await embedWhole(embedder, batch, "document", rows[0]?.length)));
      report();
    }
    const bytes = Buffer.concat(rows.splice(0).map((row) => new Uint8Array(row.buffer)));
    await file.write(async () => bytes);
    return bytes;
  }

  const index = lazy(async (): Promise<{ dimensions: number; search: VectorSearch }> => {
    const stem = join(indexFolder, digest([await embeddingIdentity(embedder), texts]));
    const file = new IndexFile(`${stem}.vectors`, notify);
    const vectors = vectorsFrom((await file.read()) ?? (await embedAll(file)), texts.length);
    const { dimensions } = vectors;
    if (vectors.count <= EXACT_SEARCH_LIMIT) return { dimensions, search: exactSearch(vectors) };
    const search = await hnswSearch(vectors, new IndexFile(`${stem}.hnsw`, notify));
    if (!search) notify?.({ kind: "info", message: `hnswlib-node is not available, so ${name} is searched exactly.` });
    return { dimensions, search: search ?? exactSearch(vectors) };
  });

  return async (query, top, allowed) => {
    if (!/\S/.test(query)) return [];
    const { dimensions, search } = await index();
    const [vector] = (await embedWhole(embedder, [query], "query", dimensions)) as [Float32Array];
    return search(vector, top, allowed);
  };
}
