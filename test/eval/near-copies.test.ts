import { expect, it } from "vitest";
import { evaluate } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/scripted-model.js";
import { fileWith, jsonLines, promptOf, quiet } from "./benchmarks.js";

const FIX = "  if (size > sizeof(dev->name)) return -EINVAL;\n";
const fixed = `int set_name(struct device *dev, char *from, int size) {
  lock_device(dev);
${FIX}  memcpy(dev->name, from, size);
  dev->length = size;
  notify_listeners(dev, RENAMED);
  return unlock_device(dev);
}`;
const vulnerable = fixed.replace(FIX, "");
const unrelated = { id: "unrelated", vulnerable: "void g(char *p) { gets(p); }", fixed: "void g(char *p) { *p = 0; }" };
const more = Array.from({ length: 30 }, (_, n) => `  step${n}(dev->part${n});\n`).join("");

it.each([
  ["a later version", vulnerable, fixed.replace("RENAMED", "RENAMED | QUIET")],
  ["a backport with other variables", vulnerable, fixed.replace(/\b(dev|from|size)\b/g, "old_$1")],
  ["a function that has grown around it", vulnerable, fixed.replace("  return unlock", `${more}$&`)],
  [
    "a near copy of a fix that rewrote it",
    "int set_name(char *s) { strcpy(name, s); }",
    fixed.replace("lock_", "take_"),
  ],
])("keeps %s from both halves, and counts it", async (_, before, copy) => {
  const model = new ScriptedModel(() => "benign");
  const entry = { id: "near-copy", vulnerable: copy, fixed: copy.replace("return", "return !") };
  const knowledge = { pairs: fileWith("known.jsonl", jsonLines([entry, unrelated])) };
  const dataset = fileWith("pairs.jsonl", jsonLines([{ vulnerable: before, fixed }]));
  const { leakGuard } = await evaluate(dataset, { ...quiet, model, knowledge });
  const prompts = model.calls.filter(({ agent }) => agent === "inductive").map(promptOf);
  expect(prompts.map((prompt) => prompt.match(/(?<=Precedent ")[\w-]+/)?.[0])).toEqual(["unrelated", "unrelated"]);
  expect(leakGuard).toMatchObject({ functionsAffected: 2, entriesExcluded: 1, functionsLeaked: 0 });
});
