import { expect, test } from "vitest";
import { createPairBase } from "../../knowledge-bases/pair-base.js";
import { createRuleBase } from "../../knowledge-bases/rule-base.js";
import { loadStarterPairs, loadStarterRules } from "../../knowledge-bases/starter.js";
import { idsOf } from "./word-embedder.js";

const cert = createRuleBase("cert", loadStarterRules, { mode: "lexical" });

test("there are 122 rules, and each says what it looks like", async () => {
  expect((await cert.entries?.())?.filter(({ looksLike }) => looksLike)).toHaveLength(122);
});

test.each([
  ["STR31-C", "void greet(const char *who) { char name[16]; strcpy(name, who); }"],
  ["MEM30-C", "void drop(struct node *p) { free(p); visit(p->next); }"],
  ["ENV33-C", 'void show(char *file) { char cmd[99]; snprintf(cmd, 99, "cat %s", file); system(cmd); }'],
])("%s is among the five rules for a plain breach of it", async (id, code) => {
  expect(idsOf(await cert.search(code, { top: 5 }))).toContain(id);
});

test("each starter pair is the precedent for its own vulnerable half", async () => {
  const pairs = await loadStarterPairs();
  const base = createPairBase("starter", loadStarterPairs, { mode: "lexical" });
  const found = await Promise.all(pairs.map(({ vulnerable }) => base.search(vulnerable, { top: 1 })));
  expect(pairs.length).toBeGreaterThan(0);
  expect(idsOf(found.flat())).toEqual(idsOf(pairs));
});
