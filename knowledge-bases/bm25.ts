import { bestPositions, type Filter } from "./ranking.js";
import { type Tokenizer, tokenizeCode, tokensOfWord, wordsIn } from "./tokenize.js";

export interface Bm25Options {
  /** How slowly the repeats of a term in a document stop counting. */
  readonly k1?: number;
  /** How much a long document is discounted, from 0 to 1. */
  readonly b?: number;
  readonly tokenize?: Tokenizer;
  /** The weight of a term that the query holds `count` times. The default is `count`. */
  readonly queryWeight?: (count: number) => number;
}

/** All that an index knows of its documents. It is plain data, so it can be stored. */
export interface Postings {
  readonly size: number;
  readonly terms: ReadonlyMap<string, number>;
  /** The postings of term `t` lie from `starts[t]` up to `starts[t + 1]` in `positions` and `weights`. */
  readonly starts: Uint32Array;
  readonly positions: Uint32Array;
  readonly weights: Float32Array;
}

/** Numbers the terms, and lists for each one `position, count, position, count...`. */
function invert(
  documents: readonly string[],
  tokenize: Tokenizer,
): { terms: Map<string, number>; postings: number[][]; lengths: number[] } {
  const terms = new Map<string, number>();
  const postings: number[][] = [];
  const listOf = (token: string): number[] => {
    const term = terms.get(token) ?? postings.push([]) - 1;
    terms.set(token, term);
    return postings[term] as number[];
  };
  // Code repeats its identifiers, so each is taken apart only once.
  const isCode = tokenize === tokenizeCode;
  const listsByWord = new Map<string, number[][]>();
  const lengths = documents.map((document, position) => {
    let length = 0;
    for (const word of isCode ? wordsIn(document) : tokenize(document)) {
      let lists = listsByWord.get(word);
      if (!lists) {
        lists = (isCode ? tokensOfWord(word) : [word]).map(listOf);
        listsByWord.set(word, lists);
      }
      length += lists.length;
      for (const list of lists) {
        const last = list.length - 1;
        if (last > 0 && list[last - 1] === position) list[last] = (list[last] as number) + 1;
        else list.push(position, 1);
      }
    }
    return length;
  });
  return { terms, postings, lengths };
}

/** Each posting's share of the score is computed here, once, so that a search only adds. */
export function postingsOf(documents: readonly string[], options: Bm25Options = {}): Postings {
  const { k1 = 1.2, b = 0.75, tokenize = tokenizeCode } = options;
  const size = documents.length;
  const { terms, postings, lengths } = invert(documents, tokenize);
  const meanLength = lengths.reduce((sum, length) => sum + length, 0) / size;
  const total = postings.reduce((sum, list) => sum + list.length / 2, 0);
  const starts = new Uint32Array(postings.length + 1);
  const positions = new Uint32Array(total);
  const weights = new Float32Array(total);
  let next = 0;
  for (const [term, list] of postings.entries()) {
    const holders = list.length / 2;
    const rarity = Math.log(1 + (size - holders + 0.5) / (holders + 0.5));
    for (let i = 0; i < list.length; i += 2, next++) {
      const position = list[i] as number;
      const count = list[i + 1] as number;
      const damping = k1 * (1 - b + (b * (lengths[position] as number)) / meanLength);
      positions[next] = position;
      weights[next] = (rarity * count * (k1 + 1)) / (count + damping);
    }
    starts[term + 1] = next;
  }
  return { size, terms, starts, positions, weights };
}

/** Okapi BM25 with the never-negative weight `ln(1 + (N - n + 0.5) / (n + 0.5))`. */
export class Bm25Index {
  private readonly postings: Postings;
  private readonly tokenize: Tokenizer;
  private readonly queryWeight: (count: number) => number;

  /** `source` is the documents, or their postings as made with the same options. */
  constructor(source: readonly string[] | Postings, options: Bm25Options = {}) {
    this.postings = "terms" in source ? source : postingsOf(source, options);
    this.tokenize = options.tokenize ?? tokenizeCode;
    this.queryWeight = options.queryWeight ?? ((count): number => count);
  }

  /** Every document's score, 0 where it shares no term with the query. */
  scores(query: string): Float64Array {
    const { size, terms, starts, positions, weights } = this.postings;
    const counts = new Map<number, number>();
    for (const token of this.tokenize(query)) {
      const term = terms.get(token);
      if (term !== undefined) counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    const scores = new Float64Array(size);
    for (const [term, count] of counts) {
      const weight = this.queryWeight(count);
      const end = starts[term + 1] as number;
      for (let i = starts[term] as number; i < end; i++) {
        const position = positions[i] as number;
        scores[position] = (scores[position] as number) + weight * (weights[i] as number);
      }
    }
    return scores;
  }

  /** The positions of the best allowed documents among those that share a term with the query. */
  search(query: string, top: number, allowed: Filter): number[] {
    const scores = this.scores(query);
    return bestPositions(scores, top, (position) => scores[position] !== 0 && allowed(position));
  }
}
