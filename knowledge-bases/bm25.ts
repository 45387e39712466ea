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

/**
 * Okapi BM25 with the never-negative weight `ln(1 + (N - n + 0.5) / (n + 0.5))`. Each posting's share of the score is
 * computed once, so a search only adds.
 */
export class Bm25Index {
  private readonly size: number;
  private readonly tokenize: Tokenizer;
  private readonly queryWeight: (count: number) => number;
  private readonly terms = new Map<string, number>();
  /** The postings of term `t` lie from `starts[t]` up to `starts[t + 1]` in `positions` and `weights`. */
  private readonly starts: Uint32Array;
  private readonly positions: Uint32Array;
  private readonly weights: Float32Array;

  constructor(documents: readonly string[], options: Bm25Options = {}) {
    const { k1 = 1.2, b = 0.75, tokenize = tokenizeCode, queryWeight = (count): number => count } = options;
    this.size = documents.length;
    this.tokenize = tokenize;
    this.queryWeight = queryWeight;
    const { postings, lengths } = this.invert(documents);
    const meanLength = lengths.reduce((sum, length) => sum + length, 0) / this.size;
    const total = postings.reduce((sum, list) => sum + list.length / 2, 0);
    this.starts = new Uint32Array(postings.length + 1);
    this.positions = new Uint32Array(total);
    this.weights = new Float32Array(total);
    let next = 0;
    for (const [term, list] of postings.entries()) {
      const holders = list.length / 2;
      const rarity = Math.log(1 + (this.size - holders + 0.5) / (holders + 0.5));
      for (let i = 0; i < list.length; i += 2, next++) {
        const position = list[i] as number;
        const count = list[i + 1] as number;
        const damping = k1 * (1 - b + (b * (lengths[position] as number)) / meanLength);
        this.positions[next] = position;
        this.weights[next] = (rarity * count * (k1 + 1)) / (count + damping);
      }
      this.starts[term + 1] = next;
    }
  }

  /** Every document's score, 0 where it shares no term with the query. */
  scores(query: string): Float64Array {
    const counts = new Map<number, number>();
    for (const token of this.tokenize(query)) {
      const term = this.terms.get(token);
      if (term !== undefined) counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    const { starts, positions, weights } = this;
    const scores = new Float64Array(this.size);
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

  /** Numbers the terms, and lists for each one `position, count, position, count...`. */
  private invert(documents: readonly string[]): { postings: number[][]; lengths: number[] } {
    const postings: number[][] = [];
    const listOf = (token: string): number[] => {
      const term = this.terms.get(token) ?? postings.push([]) - 1;
      this.terms.set(token, term);
      return postings[term] as number[];
    };
    // Code repeats its identifiers, so each is taken apart only once.
    const isCode = this.tokenize === tokenizeCode;
    const listsByWord = new Map<string, number[][]>();
    const lengths = documents.map((document, position) => {
      let length = 0;
      for (const word of isCode ? wordsIn(document) : this.tokenize(document)) {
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
    return { postings, lengths };
  }
}
