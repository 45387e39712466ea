import type { Pair } from "./entries.js";
import type { KnowledgeBase } from "./knowledge-base.js";
import { indexPairs, precedentRanker } from "./precedent-ranker.js";
import { createSearchBase, type RetrievalSettings } from "./search-base.js";

/**
 * A searchable base of the pairs that `load` gives at first use. Dense search compares code with a pair's vulnerable
 * half alone, as ReasonVul does. Lexical search also weighs what the code does, what the fix changed, and the CWE.
 */
export function createPairBase(
  name: string,
  load: () => Promise<readonly Pair[]>,
  settings: RetrievalSettings,
): KnowledgeBase<Pair> {
  return createSearchBase(name, load, settings, {
    version: 2,
    lexical: async (pairs, stored) => precedentRanker(pairs, await stored(() => indexPairs(pairs))),
    dense: ({ vulnerable }) => vulnerable,
  });
}
