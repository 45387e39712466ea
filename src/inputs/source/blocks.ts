import type { SourceLanguage } from "./grammar.js";
import { isName, qualified } from "./signature.js";
import { isIdentifier, isMacroCase, type Tokens, wordSet } from "./tokens.js";

const classKeys = wordSet("class struct union enum");
const qualifiers = wordSet("const volatile noexcept override final try");

/** The namespaces and classes around a declaration. */
export interface Scope {
  readonly prefix: string;
  readonly className?: string;
  readonly isAnonymous: boolean;
}

/** Whether the tokens hold a semicolon in a block that is not the body of a type. */
export function holdsStatements(tokens: Tokens, language: SourceLanguage, open: number, close: number): boolean {
  for (let at = open; at < close; at++) {
    // In C these are the arguments of a macro that an outer macro takes, not a body.
    if (at > open && tokens.word(at) === "(" && language === "c") at = tokens.next(at) - 1;
    if (tokens.word(at) !== "{" || classKeys.has(tokens.word(at - 1)) || classKeys.has(tokens.word(at - 2))) continue;
    for (let inner = at + 1; inner < tokens.partner(at); inner = tokens.next(inner)) {
      if (tokens.word(inner) === ";") return true;
    }
  }
  return false;
}

/** The scope within the block at `open`, if `outer` heads a namespace, a type or `extern "C"`. */
export function scopeOpenedBy(
  tokens: Tokens,
  language: SourceLanguage,
  outer: readonly number[],
  open: number,
  scope: Scope,
): Scope | undefined {
  if (tokens.word(open - 2) === "extern" && tokens.word(open - 1).startsWith('"')) return scope;
  const isKey = (word: string): boolean =>
    word === "class" || word === "namespace" ? language === "cpp" : classKeys.has(word);
  const position = outer.findLastIndex((at) => isKey(tokens.word(at)));
  const key = outer[position];
  if (key === undefined) return undefined;
  const colon = outer.findIndex((at, index) => index > position && tokens.word(at) === ":");
  const rest = outer.slice(position + 1, colon < 0 ? undefined : colon);
  const names = rest.filter((at) => isName(tokens.word(at)) && tokens.word(at + 1) !== "(");
  const last = names.findLast((at) => !qualifiers.has(tokens.word(at)) && !isMacroCase(tokens.word(at))) ?? names[0];
  const name = last === undefined ? "" : qualified(tokens, key + 1, last, tokens.word(last));
  const prefix = name ? `${scope.prefix}${name}::` : scope.prefix;
  if (tokens.word(key) === "namespace" && !rest.some((at) => tokens.word(at) === "*")) {
    return { prefix, isAnonymous: scope.isAnonymous || !name };
  }
  // In `struct page *first(void)` the type is what a function returns; in `struct ALIGN(8) page` it is not.
  const isParameters = (at: number): boolean =>
    tokens.word(at) === "(" &&
    at > (names[0] ?? open) &&
    !/^(?:__attribute|__declspec|alignas|__aligned)/.test(tokens.word(at - 1)) &&
    !(isMacroCase(tokens.word(at - 1)) && at < (last ?? 0));
  // In `enum mode (pick)(void)` and `struct row (*rows(void))[4]`, parentheses enclose the function's name.
  const isDeclarator = (at: number): boolean =>
    tokens.word(at) === "(" &&
    /^(?:\(|\[)$/.test(tokens.word(tokens.next(at))) &&
    tokens.word(tokens.next(at) + 1) !== "[";
  if (rest.some(isParameters) || rest.some(isDeclarator) || tokens.word(key - 1) === "->") return undefined;
  return { prefix, className: last === undefined ? "" : tokens.word(last), isAnonymous: scope.isAnonymous };
}

/** Braces that come before a body: a member's initializer, a requires-expression, or a template argument. */
export function isWithinHead(tokens: Tokens, language: SourceLanguage, head: number, open: number): boolean {
  if (language === "c" || tokens.partner(open) < 0 || head === open) return false;
  const previous = tokens.word(open - 1);
  const keyword = previous === ")" ? tokens.partner(open - 1) - 1 : open - 1;
  if (tokens.word(keyword) === "requires" && /^(?:requires|&&|\|\||=)$/.test(tokens.word(keyword - 1))) return true;
  const next = tokens.word(tokens.next(open));
  return /^(?:[{,>]|\.\.\.|::|&&|\|\|)$/.test(next) && endsValue(tokens, open) && (next !== "::" || previous === ">");
}

function endsValue(tokens: Tokens, open: number): boolean {
  const previous = tokens.word(open - 1);
  const isShort = tokens.partner(open) === open + 1;
  if (tokens.word(tokens.next(open)) === "::") return isShort;
  return previous === ">" || (isIdentifier(previous) && !qualifiers.has(previous));
}

/** The token after the parameters, if this starts a K&R definition: `int add(a, b) int a`. */
export function oldStyleEnd(tokens: Tokens, from: number, to: number): number | undefined {
  for (let at = from; at < to; at = tokens.next(at)) {
    if (tokens.word(at) !== "(" || !isName(tokens.word(at - 1))) continue;
    const after = tokens.next(at);
    if (after >= to || !isIdentifier(tokens.word(after))) continue;
    const names = tokens.slice(at + 1, after - 1);
    if (!names.every((word, index) => (index % 2 ? word === "," : isName(word)))) continue;
    for (let inner = after; inner < Math.min(to, after + 30); inner++) {
      if (tokens.word(inner) !== "," && names.includes(tokens.word(inner))) return after;
    }
  }
  return undefined;
}
