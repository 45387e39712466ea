// What a precedent adds to a prompt: the opening requests for PrimeVul's test set, with PairVul's training pairs as knowledge.
import { join } from "node:path";
import { evaluate } from "../../dist/src/index.js";
import { importKnowledge } from "../../dist/src/kb/import.js";
import { ScriptedModel } from "../../dist/src/models/testing/index.js";
import { homeIn, median } from "../support/processes.mjs";

export async function measure({ data, folder, pairs }) {
  Object.assign(process.env, homeIn(folder).env);
  await importKnowledge([join(data, "pairvul", "train")], { name: "pairvul", notify() {} });
  const model = new ScriptedModel(() => "benign");
  await evaluate(join(data, "primevul", "primevul_test_paired.jsonl"), {
    model,
    agents: { deductive: null, whole: { persona: "inductive", strategy: "whole-pairs" } },
    knowledge: { pairs: "pairvul" },
    limit: pairs,
    cache: false,
    out: join(folder, "run"),
    notify() {},
  });
  const sizeOf = ({ messages }) => messages.reduce((sum, { content }) => sum + content.length, 0);
  const opening = (name) => median(model.calls.filter(({ agent }) => agent === name).map(sizeOf));
  const row = (name, agent) => ({
    name,
    value: opening(agent) / opening("abductive"),
    from: `${opening(agent)} and ${opening("abductive")} characters`,
  });
  return [
    { ...row("Median inductive opening over the abductive one", "inductive"), most: 1.8 },
    row("- with whole pairs", "whole"),
  ];
}
