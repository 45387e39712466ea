// Peak resident memory at two sizes. Each is evaluated, and `score` and `replay` read that run.
import { appendFileSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { prepareEvaluation } from "../support/evaluation.mjs";
import { COMMAND, measured, pathOf, withEndpoint } from "../support/processes.mjs";
import { pairsIn, variantsOf } from "../support/variants.mjs";

const SMALL_PAIRS = 1000;
const GROWTH = 10;

async function peaksAt(count, { data, folder: parent }, url) {
  const folder = mkdtempSync(join(parent, "size"));
  const evaluation = await prepareEvaluation({ data, folder }, url);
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
  return peaks;
}

/** Peak memory hardly depends on the machine's load, so the two sizes run side by side, and once. */
export function measure(setting) {
  const { pairs = SMALL_PAIRS } = setting;
  return withEndpoint([pathOf("trivial-endpoint.mjs")], async (url) => {
    const [small, large] = await Promise.all([pairs, GROWTH * pairs].map((count) => peaksAt(count, setting, url)));
    const rows = Object.keys(small).map((name) => ({
      name: `Peak memory of ${name}`,
      value: large[name] / small[name],
      from: `${name}: ${large[name].toFixed(0)} MB over ${small[name].toFixed(0)} MB`,
    }));
    const worst = rows.reduce((a, b) => (b.value > a.value ? b : a));
    const name = `Peak memory for ${2 * GROWTH * pairs} functions over that for ${2 * pairs}`;
    return [{ ...worst, name, most: 1.5 }, ...rows];
  });
}
