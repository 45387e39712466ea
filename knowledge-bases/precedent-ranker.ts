import { behavioursOf } from "./behaviour.js";
import { Bm25Index, type Postings, postingsOf } from "./bm25.js";
import type { Pair } from "./entries.js";
import { bestPositions, type Ranker } from "./ranking.js";

// The two weights were chosen on the tuning half of bench/precedents.mjs. Shared words have weight 1.
const BEHAVIOUR_WEIGHT = 0.5;
const CWE_WEIGHT = 1;
/** Each CWE is given this many average pairs more, so that one with few pairs can't stand out by chance. */
const AVERAGE_PAIRS = 10;

/** A name that a function repeats fifty times says little more than one that it repeats five times. */
function queryWeight(count: number): number {
  return 1 + Math.log(count);
}

function behaviourTokens(code: string): string[] {
  const tokens: string[] = [];
  for (const [behaviour, count] of behavioursOf(code)) for (let n = 0; n < count; n++) tokens.push(behaviour);
  return tokens;
}

/** The distinct lines that a fix added or removed. Counting lines takes linear time, but overlooks one that moved. */
export function changedLines({ vulnerable, fixed }: Pick<Pair, "vulnerable" | "fixed">): string[] {
  const surplus = new Map<string, number>();
  const tally = (code: string, step: number): void => {
    for (const padded of code.split(code.includes("\r") ? /[\r\n]/ : "\n")) {
      const line = padded.trim();
      surplus.set(line, (surplus.get(line) ?? 0) + step);
    }
  };
  tally(vulnerable, 1);
  tally(fixed, -1);
  const changed: string[] = [];
  for (const [line, count] of surplus) if (count !== 0 && /\w/.test(line)) changed.push(line);
  return changed;
}

/** Scales the scores at `positions` so that the best is 1. */
function rescale(scores: Float64Array, positions: readonly number[]): Float64Array {
  let best = 0;
  for (const position of positions) best = Math.max(best, scores[position] as number);
  if (best > 0) for (const position of positions) scores[position] = (scores[position] as number) / best;
  return scores;
}

/**
 * Gives a function that adds to each matching pair's score how well the pairs of its CWE match as a whole: the root
 * mean square of their scores. A pair without a CWE gets that of the whole base.
 */
function cweSupport(pairs: readonly Pair[]): (scores: Float64Array, positions: readonly number[]) => void {
  const names = [...new Set([undefined, ...pairs.map(({ cwe }) => cwe[0])])];
  const groups = names.map((_, group) => group);
  const groupOf = Uint32Array.from(pairs, ({ cwe }) => names.indexOf(cwe[0]));
  return (scores, positions) => {
    const [squares, sizes] = [new Float64Array(names.length), new Uint32Array(names.length)];
    for (const position of positions) {
      const group = groupOf[position] as number;
      const score = scores[position] as number;
      squares[group] = (squares[group] as number) + score * score;
      sizes[group] = (sizes[group] as number) + 1;
    }
    const average = squares.reduce((sum, square) => sum + square) / positions.length;
    const support = squares.map((square, group) =>
      Math.sqrt(
        group === 0 ? average : (square + AVERAGE_PAIRS * average) / ((sizes[group] as number) + AVERAGE_PAIRS),
      ),
    );
    rescale(support, groups);
    for (const position of positions) {
      const score = scores[position] as number;
      if (score > 0) scores[position] = score + CWE_WEIGHT * (support[groupOf[position] as number] as number);
    }
  };
}

export type PairIndex = Readonly<Record<"words" | "behaviours", Postings>>;

/** The slow part of making a ranker. A pair's text is its vulnerable half, and once more the lines that its fix changed. */
export function indexPairs(pairs: readonly Pair[]): PairIndex {
  const texts = pairs.map((pair) => [pair.vulnerable, ...changedLines(pair)].join("\n"));
  return { words: postingsOf(texts), behaviours: postingsOf(texts, { tokenize: behaviourTokens }) };
}

/**
 * Ranks pairs by the words and behaviours that they share with a function, and by the support for their CWE. An
 * excluded pair sets no scale and lends no support, or its CWE would leak.
 */
export function precedentRanker(pairs: readonly Pair[], index = indexPairs(pairs)): Ranker {
  const words = new Bm25Index(index.words, { queryWeight });
  const behaviours = new Bm25Index(index.behaviours, { queryWeight, tokenize: behaviourTokens });
  const addSupport = cweSupport(pairs);
  const everyPosition = pairs.map((_, position) => position);
  return async (query, top, allowed) => {
    const positions = everyPosition.filter(allowed);
    const byWords = rescale(words.scores(query), positions);
    const byBehaviours = rescale(behaviours.scores(query), positions);
    const scores = new Float64Array(pairs.length);
    for (const position of positions) {
      scores[position] = (byWords[position] as number) + BEHAVIOUR_WEIGHT * (byBehaviours[position] as number);
    }
    addSupport(rescale(scores, positions), positions);
    return bestPositions(scores, top, (position) => scores[position] !== 0);
  };
}
