// How much of exact search's top 5 the HNSW graph finds.
import { statSync } from "node:fs";
import { hnswSearch } from "../../dist/knowledge-bases/hnsw.js";
import { IndexFile } from "../../dist/knowledge-bases/index-file.js";
import { exactSearch } from "../../dist/knowledge-bases/vectors.js";

const TOP = 5;

/** Each row is a query too. `guards` holds the leak guard's filter for each, and `path` is free for the graph. */
export async function hnswRecall(rows, guards, path) {
  const values = Float32Array.from(rows.flatMap((row) => [...row]));
  const vectors = { count: rows.length, dimensions: rows[0].length, values };
  const built = await hnswSearch(vectors, new IndexFile(path));
  if (!built) throw new Error("hnswlib-node is not available.");
  const written = statSync(path).mtimeMs;
  const loaded = await hnswSearch(vectors, new IndexFile(path));
  if (statSync(path).mtimeMs !== written) throw new Error("The graph was built again, not loaded.");

  const exact = exactSearch(vectors);
  const othersOnly = rows.map((_, query) => (position) => position !== query);
  return Object.entries({ off: othersOnly, on: guards }).map(([leakGuard, filters]) => {
    const wanted = rows.map((row, query) => exact(row, TOP, filters[query]));
    const recall = (search) => {
      const hits = rows.flatMap((row, query) =>
        search(row, TOP, filters[query]).filter((position) => wanted[query].includes(position)),
      );
      return (hits.length / wanted.flat().length).toFixed(4);
    };
    return { leakGuard, built: recall(built), loaded: recall(loaded) };
  });
}
