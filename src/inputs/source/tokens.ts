import { LimitError, sourceLimits } from "./limits.js";

const identifier = /^[A-Za-z_$\u00a1-\uffff][^"]*$/;
export const longestTemplateArguments = 600;

/** A set of the words in a string. */
export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

export const typeWords = wordSet("void char short int long float double signed unsigned bool _Bool auto wchar_t");
export const statementWords = wordSet("if else for while do switch case return goto catch");

/** Words that take parentheses but name no function. */
export const operatorWords = wordSet(`sizeof alignof _Alignof __alignof __alignof__ alignas _Alignas typeof __typeof
  __typeof__ decltype __attribute __attribute__ __declspec asm __asm __asm__ volatile __volatile__ noexcept throw
  requires explicit static_assert _Static_assert _Generic _Atomic _Pragma __pragma const constexpr __extension__`);

export function isIdentifier(word: string): boolean {
  return identifier.test(word);
}

export function isMacroCase(word: string): boolean {
  return /^_*[A-Z][A-Z\d_]+$/.test(word);
}

/** The tokens of one configuration of a file, with their brackets paired. */
export class Tokens {
  readonly length: number;
  private readonly words: readonly string[];
  private readonly offsets: readonly number[];
  private readonly ends: readonly number[];
  private readonly partners: Int32Array;

  constructor(words: readonly string[], offsets: readonly number[], ends: readonly number[]) {
    this.length = words.length;
    this.words = words;
    this.offsets = offsets;
    this.ends = ends;
    this.partners = new Int32Array(words.length).fill(-1);
    this.pairBrackets();
  }

  /** The empty string outside the file. */
  word(index: number): string {
    return this.words[index] ?? "";
  }

  start(index: number): number {
    return this.offsets[index] ?? 0;
  }

  end(index: number): number {
    return this.ends[index] ?? 0;
  }

  /** The bracket that pairs with this one, or -1. */
  partner(index: number): number {
    return this.partners[index] ?? -1;
  }

  /** The token after this one, or after the whole group that it opens. */
  next(index: number): number {
    return Math.max(index, this.partner(index)) + 1;
  }

  slice(from: number, to: number): string[] {
    return this.words.slice(from, to);
  }

  /** The angle bracket that pairs with this one if they can enclose template arguments, or -1. */
  anglePartner(index: number): number {
    const own = this.word(index);
    const step = own === "<" ? 1 : -1;
    let depth = 0;
    for (let at = index, seen = 0; seen < longestTemplateArguments; at += step, seen++) {
      const word = this.word(at);
      if (word === "<" || word === ">") {
        depth += word === own ? 1 : -1;
        if (depth === 0) return at;
      } else if (word === "" || word === ";") break;
      else if (this.partner(at) >= 0) {
        if ((this.partner(at) - at) * step < 0) break;
        at = this.partner(at);
      }
    }
    return -1;
  }

  /** A closing brace discards the brackets left open in its block, so a stray parenthesis affects only that block. */
  private pairBrackets(): void {
    const open: number[] = [];
    for (let at = 0; at < this.length; at++) {
      const word = this.word(at);
      if (word.length > 1) continue;
      if (word === "{" || word === "(" || word === "[") {
        if (open.push(at) > sourceLimits.nesting) {
          throw new LimitError(`brackets nest more than ${sourceLimits.nesting} deep`, this.start(at));
        }
        continue;
      }
      const opener = word === "}" ? "{" : word === ")" ? "(" : word === "]" ? "[" : undefined;
      if (!opener) continue;
      while (opener === "{" && open.length > 0 && this.word(open.at(-1) ?? -1) !== "{") open.pop();
      const partner = open.at(-1) ?? -1;
      if (this.word(partner) !== opener) continue;
      open.pop();
      this.partners[partner] = at;
      this.partners[at] = partner;
    }
  }
}
