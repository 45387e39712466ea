import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ruleReference } from "../../agents/strategies.js";
import { BEHAVIOURS } from "../../knowledge-bases/behaviour.js";
import { type Rule, ruleSchema } from "../../knowledge-bases/entries.js";
import { createRuleBase } from "../../knowledge-bases/rule-base.js";
import { loadStarterRules } from "../../knowledge-bases/starter.js";
import { readEntries } from "../../src/io/files/entries.js";
import { folderWith } from "../support/files.js";
import { idsOf, wordEmbedder } from "./word-embedder.js";

const cert = await loadStarterRules();

function rule(id: string, fields: Partial<Rule> = {}): Rule {
  return { id, title: "Title", cwe: [], description: "Text", ...fields };
}

async function ranked(rules: readonly Rule[], code: string, top = 1): Promise<string[]> {
  return idsOf(await createRuleBase("r", async () => rules, { mode: "lexical" }).search(code, { top }));
}

test("every built-in rule has a prevalence and a list of signals", () => {
  expect(cert.filter(({ prevalence, signals }) => !prevalence || !signals)).toEqual([]);
});

test("what the code does outranks prevalence, which decides otherwise", async () => {
  const rules = [rule("shell", { signals: ["execute"], prevalence: "rare" }), rule("usual", { prevalence: "high" })];
  expect(await ranked(rules, "popen(a, b);")).toEqual(["shell"]);
  expect(await ranked(rules, "other(a, b);")).toEqual(["usual"]);
});

test("comments don't change the ranking", async () => {
  const code = "int mean(int sum, int n) { return sum / n; }";
  const found = await ranked(cert, code, 5);
  expect(found).toContain("INT33-C");
  expect(await ranked(cert, `/* system(command) in a shell */${code}// signal handler`, 5)).toEqual(found);
});

test("a user's rule without signals competes with the built-in ones by its words", async () => {
  const rules = [...cert, rule("ACME-1", { looksLike: "frame_len(hdr) passed to frame_skip without frame_fits" })];
  const code =
    "void next(struct conn *c) { size_t n = frame_len(c->hdr); memcpy(c->out, c->in, n); frame_skip(c, n); }";
  expect(await ranked(rules, code, 5)).toContain("ACME-1");
  expect(await ranked(rules, "void drop(struct node *p) { free(p); visit(p->next); }", 5)).not.toContain("ACME-1");
});

test("a CERT rule in other words borrows the built-in signals, unless it has its own", async () => {
  expect(await ranked([rule("ARR30-C"), rule("MEM30-C")], "kfree(p);")).toEqual(["MEM30-C"]);
  expect(await ranked([rule("ARR30-C"), rule("MEM30-C", { signals: [] })], "kfree(p);")).toEqual(["ARR30-C"]);
});

test("dense search ignores signals and prevalence", async () => {
  const rules = [rule("A", { signals: ["free"], prevalence: "high" }), rule("B", { description: "free p" })];
  const base = createRuleBase("r", async () => rules, { mode: "dense", embedder: wordEmbedder() });
  expect(idsOf(await base.search("free (p)", { top: 1 }))).toEqual(["B"]);
});

test("agents see neither signals nor prevalence", () => {
  expect(ruleReference(rule("A", { signals: ["free"], prevalence: "high" }))).toEqual(ruleReference(rule("A")));
});

test("an unknown signal is refused by name", async () => {
  const folder = folderWith({ "r.json": JSON.stringify([{ ...rule("A"), signals: ["frees"] }]) });
  await expect(readEntries(join(folder, "r.json"), ruleSchema)).rejects.toThrow(
    /signals.0: "frees" is not one of .* Did you mean "free"/,
  );
});

test("the manual lists every signal", () => {
  const page = readFileSync(new URL("../../docs/internals/retrieval.md", import.meta.url), "utf8");
  expect(BEHAVIOURS.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
