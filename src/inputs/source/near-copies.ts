import { comparableCode } from "./any-comments.js";
import { countUpTo } from "./lines.js";
import { statementWords, typeWords } from "./tokens.js";

/** Code is compared by its shingles: the distinct sequences of this many tokens. */
const SHINGLE_TOKENS = 6;
/** Near copies share this much of the smaller one's shingles... */
const OF_SMALLER = 0.5;
/** ...and this much of the larger one's, unless they share so many that it can't be an idiom. */
const OF_LARGER = 0.3;
const MANY_SHINGLES = 30;
/** A posting is one number: a shingle's 30-bit hash times this, plus the position of the code that has it. */
const POSITIONS = 2 ** 23;

/**
 * Every variable becomes "name", so a renamed copy still matches. Called functions, fields and macros keep their
 * names.
 */
function tokensOf(code: string, language: string): string[] {
  const tokens = comparableCode(code, language).match(/\w+|->|[^\s\\]/g) ?? [];
  return tokens.map((token, at) => {
    if (!/^_*[a-z]/.test(token) || typeWords.has(token) || statementWords.has(token)) return token;
    return tokens[at + 1] === "(" || tokens[at - 1] === "->" || tokens[at - 1] === "." ? token : "name";
  });
}

/** One step of the FNV-1a hash. */
function mix(hash: number, value: number): number {
  return Math.imul(hash ^ value, 16777619);
}

function shinglesOf(code: string, language = "c"): Set<number> {
  const hashes = tokensOf(code, language).map((token) => {
    let hash = 0x811c9dc5;
    for (let at = 0; at < token.length; at++) hash = mix(hash, token.charCodeAt(at));
    return hash;
  });
  const shingles = new Set<number>();
  for (let start = 0; start + SHINGLE_TOKENS <= hashes.length; start++) {
    let hash = 0x811c9dc5;
    for (let at = start; at < start + SHINGLE_TOKENS; at++) hash = mix(hash, hashes[at] as number);
    shingles.add(hash >>> 2);
  }
  return shingles;
}

function overlap(one: ReadonlySet<number>, other: Uint32Array): boolean {
  let shared = 0;
  for (const shingle of other) if (one.has(shingle)) shared++;
  const [smaller, larger] = [Math.min(one.size, other.length), Math.max(one.size, other.length)];
  return shared > 0 && shared >= OF_SMALLER * smaller && shared >= Math.min(OF_LARGER * larger, MANY_SHINGLES);
}

/** Whether one piece of code is mostly found in the other, whatever its layout, comments and variables' names. */
export function areNearCopies(one: string, other: string): boolean {
  return overlap(shinglesOf(one), Uint32Array.from(shinglesOf(other)));
}

/** An inverted index in one sorted array. Its function gives the postings of a shingle. */
function invert(lists: readonly Uint32Array[]): (shingle: number) => Float64Array {
  const postings = new Float64Array(lists.reduce((sum, list) => sum + list.length, 0));
  let filled = 0;
  for (const [position, list] of lists.entries())
    for (const shingle of list) postings[filled++] = shingle * POSITIONS + position;
  postings.sort();
  const startOf = (shingle: number): number => countUpTo(postings, shingle * POSITIONS - 1, Number);
  return (shingle) => postings.subarray(startOf(shingle), startOf(shingle + 1));
}

/**
 * Gives a function that lists the positions of a piece of code's near copies among `codes`, missing none.
 * Of two near copies, the larger must hold one of the smaller's rarest shingles, so only those lead to a comparison.
 */
export function indexNearCopies(codes: readonly string[], language = "c"): (code: string) => number[] {
  const lists = codes.map((code) => Uint32Array.from(shinglesOf(code, language)));
  const holding = invert(lists);
  const rarest = (list: Iterable<number>): Uint32Array => {
    const counted = Array.from(list, (shingle) => ({ shingle, count: holding(shingle).length }));
    const enough = counted.length - Math.floor(OF_SMALLER * counted.length) + 1;
    const first = counted.sort((a, b) => a.count - b.count).slice(0, enough);
    return Uint32Array.from(first, ({ shingle }) => shingle);
  };
  const holdingAsRare = invert(lists.map(rarest));
  return (code) => {
    const shingles = shinglesOf(code, language);
    const candidates = new Set<number>();
    for (const postings of [...Array.from(rarest(shingles), holding), ...Array.from(shingles, holdingAsRare)])
      for (const posting of postings) candidates.add(posting % POSITIONS);
    return [...candidates].filter((position) => overlap(shingles, lists[position] as Uint32Array));
  };
}
