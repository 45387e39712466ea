import { expect, it } from "vitest";
import { itemsOf } from "../../src/eval/items.js";
import { evaluate } from "../../src/index.js";
import { readDatasets } from "../../src/inputs/datasets/read.js";
import { importKnowledge } from "../../src/kb/import.js";
import { ScriptedModel } from "../../src/models/testing/scripted-model.js";
import { dataPath } from "../support/files.js";
import { promptOf, quiet } from "./benchmarks.js";

/** The guard compares runs of tokens. This compares whole lines, leaving out those that any function could have. */
const linesOf = (code: string): Set<string> =>
  new Set(
    code
      .replace(/\/\*.*?\*\//gs, "")
      .split("\n")
      .map((line) => line.replace(/\s/g, ""))
      .filter((line) => line.length > 8),
  );

/** Dice's coefficient. */
const likeness = (one: Set<string>, other: Set<string>): number =>
  (2 * [...one].filter((line) => other.has(line)).length) / (one.size + other.size);

it("shows no PairVul function a near copy of its fix among the training pairs", async () => {
  await importKnowledge([dataPath("pairvul", "train")], { name: "train" });
  const shown = new Map<string, string[]>();
  const model = new ScriptedModel((call) => {
    const blocks = promptOf(call).matchAll(/(?:While it was vulnerable|After its fix):\n(`{3,})c\n(.*?)\n\1/gs);
    shown.set(
      call.subject,
      Array.from(blocks, ([, , code = ""]) => code),
    );
    return "benign";
  });
  const agents = { deductive: null, abductive: null, inductive: { strategy: "whole-pairs" } };
  const options = { ...quiet, model, knowledge: { pairs: "train" }, agents };
  const { leakGuard } = await evaluate(dataPath("pairvul", "test"), options);

  const found = { functions: 0, nearCopies: 0, wholeFixes: 0 };
  for await (const sample of readDatasets([dataPath("pairvul", "test")], quiet)) {
    const [before, after] = sample.functions.map(({ code }) => linesOf(code)) as [Set<string>, Set<string>];
    const fix = [...after].filter((line) => !before.has(line));
    for (const { subject } of itemsOf(sample)) {
      const precedent = (shown.get(subject.id) ?? []).map(linesOf);
      const holdsFix = (lines: Set<string>): boolean => fix.length > 0 && fix.every((line) => lines.has(line));
      if (precedent.length === 2) found.functions++;
      if (precedent.some((lines) => likeness(after, lines) >= 0.7)) found.nearCopies++;
      if (precedent.some((lines) => likeness(after, lines) >= 0.5 && holdsFix(lines))) found.wholeFixes++;
    }
  }
  expect(found, JSON.stringify(leakGuard)).toEqual({ functions: 1172, nearCopies: 0, wholeFixes: 0 });
  expect(leakGuard?.functionsLeaked).toBe(0);
}, 600_000);
