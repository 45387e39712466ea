import type { Pair } from "../../knowledge-bases/entries.js";
import type { Embedder } from "../../knowledge-bases/knowledge-base.js";

export interface WordEmbedder extends Embedder {
  readonly seen: { readonly query: string[]; readonly document: string[] };
}

/** A word always gets the same scattered vector, and a text gets the sum of its words'. */
export function wordEmbedder(name = "words", maxCharacters = 1000): WordEmbedder {
  const seen: WordEmbedder["seen"] = { query: [], document: [] };
  const vectorOf = (text: string): Float32Array => {
    const vector = new Float32Array(32);
    for (const word of text.match(/\S+/g) ?? []) {
      let state = [...word].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619), 7);
      for (let i = 0; i < vector.length; i++) {
        state = Math.imul(state ^ (state >>> 15), 1103515245) + 12345;
        vector[i] = (vector[i] ?? 0) + state / 2 ** 31;
      }
    }
    return vector;
  };
  return {
    seen,
    maxCharacters,
    identity: async () => ({ name }),
    async embed(texts, purpose) {
      seen[purpose].push(...texts);
      return texts.map(vectorOf);
    },
  };
}

/** Pairs `p0`, `p1`... with these vulnerable halves. */
export function pairsOf(texts: readonly string[]): Pair[] {
  return texts.map((vulnerable, index) => ({ id: `p${index}`, cwe: [], vulnerable, fixed: "mended" }));
}

export function idsOf(entries: readonly { id: string }[]): string[] {
  return entries.map(({ id }) => id);
}
