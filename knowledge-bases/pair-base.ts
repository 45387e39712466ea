import { Bm25Index } from "./bm25.js";
import type { Pair } from "./entries.js";
import type { KnowledgeBase } from "./knowledge-base.js";
import { createSearchBase, type RetrievalSettings } from "./search-base.js";

/** A searchable base of the pairs that `load` gives at first use. Code is compared with a pair's vulnerable half. */
export function createPairBase(
  name: string,
  load: () => Promise<readonly Pair[]>,
  settings: RetrievalSettings,
): KnowledgeBase<Pair> {
  return createSearchBase(name, load, settings, {
    version: 1,
    lexical(pairs) {
      const index = new Bm25Index(pairs.map(({ vulnerable }) => vulnerable));
      return async (query, top, allowed) => index.search(query, top, allowed);
    },
    dense: ({ vulnerable }) => vulnerable,
  });
}
