// Peak resident memory at two sizes. Each is evaluated, and `score` and `replay` read that run.
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { prepareEvaluation } from "../support/evaluation.mjs";
import { COMMAND, measured, median, pathOf, withEndpoint } from "../support/processes.mjs";
import { pairsIn, variantsOf } from "../support/variants.mjs";

const SMALL_PAIRS = 1000;
const GROWTH = 10;

async function peaksAt(count, { data, folder }, evaluation) {
  const [dataset, out] = [join(folder, `${count}.jsonl`), join(folder, "run")];
  for (const pair of variantsOf(await pairsIn(data, "test"), count))
    appendFileSync(dataset, `${JSON.stringify(pair)}\n`);
  const reader = (name) => [COMMAND, name, out, "--format", "json"];
  const commands = { eval: evaluation(dataset, out), score: reader("score"), replay: reader("replay") };
  const peaks = {};
  for (const [name, args] of Object.entries(commands)) {
    const { megabytes, output } = await measured(`${name} of ${2 * count} functions`, args, folder);
    if (JSON.parse(output).pairs.total !== count) throw new Error(`${name} didn't score ${count} pairs.`);
    peaks[name] = megabytes;
  }
  for (const used of [dataset, out, join(folder, "cache")]) rmSync(used, { recursive: true });
  return peaks;
}

export function measure(setting) {
  const { runs, pairs = SMALL_PAIRS } = setting;
  return withEndpoint([pathOf("trivial-endpoint.mjs")], async (url) => {
    const evaluation = await prepareEvaluation(setting, url);
    const results = [];
    while (results.length < runs) {
      const small = await peaksAt(pairs, setting, evaluation);
      results.push({ small, large: await peaksAt(GROWTH * pairs, setting, evaluation) });
    }
    const mid = (pick) => median(results.map(pick));
    return Object.keys(results[0].small).map((name) => ({
      name: `Peak memory of ${name}, ${2 * GROWTH * pairs} functions over ${2 * pairs}`,
      value: mid(({ small, large }) => large[name] / small[name]),
      most: 1.5,
      from: `${mid(({ large }) => large[name]).toFixed(0)} MB over ${mid(({ small }) => small[name]).toFixed(0)} MB`,
    }));
  });
}
