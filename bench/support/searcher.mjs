// node searcher.mjs vulmoot|wink DATA QUERIES indexes 7,000 pairs, and prints the CPU time of a whole-function search.
import bm25 from "wink-bm25-text-search";
import { createPairBase } from "../../dist/knowledge-bases/pair-base.js";
import { tokenizeCode } from "../../dist/knowledge-bases/tokenize.js";
import { pairsIn, variantsOf } from "./variants.mjs";

const PAIRS = 7000;
const WARM_UP = 20;
const [contender, data, count] = process.argv.slice(2);

const engines = {
  vulmoot(pairs) {
    const base = createPairBase("pairs", async () => pairs, { mode: "lexical" });
    return (code) => base.search(code, { top: 1 });
  },
  wink(pairs) {
    const engine = bm25();
    engine.defineConfig({ fldWeights: { vulnerable: 1 } });
    engine.definePrepTasks([tokenizeCode]);
    for (const [position, { vulnerable }] of pairs.entries()) engine.addDoc({ vulnerable }, position);
    engine.consolidate();
    return (code) => engine.search(code, 1);
  },
};

const search = engines[contender]([...variantsOf(await pairsIn(data, "train"), PAIRS)]);
const tests = await pairsIn(data, "test");
const queries = Array.from({ length: Number(count) }, (_, n) => tests[Math.floor((n * tests.length) / count)]);
for (const { fixed } of tests.slice(0, WARM_UP)) await search(fixed);
const before = process.cpuUsage();
for (const { vulnerable } of queries)
  if ((await search(vulnerable)).length !== 1) throw new Error(`${contender} found nothing.`);
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1000 / queries.length);
