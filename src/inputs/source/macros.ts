import { append } from "../../../core/append.js";
import type { Directive } from "./configurations.js";
import { tagWords } from "./declarations.js";
import { isName } from "./signature.js";
import { isIdentifier, isMacroCase, operatorWords, statementWords, wordSet } from "./tokens.js";

export const asmWords = wordSet("asm __asm __asm__");

/**
 * What a macro's text holds, from least to most:
 * - `call`: an expression that calls a function;
 * - `statement`: what can stand only within a function;
 * - `function`: a function, a body or a lambda;
 * - `brace`: one brace of a body, so that the code around its use may be the rest.
 */
export const MacroCode = { none: 0, call: 1, statement: 2, function: 3, brace: 4 } as const;

/** What the words of a `#define` hold, apart from the macros that they use. */
export function codeInMacro(words: readonly string[]): number {
  const from = bodyStart(words);
  const first = words[from] ?? "";
  let code: number = MacroCode.none;
  /** For each open brace, whether it is the body of a type. */
  const open: boolean[] = [];
  let hasBlock = false;
  let isUnbalanced = false;
  let tag = false;
  let parentheses = 0;
  let isExpression = false;
  for (let at = from; at < words.length; at++) {
    const word = words[at] as string;
    const previous = words[at - 1] ?? "";
    if (word === "{") {
      open.push(tag && previous !== ")" && previous !== "const");
      // A block that is the first thing in a macro's parentheses is a statement expression.
      if (open.length === 1 && previous === "(") isExpression = true;
      // Unlike `(struct point){ 0 }`, which has no name before its parentheses, this is a signature.
      if (previous === ")" && at > from && followsName(words, from, at - 1)) hasBlock = true;
    } else if (word === "}") isUnbalanced ||= open.length === 0;
    else if (word === ";" && open.at(-1) === false) hasBlock = true;
    else if (word === "(" && at > from && isCall(words, from, at)) code ||= MacroCode.call;
    if (word === "}") open.pop();
    if (word === "(") parentheses++;
    if (word === ")") parentheses--;
    if (statementWords.has(word) || asmWords.has(word)) {
      code = MacroCode.statement;
      if (open.length === 0 && !hasBlock && statementWords.has(word)) isExpression = true;
    }
    tag = tagWords.has(word) ? parentheses === 0 || open.length > 0 : tag && !/^[;={]$/.test(word);
  }
  // A brace that is left open or closes nothing may begin or end a function, unless it is that of a namespace.
  isUnbalanced ||= open.includes(false) && !words.includes("namespace") && !words[from + 1]?.startsWith('"C');
  if (isUnbalanced && words.slice(from).some((word) => word !== "}" && word !== ";")) return MacroCode.brace;
  if (!hasBlock) return code;
  return isExpression || statementWords.has(first) ? MacroCode.statement : MacroCode.function;
}

/** Skips the macro's name and what can be its parameters. */
function bodyStart(words: readonly string[]): number {
  if (words[2] !== "(") return 2;
  let at = 3;
  while (/^(?:[\w$]+|,|\.\.\.)$/.test(words[at] ?? "")) at++;
  return words[at] === ")" ? at + 1 : 2;
}

/** After a type, a name with parentheses is being declared; after two parentheses, it is an attribute. */
function isCall(words: readonly string[], from: number, open: number): boolean {
  const [name = "", before = ""] = [words[open - 1], open - 2 < from ? "" : words[open - 2]];
  if (!isName(name) || isMacroCase(name) || isIdentifier(before) || before === "*" || before === "#") return false;
  return before !== "(" || !words.slice(Math.max(0, open - 4), open - 2).some((word) => operatorWords.has(word));
}

function followsName(words: readonly string[], from: number, close: number): boolean {
  for (let at = close, depth = 0; at > Math.max(from, close - 500); at--) {
    if (words[at] === ")") depth++;
    else if (words[at] === "(" && --depth === 0) return isName(words[at - 1] ?? "") || words[at - 1] === "]";
  }
  return false;
}

/** A `#define`, with what its own words hold. */
export type Define = Directive & { readonly code: number };

/** The macros that one file defines. */
export class Macros {
  /** Whether any holds one brace of a body. */
  readonly hasBraces: boolean;
  readonly #code = new Map<string, number>();
  readonly #definitions: readonly Define[];

  constructor(definitions: readonly Define[]) {
    this.#definitions = definitions;
    this.hasBraces = definitions.some(({ code }) => code === MacroCode.brace);
    const raised: string[] = [];
    for (const { words, code } of definitions) this.#raise(words[1] ?? "", code, raised);
    if (raised.length === 0) return;
    const users = new Map<string, string[]>();
    for (const { words } of definitions) {
      for (let at = 2; at < words.length; at++) {
        const word = words[at] as string;
        if (this.#code.has(word)) append(users, word, words[1] ?? "");
      }
    }
    for (const name of raised)
      for (const user of users.get(name) ?? []) this.#raise(user, this.codeIn(name) ?? 0, raised);
  }

  /** The most that a macro holds, itself or through others. `undefined` if the file doesn't define it. */
  codeIn(name: string): number | undefined {
    return this.#code.get(name);
  }

  /** The definitions with code that no function shows: they make functions, or code outside functions uses them. */
  outsideFunctions(usedOutside: Iterable<string>): Define[] {
    const makers = this.#definitions.filter(({ words }) => (this.codeIn(words[1] ?? "") ?? 0) >= MacroCode.function);
    const used = new Set([...usedOutside, ...makers.map(({ words }) => words[1] ?? "")]);
    if (used.size === 0) return [];
    const byName = new Map<string, Define[]>();
    for (const one of this.#definitions) append(byName, one.words[1] ?? "", one);
    const found: Define[] = [];
    for (const name of used) {
      for (const one of byName.get(name) ?? []) {
        if (one.code > MacroCode.none) found.push(one);
        for (const word of one.words) if (this.codeIn(word)) used.add(word);
      }
    }
    return found;
  }

  #raise(name: string, code: number, raised: string[]): void {
    if (code <= (this.#code.get(name) ?? -1)) return;
    this.#code.set(name, code);
    if (code > MacroCode.none) raised.push(name);
  }
}
