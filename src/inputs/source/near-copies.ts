import { comparableCode } from "./any-comments.js";
import { statementWords, typeWords } from "./tokens.js";

/** Code is compared by its shingles: the distinct sequences of this many tokens. */
const SHINGLE_TOKENS = 6;
/** Near copies share this much of the smaller one's shingles... */
const OF_SMALLER = 0.5;
/** ...and this much of the larger one's, unless they share so many that it can't be an idiom. */
const OF_LARGER = 0.3;
const MANY_SHINGLES = 30;
const SHINGLE_BITS = 30;
const EMPTY_HASH = 0x811c9dc5 | 0;

/** One step of the FNV-1a hash. */
function mix(hash: number, value: number): number {
  return Math.imul(hash ^ value, 16777619);
}

function hashOf(token: string): number {
  let hash = EMPTY_HASH;
  for (let at = 0; at < token.length; at++) hash = mix(hash, token.charCodeAt(at));
  return hash;
}

const [NAME, CALL, ARROW, DOT] = [hashOf("name"), hashOf("("), hashOf("->"), hashOf(".")];
const KEYWORDS = new Set([...typeWords, ...statementWords].map(hashOf));

/**
 * The hash of each token. Every variable becomes "name", so a renamed copy still matches. Called functions, fields and
 * macros keep their names.
 */
function tokensOf(code: string, language: string): Int32Array {
  const tokens = comparableCode(code, language).match(/\w+|->|[^\s\\]/g) ?? [];
  const hashes = new Int32Array(tokens.length + 1);
  for (let at = 0; at < tokens.length; at++) hashes[at] = hashOf(tokens[at] as string);
  for (let at = 0, before = 0; at < tokens.length; before = hashes[at++] as number) {
    if (before === ARROW || before === DOT || hashes[at + 1] === CALL) continue;
    if (startsInLowerCase(tokens[at] as string) && !KEYWORDS.has(hashes[at] as number)) hashes[at] = NAME;
  }
  return hashes.subarray(0, -1);
}

/** Underscores aside. */
function startsInLowerCase(token: string): boolean {
  let at = 0;
  while (token[at] === "_") at++;
  return at < token.length && token.charCodeAt(at) >= 97 && token.charCodeAt(at) <= 122;
}

/** Sorted, and each only once. */
function shinglesOf(code: string, language = "c"): Int32Array {
  const tokens = tokensOf(code, language);
  const shingles = new Int32Array(Math.max(tokens.length - SHINGLE_TOKENS + 1, 0));
  for (let start = 0; start < shingles.length; start++) {
    let hash = EMPTY_HASH;
    for (let at = start; at < start + SHINGLE_TOKENS; at++) hash = mix(hash, tokens[at] as number);
    shingles[start] = hash >>> (32 - SHINGLE_BITS);
  }
  let distinct = 0;
  for (const shingle of shingles.sort())
    if (distinct === 0 || shingle !== shingles[distinct - 1]) shingles[distinct++] = shingle;
  return shingles.subarray(0, distinct);
}

function isEnough(shared: number, one: number, other: number): boolean {
  const smaller = Math.min(one, other);
  const larger = Math.max(one, other);
  return shared > 0 && shared >= OF_SMALLER * smaller && shared >= Math.min(OF_LARGER * larger, MANY_SHINGLES);
}

/** Whether one piece of code is mostly found in the other, whatever its layout, comments and variables' names. */
export function areNearCopies(one: string, other: string): boolean {
  const [first, second] = [new Set(shinglesOf(one)), shinglesOf(other)];
  return isEnough(second.filter((shingle) => first.has(shingle)).length, first.size, second.length);
}

/** Gives a function that lists the positions of a piece of code's near copies among `codes`, missing none. */
export function indexNearCopies(codes: readonly string[], language = "c"): (code: string) => number[] {
  const lists = codes.map((code) => shinglesOf(code, language));
  const sizes = lists.map((list) => list.length);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  // Each shingle and the position of its code, grouped by the shingle's first bits: about eight to a group.
  const shift = Math.min(Math.clz32(total) + 1, SHINGLE_BITS);
  const starts = new Int32Array(2 ** (SHINGLE_BITS - shift) + 1);
  const postings = new Int32Array(2 * total);
  for (const list of lists) for (const shingle of list) (starts[shingle >> shift] as number) += 2;
  for (let group = 1; group < starts.length; group++) (starts[group] as number) += starts[group - 1] as number;
  for (const [position, list] of lists.entries())
    for (const shingle of list) {
      postings[--(starts[shingle >> shift] as number)] = position;
      postings[--(starts[shingle >> shift] as number)] = shingle;
    }
  return (code) => {
    const shingles = shinglesOf(code, language);
    const shared = new Int32Array(sizes.length);
    for (const shingle of shingles) {
      const end = starts[(shingle >> shift) + 1] as number;
      for (let at = starts[shingle >> shift] as number; at < end; at += 2)
        if (postings[at] === shingle) (shared[postings[at + 1] as number] as number)++;
    }
    const found: number[] = [];
    for (let position = 0; position < sizes.length; position++)
      if (isEnough(shared[position] as number, shingles.length, sizes[position] as number)) found.push(position);
    return found;
  };
}
