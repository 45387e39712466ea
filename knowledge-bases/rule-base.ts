import type { Rule } from "./entries.js";
import type { KnowledgeBase } from "./knowledge-base.js";
import { ruleRanker } from "./rule-ranker.js";
import { createSearchBase, type RetrievalSettings } from "./search-base.js";
import { loadStarterRules } from "./starter.js";

const CERT_C_ID = /^[A-Z]{3}\d\d-C$/;

/** A CERT C rule in other words, such as its official page, gets what it lacks from the built-in rule of its id. */
async function withBuiltInSignals(rules: readonly Rule[]): Promise<readonly Rule[]> {
  if (!rules.some(({ id, signals, prevalence }) => CERT_C_ID.test(id) && !(signals && prevalence))) return rules;
  const builtIn = new Map((await loadStarterRules()).map((rule) => [rule.id, rule]));
  return rules.map((rule) => ({
    ...rule,
    signals: rule.signals ?? builtIn.get(rule.id)?.signals,
    prevalence: rule.prevalence ?? builtIn.get(rule.id)?.prevalence,
  }));
}

/**
 * A searchable base of the rules that `load` gives at first use. Lexical search weighs what the code does, each rule's
 * prevalence and shared words. Dense search only compares the code with a rule's description.
 */
export function createRuleBase(
  name: string,
  load: () => Promise<readonly Rule[]>,
  settings: RetrievalSettings,
): KnowledgeBase<Rule> {
  return createSearchBase(name, load, settings, {
    version: 2,
    lexical: async (rules) => ruleRanker(await withBuiltInSignals(rules)),
    dense: ({ description }) => description,
  });
}
