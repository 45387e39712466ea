// PairVul's training set as a knowledge base, and as queries that the leak guard keeps from their own answers.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { fingerprintOf, indexLeaks } from "../../dist/src/eval/leak-guard.js";
import { readDatasets } from "../../dist/src/inputs/datasets/read.js";

/** Change it, and the held-out half is no longer held out. */
const SPLIT_SEED = "precedents-1";

function halfOf(cve) {
  return createHash("sha256").update(`${SPLIT_SEED} ${cve}`).digest()[0] % 2 === 0 ? "tuning" : "held-out";
}

/** A query's `cwe` is the one that its file is named for, and `exclude` holds its own id too. */
export async function trainingPairs(dataFolder) {
  const pairs = [];
  const samples = readDatasets([join(dataFolder, "pairvul", "train")], { notify() {} });
  for await (const { id, truth, functions } of samples) {
    const [vulnerable, fixed] = functions.map(({ code }) => code);
    pairs.push({ id, cwe: truth.cwe, cve: truth.cve, commit: truth.commit, vulnerable, fixed });
  }
  const leaksOf = indexLeaks(pairs);
  const queries = pairs.map(({ cwe, cve, commit, vulnerable, fixed }) => ({
    code: vulnerable,
    cwe: cwe[0],
    cve,
    half: halfOf(cve),
    exclude: new Set(
      leaksOf({ truth: { cve, commit }, fingerprints: [vulnerable, fixed].map((code) => fingerprintOf(code)) }),
    ),
  }));
  return { pairs, queries };
}
