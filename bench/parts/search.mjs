// A lexical search of the precedents, beside wink-bm25-text-search with the same tokenizer.
import { resolve } from "node:path";
import { measured, median, pathOf } from "../support/processes.mjs";

const QUERIES = 100;

export async function measure({ data, folder, runs }) {
  const time = async (name) =>
    Number((await measured(name, [pathOf("searcher.mjs"), name, resolve(data), String(QUERIES)], folder)).output);
  const results = [];
  while (results.length < runs) results.push({ ours: await time("vulmoot"), wink: await time("wink") });
  const mid = (pick) => median(results.map(pick));
  return [
    {
      name: "Lexical search over 7,000 pairs, over wink's",
      value: mid(({ ours, wink }) => ours / wink),
      most: 0.1,
      from: `${mid(({ ours }) => ours).toFixed(2)} ms over ${mid(({ wink }) => wink).toFixed(1)} ms`,
    },
  ];
}
