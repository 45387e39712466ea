// Measures how often the nearest precedent has a function's CWE: VULMOOT_DATA=FOLDER node bench/precedents.mjs
// Each of PairVul's training pairs is searched against the rest. --lexical leaves out all that needs embeddings.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Bm25Index } from "../dist/knowledge-bases/bm25.js";
import { embedWhole } from "../dist/knowledge-bases/embed-whole.js";
import { createPairBase } from "../dist/knowledge-bases/pair-base.js";
import { bootstrap } from "../dist/src/eval/metrics/intervals.js";
import { cachedEmbedder } from "./support/cached-embedder.mjs";
import { hnswRecall } from "./support/hnsw-recall.mjs";
import { trainingPairs } from "./support/training-pairs.mjs";

const { values } = parseArgs({ options: { lexical: { type: "boolean" } } });
if (!process.env.VULMOOT_DATA) {
  console.error("Set VULMOOT_DATA to a folder that holds pairvul/train.");
  process.exit(2);
}

const { pairs, queries } = await trainingPairs(process.env.VULMOOT_DATA);
const cwes = [...new Set(queries.map(({ cwe }) => cwe))];
const guardOf = (query) => (position) => !query.exclude.has(pairs[position].id);
const codes = pairs.map(({ vulnerable }) => vulnerable);
const indexFolder = mkdtempSync(join(tmpdir(), "vulmoot-bench-"));
process.on("exit", () => rmSync(indexFolder, { recursive: true, force: true }));

/** For each method, whether each query's first result is filed under the query's CWE. */
const hits = {};

async function measure(method, nearest) {
  hits[method] = [];
  for (const query of queries) hits[method].push((await nearest(query))?.cwe[0] === query.cwe);
}

function measureMode(mode, embedder) {
  const base = createPairBase("pairvul", async () => pairs, { mode, embedder, indexFolder });
  return measure(mode, async ({ code, exclude }) => (await base.search(code, { top: 1, exclude }))[0]);
}

/** Rates, and paired differences from lexical search. The pairs of one CVE are alike, so CVEs are what is resampled. */
function ratesOf(half) {
  const keys = ["asked", ...Object.keys(hits)].flatMap((name) => cwes.map((cwe) => `${name} ${cwe}`));
  const byCve = new Map();
  for (const [index, query] of queries.entries()) {
    if (half && query.half !== half) continue;
    const counts = byCve.get(query.cve) ?? Object.fromEntries(keys.map((key) => [key, 0]));
    byCve.set(query.cve, counts);
    counts[`asked ${query.cwe}`]++;
    for (const method of Object.keys(hits)) counts[`${method} ${query.cwe}`] += Number(hits[method][index]);
  }
  const { total, estimate } = bootstrap(byCve.values(), keys, 0);
  const sum = (term) => cwes.reduce((all, cwe) => all + term(cwe), 0);
  const overall = (counts, method) => sum((cwe) => counts[`${method} ${cwe}`]) / sum((cwe) => counts[`asked ${cwe}`]);
  const mean = (counts, method) => sum((cwe) => counts[`${method} ${cwe}`] / counts[`asked ${cwe}`]) / cwes.length;
  const shown = ({ value, low, high }) => `${value.toFixed(3)} (${low.toFixed(3)} to ${high.toFixed(3)})`;
  console.log(`${half ?? "whole"} set: ${sum((cwe) => total[`asked ${cwe}`])} pairs of ${byCve.size} CVEs`);
  return Object.keys(hits).map((method) => ({
    method,
    overall: overall(total, method).toFixed(3),
    "overall less lexical's": shown(estimate((counts) => overall(counts, method) - overall(counts, "lexical"))),
    "mean over CWEs": mean(total, method).toFixed(3),
    "mean less lexical's": shown(estimate((counts) => mean(counts, method) - mean(counts, "lexical"))),
  }));
}

/** Times lexical search over three copies of the set, in CPU time. */
async function speed() {
  const copies = [1, 2, 3].flatMap((copy) => pairs.map((pair) => ({ ...pair, id: `${copy} ${pair.id}` })));
  const base = createPairBase("copies", async () => copies, { mode: "lexical" });
  const millisecondsFor = async (some) => {
    const before = process.cpuUsage();
    for (const { code, exclude } of some) await base.search(code, { top: 1, exclude });
    const { user, system } = process.cpuUsage(before);
    return ((user + system) / 1000 / some.length).toFixed(2);
  };
  const indexing = await millisecondsFor(queries.slice(0, 1));
  return { pairs: copies.length, "indexing, ms": indexing, "query, ms": await millisecondsFor(queries) };
}

const plain = new Bm25Index(codes);
await measure("plain BM25", (query) => pairs[plain.search(query.code, 1, guardOf(query))[0]]);
await measureMode("lexical");
console.table([await speed()]);
if (!values.lexical) {
  console.error("Embedding what isn't cached. From an empty cache, that takes about half an hour of CPU.");
  const embedder = cachedEmbedder();
  const rows = await embedWhole(embedder, codes, "document");
  console.log("HNSW recall@5");
  console.table(await hnswRecall(rows, queries.map(guardOf), join(indexFolder, "recall.hnsw")));
  for (const mode of ["dense", "hybrid"]) await measureMode(mode, embedder);
}
for (const half of [undefined, "tuning", "held-out"]) console.table(ratesOf(half));
