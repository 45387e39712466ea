// Any number of distinct pairs, made from PairVul's.
import { resolve } from "node:path";
import { readDatasets } from "../../dist/src/inputs/datasets/read.js";

export async function pairsIn(data, set) {
  const pairs = [];
  for await (const { truth, functions } of readDatasets([resolve(data, "pairvul", set)], { notify() {} }))
    pairs.push({ cwe: truth.cwe, cve: truth.cve, vulnerable: functions[0].code, fixed: functions[1].code });
  return pairs;
}

/** Each function gains a variable of its own. The pairs are taken evenly, so that any count has the same mix. */
export function* variantsOf(pairs, count) {
  for (let n = 0; n < count; n++) {
    const { vulnerable, fixed, ...rest } = pairs[Math.floor((n * pairs.length) / count)];
    const varied = (code, name) => code.replace("{", `{\n\tint ${name}${n};`);
    yield { id: `pair-${n}`, ...rest, vulnerable: varied(vulnerable, "first"), fixed: varied(fixed, "second") };
  }
}
