// Measures rule retrieval: VULMOOT_DATA=FOLDER node bench/rules.mjs [--methods A,B] [--sets A,B] [--sample N]
// Prints a JSON line for each set and method. --sample takes that many of each set of real functions, always the same.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Bm25Index } from "../dist/knowledge-bases/bm25.js";
import { createRuleBase } from "../dist/knowledge-bases/rule-base.js";
import { loadStarterRules } from "../dist/knowledge-bases/starter.js";

const TOP = 5;
const data = process.env.VULMOOT_DATA;
const rules = await loadStarterRules();
const read = (...path) => readFileSync(join(data, ...path), "utf8");
const squeezed = (code) => code.replace(/\s/g, "");

function queriesIn(name) {
  const lines = read("rule-retrieval", name).split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** PairVul's vulnerable training functions, once for each CWE, less those in the other sets and CWEs with no rule. */
function heldOut() {
  const ruleCwes = Object.entries(JSON.parse(read("rule-retrieval", "rule-cwes.json")));
  const tunedOn = [...queriesIn("real.jsonl"), ...queriesIn("examples.jsonl")].map(({ code }) => squeezed(code));
  const names = readdirSync(join(data, "pairvul", "train")).sort();
  return names.flatMap((name) => {
    const cwe = Number(/CWE-(\d+)/.exec(name)[1]);
    const relevant = ruleCwes.filter(([, cwes]) => cwes.includes(cwe)).map(([id]) => id);
    const seen = new Set(tunedOn);
    const fresh = JSON.parse(read("pairvul", "train", name))
      .map((pair) => ({ code: pair.code_before_change, cwe, relevant }))
      .filter(({ code }) => !seen.has(squeezed(code)) && seen.add(squeezed(code)));
    if (relevant.length > 0) return fresh;
    console.error(`Left out ${fresh.length} functions of CWE-${cwe}, which has no rule.`);
    return [];
  });
}

function sampled(queries) {
  if (!values.sample) return queries;
  const keyed = queries.map((query) => [createHash("sha256").update(`seed 1 ${query.code}`).digest("hex"), query]);
  keyed.sort(([a], [b]) => a.localeCompare(b, "en"));
  return keyed.slice(0, Number(values.sample)).map(([, query]) => query);
}

const SETS = {
  examples: () => queriesIn("examples.jsonl"),
  real: () => sampled(queriesIn("real.jsonl")),
  "held-out": () => sampled(heldOut()),
};

let embedder;
async function product(mode) {
  if (mode !== "lexical") embedder ??= (await import("./support/cached-embedder.mjs")).cachedEmbedder();
  const base = createRuleBase("cert", async () => rules, { mode, embedder });
  return async (code) => (await base.search(code, { top: TOP })).map(({ id }) => id);
}

const METHODS = {
  constant: () => () => ["ARR30-C", "EXP34-C", "MEM30-C", "INT32-C", "STR31-C"],
  bm25() {
    const index = new Bm25Index(rules.map((rule) => `${rule.title}\n${rule.description}\n${rule.looksLike}`));
    return (code) => index.search(code, TOP, () => true).map((position) => rules[position].id);
  },
  lexical: () => product("lexical"),
  dense: () => product("dense"),
  hybrid: () => product("hybrid"),
};

const rounded = (value) => Number(value.toFixed(3));
const mean = (numbers) => rounded(numbers.reduce((sum, number) => sum + number, 0) / numbers.length);

async function measure(queries, search) {
  await search("warm(up);");
  const before = process.cpuUsage();
  const results = [];
  for (const query of queries) results.push({ ...query, found: await search(query.code) });
  const { user, system } = process.cpuUsage(before);
  const rate = (some, top) =>
    mean(some.map(({ found, relevant }) => Number(found.slice(0, top).some((id) => relevant.includes(id)))));
  const cwes = [...new Set(results.flatMap(({ cwe }) => cwe ?? []))];
  const ofCwe = (cwe) => results.filter((result) => result.cwe === cwe);
  const byCwe = Object.fromEntries(cwes.map((cwe) => [cwe, rate(ofCwe(cwe), TOP)]));
  return {
    queries: results.length,
    top5: rate(results, TOP),
    top1: rate(results, 1),
    distinctRules: new Set(results.flatMap(({ found }) => found)).size,
    distinctLists: new Set(results.map(({ found }) => found.toSorted().join())).size,
    cpuMsPerQuery: rounded((user + system) / 1000 / results.length),
    ...(cwes.length > 0 && { top5MeanOverCwes: mean(Object.values(byCwe)), byCwe }),
  };
}

const { values } = parseArgs({
  options: {
    methods: { type: "string", default: "constant,bm25,lexical" },
    sets: { type: "string", default: Object.keys(SETS).join() },
    sample: { type: "string" },
  },
});
const [methods, sets] = [values.methods.split(","), values.sets.split(",")];
const known = methods.every((name) => Object.hasOwn(METHODS, name)) && sets.every((name) => Object.hasOwn(SETS, name));
if (!data || !known || !/^[1-9]\d*$/.test(values.sample ?? "1")) {
  const flags = `[--methods ${Object.keys(METHODS)}] [--sets ${Object.keys(SETS)}] [--sample N]`;
  console.error(`Usage: VULMOOT_DATA=FOLDER node bench/rules.mjs ${flags}`);
  process.exit(2);
}
for (const set of sets) {
  const queries = SETS[set]();
  for (const method of methods) {
    console.log(JSON.stringify({ set, method, ...(await measure(queries, await METHODS[method]())) }));
  }
}
