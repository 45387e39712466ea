import { Bm25Index } from "./bm25.js";
import type { Rule } from "./entries.js";
import type { KnowledgeBase } from "./knowledge-base.js";
import { createSearchBase, type RetrievalSettings } from "./search-base.js";

/** A searchable base of the rules that `load` gives at first use. Dense search compares code with a rule's description. */
export function createRuleBase(
  name: string,
  load: () => Promise<readonly Rule[]>,
  settings: RetrievalSettings,
): KnowledgeBase<Rule> {
  return createSearchBase(name, load, settings, {
    version: 1,
    lexical(rules) {
      const index = new Bm25Index(
        rules.map(({ title, description, looksLike = "" }) => `${title}\n${description}\n${looksLike}`),
      );
      return async (query, top, allowed) => index.search(query, top, allowed);
    },
    dense: ({ description }) => description,
  });
}
