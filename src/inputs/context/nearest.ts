import type { Context, Neighbour } from "../../../core/subject.js";

const MOST_SHOWN = 5;
const WORD = /[\p{L}\p{N}_]+/gu;

/** Each neighbour's words, so that a function next to many others is read and split only once. */
const cachedTokens = new WeakMap<Neighbour, Int32Array>();

/** FNV-1a. A rare collision only changes a ranking slightly. */
function hashOf(text: string, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let index = start; index < end; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

const IS_WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/** The hash of each word. ASCII text, which nearly all code is, is hashed in place, with no string for each word. */
function hashesIn(code: string): number[] {
  if (Buffer.byteLength(code) > code.length) return code.match(WORD)?.map((word) => hashOf(word, 0, word.length)) ?? [];
  const hashes: number[] = [];
  for (let at = 0; at < code.length; at++) {
    const start = at;
    while (at < code.length && IS_WORD_CHARACTER[code.charCodeAt(at)]) at++;
    if (at > start) hashes.push(hashOf(code, start, at));
  }
  return hashes;
}

/** The distinct words as sorted hashes: four bytes each, which lets a whole repository's stay in memory. */
function tokensOf(code: string): Int32Array {
  const sorted = new Int32Array(hashesIn(code)).sort();
  let count = 0;
  for (const hash of sorted) if (count === 0 || hash !== sorted[count - 1]) sorted[count++] = hash;
  return sorted.slice(0, count);
}

function cachedTokensOf(neighbour: Neighbour): Int32Array {
  if (!cachedTokens.has(neighbour)) cachedTokens.set(neighbour, tokensOf(neighbour.code));
  return cachedTokens.get(neighbour) as Int32Array;
}

function jaccard(left: Int32Array, right: Int32Array): number {
  let shared = 0;
  for (let l = 0, r = 0; l < left.length && r < right.length; ) {
    const difference = (left[l] as number) - (right[r] as number);
    if (difference === 0) shared++;
    if (difference <= 0) l++;
    if (difference >= 0) r++;
  }
  return shared && shared / (left.length + right.length - shared);
}

/**
 * The five callers and five callees that share the most words with `code`, the most similar first. Ties keep their
 * order. A recursive function is not shown as its own neighbour. `self` is the function as others' neighbour, if it is one.
 */
export function nearestContext(code: string, { callers, callees }: Context, self?: Neighbour): Context {
  const own = self ? cachedTokensOf(self) : tokensOf(code);
  // A neighbour's code may have to be read from disk, so it is compared only where the words are the same.
  const nearest = (candidates: readonly Neighbour[]): Neighbour[] =>
    [...new Set(candidates)]
      .map((neighbour) => ({ neighbour, score: jaccard(own, cachedTokensOf(neighbour)) }))
      .filter(({ neighbour, score }) => (score < 1 && own.length > 0) || neighbour.code !== code)
      .sort((a, b) => b.score - a.score)
      .slice(0, MOST_SHOWN)
      .map(({ neighbour }) => neighbour);
  return { callers: nearest(callers), callees: nearest(callees) };
}
