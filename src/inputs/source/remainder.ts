import type { Scope } from "./blocks.js";
import { type Declared, declaredBy, tagWords } from "./declarations.js";
import { asmWords, MacroCode, type Macros } from "./macros.js";
import type { Outline } from "./outline.js";
import { isName } from "./signature.js";
import { isIdentifier, isMacroCase, operatorWords, statementWords, type Tokens, typeWords, wordSet } from "./tokens.js";

/** So that a long list of small regions still fits in a prompt. */
const MOST_JOINED_TOKENS = 2000;

/** What follows one of these is worked out by the compiler. */
const constantWords = wordSet("constexpr typedef using concept");

/** Tokens by their indexes, with both ends included. */
export interface Extent {
  readonly first: number;
  last: number;
}

/**
 * Divides the tokens that an outline's functions and gaps leave over. Each goes to a declaration that is seen to hold no
 * code, or else to a region, which is reviewed as it stands.
 */
export class Remainder {
  readonly declarations: (Extent & Declared)[] = [];
  readonly regions: (Extent & { readonly name: string })[] = [];
  readonly #tokens: Tokens;
  readonly #scopes: Outline["scopes"];
  readonly #macros: Macros;
  /** In C, an initializer outside functions is a constant. */
  readonly #isC: boolean;
  /** The last token of each function and gap, by its first. */
  readonly #taken: Map<number, number>;

  constructor(tokens: Tokens, outline: Outline, macros: Macros, isC: boolean) {
    this.#tokens = tokens;
    this.#scopes = outline.scopes;
    this.#macros = macros;
    this.#isC = isC;
    this.#taken = new Map([...outline.definitions, ...outline.gaps].map(({ first, last }) => [first, last]));
    this.#readScope(0, tokens.length, { prefix: "", isAnonymous: false });
  }

  #readScope(from: number, to: number, scope: Scope): void {
    const tokens = this.#tokens;
    /** Where the declaration starts, and where its unchecked tokens do: after the body, if it defines a type. */
    let [first, unchecked] = [from, from];
    /** Where the tokens after the last function start. */
    let afterFunction = from;
    /** A macro has opened a function, which may go on up to the next. */
    let isInBody = false;
    const check = (end: number): void => {
      if (unchecked >= end) return;
      for (let at = unchecked; at < end && this.#macros.hasBraces && !isInBody; at++)
        isInBody = this.#macros.codeIn(tokens.word(at)) === MacroCode.brace;
      const isStatement = unchecked === first && this.#isStatement(first, end, scope);
      // Macros hold this function's signature and braces, so its variables look like globals.
      if (isStatement && !isCall(tokens, first, end)) this.#addRegion(afterFunction, end, scope);
      else if (isInBody || isStatement || this.#holdsCode(unchecked, end)) this.#addRegion(unchecked, end, scope);
    };
    const finish = (end: number, next = end): void => {
      check(end);
      if (first < end && scope.className === undefined && !/^[;}]$/.test(tokens.word(first)))
        this.declarations.push({ first, last: end - 1, ...declaredBy(tokens, first, end) });
      first = unchecked = next;
    };
    for (let at = from; at < to; ) {
      const taken = this.#taken.get(at);
      const inner = this.#scopes.get(at);
      const next = taken === undefined ? tokens.next(at) : taken + 1;
      const word = tokens.word(at);
      if (taken !== undefined) {
        finish(at, next);
        afterFunction = next;
        isInBody = false;
      } else if (inner) {
        const isType = inner.className !== undefined && inner !== scope;
        check(at);
        this.#readScope(at + 1, next - 1, inner);
        unchecked = next;
        afterFunction = tokens.word(next) === ";" ? next + 1 : next;
        if (!isType) first = next;
      } else if (word === ";" || word === "}") finish(next);
      else if (word === ":" && /^(?:public|private|protected)$/.test(tokens.word(at - 1)) && scope.className)
        finish(next);
      at = next;
    }
    finish(to);
  }

  /** Regions that overlap become one, and so do short ones that touch. */
  #addRegion(from: number, to: number, { prefix }: Scope): void {
    const tokens = this.#tokens;
    const previous = this.regions.at(-1);
    const touches = previous?.last === from - 1 && to - previous.first <= MOST_JOINED_TOKENS;
    if (previous && previous.first <= from && (touches || previous.last >= from)) {
      previous.last = to - 1;
      return;
    }
    const words = tokens.slice(from, Math.min(to, from + 100));
    const open = words.indexOf("(");
    const [declared] = declaredBy(tokens, from, from + words.length).names;
    const isMacro = open === 1 && isName(words[0] ?? "") && isName(words[2] ?? "");
    const name = isMacro ? `${words[0]}(${words[2]})` : (declared ?? words.find(isIdentifier) ?? "statements");
    while ((this.regions.at(-1)?.first ?? -1) >= from) this.regions.pop();
    this.regions.push({ first: from, last: to - 1, name: prefix + (asmWords.has(words[0] ?? "") ? "asm" : name) });
  }

  /** Whether tokens that end in a semicolon lack the shape of a declaration. */
  #isStatement(from: number, to: number, { className }: Scope): boolean {
    const tokens = this.#tokens;
    if (tokens.word(to - 1) !== ";" || to - from < 2) return false;
    let at = from;
    // Macros may open a function.
    while (isMacroCase(tokens.word(at)) && tokens.word(at) !== className) at = afterUse(tokens, at);
    const [word, next] = [tokens.word(at), tokens.word(at + 1)];
    if (statementWords.has(word) || word === "break" || word === "continue") return true;
    if (at > from) return isName(word) && word !== className && isCall(tokens, at, to) && hasValues(tokens, at + 1);
    if (!isIdentifier(word)) return /^[*(+\-!]$/.test(word);
    if (!isName(word) || tagWords.has(word) || word === "operator" || word === className) return false;
    if (next === "(")
      return (
        isCall(tokens, at, to) && !/static_?assert/i.test(word) && (this.#macros.codeIn(word) ?? 9) > MacroCode.call
      );
    if (next === "[") return tokens.word(at + 2) !== "[";
    return /^(?:[=.+\-/|^%]|->)$/.test(next) || (/^[*&<]$/.test(next) && /^[=<]$/.test(tokens.word(at + 2)));
  }

  /** Whether there is a block, a lambda, assembly, a call, or a macro that may stand for one of them. */
  #holdsCode(from: number, to: number): boolean {
    const tokens = this.#tokens;
    /** The ends of the groups around a token, and whether each is the body of a type. */
    const groups: { readonly close: number; readonly isType: boolean }[] = [];
    let [isValue, isConstant, isTagged] = [false, false, false];
    /** Where the next of the macros that open the declaration may start. */
    let leading = from;
    let argumentsEnd = from;
    for (let at = from; at < to; at++) {
      const word = tokens.word(at);
      if (at === groups.at(-1)?.close) groups.pop();
      else if (word === "[" && tokens.word(at + 1) === "[" && !holdsBrace(tokens, at)) at = tokens.next(at) - 1;
      else if (word === "=") isValue = true;
      else if (word === ";" && groups.at(-1)?.isType === false) return true;
      else if (word === "(" || word === "[" || word === "{") {
        if (word === "{" && !isValue && !isTagged && groups.length === 0 && isBody(tokens, from, at)) return true;
        if (word === "(" && isValue && !isConstant && !this.#isC && callsValue(tokens, at)) return true;
        if (word === "[" && !this.#isC && isLambda(tokens, at)) return true;
        const isType = word === "{" && isTagged && !this.#isEnum(from, at) && tokens.word(at - 1) !== ")";
        if (tokens.partner(at) > at) groups.push({ close: tokens.partner(at), isType });
      } else if (word.charCodeAt(0) > 57 || word[0] === "$") {
        const code = this.#macros.codeIn(word);
        const isCalled = tokens.word(at + 1) === "(";
        if (statementWords.has(word) || (asmWords.has(word) && at === leading)) return true;
        const standsAlone = at === leading || (groups.length === 0 && !isValue && tokens.word(at - 1) !== ")");
        const isRun = (isValue && !this.#isC && !isConstant) || (at < argumentsEnd && !isValue);
        if (
          (code ?? 0) >= MacroCode.function ||
          (code && (isRun || (standsAlone && (code > MacroCode.call || !this.#isC))))
        )
          return true;
        if (tagWords.has(word)) isTagged = true;
        if (constantWords.has(word) && groups.length === 0) isConstant = true;
        else if (word === "enum") at = enumeratorsEnd(tokens, at);
        else if (word === "template") at = Math.max(at, tokens.word(at + 1) === "<" ? tokens.anglePartner(at + 1) : at);
        else if (word === "requires" && !this.#isC) at = requirementsEnd(tokens, at);
        else if (word === "__extension__" && at === leading) leading++;
        else if (word === "new" && isRun) return true;
        else if (isCalled && operatorWords.has(word) && !holdsBrace(tokens, at + 1)) at = tokens.next(at + 1) - 1;
        else if (at === leading && isName(word) && (isCalled || isMacroCase(word))) {
          leading = afterUse(tokens, at);
          if (isCalled && code === undefined && mayDefine(tokens, at, to)) return true;
          if (isCalled && (leading >= to || tokens.word(leading) === ";")) argumentsEnd = leading;
        } else if (code === undefined && !isConstant && (isCalled || (isValue && tokens.word(at + 1) === "<"))) {
          const canRun =
            isRun || (isValue ? groups.length === 0 && !isMacroCase(word) : !this.#isC && groups.length > 0);
          if (canRun && callsFunction(tokens, at, isValue, groups.length > 0)) return true;
        }
      }
    }
    return this.#hasMissingBody(from, to);
  }

  #isEnum(from: number, open: number): boolean {
    return this.#tokens.slice(Math.max(from, open - 4), open).includes("enum");
  }

  /** A signature that no semicolon ends: a macro or an included file holds the body. */
  #hasMissingBody(from: number, to: number): boolean {
    const tokens = this.#tokens;
    if (tokens.word(to - 1) === ";") return false;
    for (let at = from + 1; at < to; at = tokens.next(at)) {
      const [type, name] = [tokens.word(at - 1), tokens.word(at)];
      if (tokens.word(at + 1) !== "(" || !isName(name) || isMacroCase(name) || name.startsWith("__")) continue;
      if (typeWords.has(type) || type === "*" || (isName(type) && !isMacroCase(type))) return true;
    }
    return false;
  }
}

/** The token after a name and its arguments, if it has any. */
function afterUse(tokens: Tokens, at: number): number {
  return tokens.word(at + 1) === "(" ? tokens.next(at + 1) : at + 1;
}

/** Whether the tokens are `name(...);` and no more. */
function isCall(tokens: Tokens, at: number, to: number): boolean {
  return tokens.word(at + 1) === "(" && tokens.next(at + 1) === to - 1;
}

/** Whether the parentheses start like the arguments of a call rather than the parameters of a prototype. */
function hasValues(tokens: Tokens, open: number): boolean {
  const [first, second] = [tokens.word(open + 1), tokens.word(open + 2)];
  if (/^["'\d&*]/.test(first)) return true;
  return /^[a-z]/.test(first) && isName(first) && !/_t$|_type$|[A-Z]/.test(first) && /^(?:[,).+-]|->)$/.test(second);
}

/** The brace that closes the constants of the enum at `at`, or `at` if it lists none. */
function enumeratorsEnd(tokens: Tokens, at: number): number {
  const head = /^enum(?: class| struct)?(?: \w+)?(?: :(?: \w+| ::)+)? \{/.exec(tokens.slice(at, at + 10).join(" "));
  const open = at + (head?.[0].split(" ").length ?? 1) - 1;
  const isList = head && !tokens.slice(open, tokens.next(open)).includes(";");
  return isList ? tokens.next(open) - 1 : at;
}

/** Whether the parentheses at `open` call what an expression gives: `(*read)(b)` or `table[0](b)`, unlike `(size_t)(n)`. */
function callsValue(tokens: Tokens, open: number): boolean {
  if (tokens.word(open - 1) === "]") return true;
  const name = tokens.word(open - 2);
  return (
    tokens.word(open - 1) === ")" &&
    isName(name) &&
    /^[a-z]/.test(name) &&
    !/_t$|_type$|^u?\w*int\d*$|^[usf]\d+$/.test(name)
  );
}

/** The last token of `requires (T a) { a.size(); }`, whose statements never run, or else `at`. */
function requirementsEnd(tokens: Tokens, at: number): number {
  const open = afterUse(tokens, at);
  const isExpression = /^(?:requires|&&|\|\||[=(!])$/.test(tokens.word(at - 1)) && tokens.word(open) === "{";
  return isExpression ? tokens.next(open) - 1 : at;
}

function holdsBrace(tokens: Tokens, open: number): boolean {
  for (let at = open; at < tokens.partner(open); at++) if (tokens.word(at) === "{") return true;
  return false;
}

/** Braces after a signature, or ones that nothing ends as an initializer would be ended. */
function isBody(tokens: Tokens, from: number, open: number): boolean {
  if (open === from || tokens.word(open - 1) === "," || tokens.partner(open) < 0) return false;
  return tokens.word(open - 1) === ")" || !/^[;,]$/.test(tokens.word(tokens.next(open)));
}

function isLambda(tokens: Tokens, open: number): boolean {
  const previous = tokens.word(open - 1);
  if (isIdentifier(previous) || /^[\])>]$/.test(previous) || tokens.word(open + 1) === "[") return false;
  return /^[({<]$/.test(tokens.word(tokens.next(open)));
}

/** A macro with arguments that is not part of a declaration. As a function needs no semicolon, it may define one. */
function mayDefine(tokens: Tokens, at: number, to: number): boolean {
  const next = tokens.next(at + 1);
  if (!isIdentifier(tokens.word(at + 2)) || /WARN|DIAG|PRAGMA|NAMESPACE/i.test(tokens.word(at))) return false;
  return next >= to || (tokens.word(next) === tokens.word(at) && tokens.word(next + 1) === "(");
}

/** Whether the name at `at` is that of a function being called, in an initializer or among arguments. */
function callsFunction(tokens: Tokens, at: number, isValue: boolean, isNested: boolean): boolean {
  const [name, previous] = [tokens.word(at), tokens.word(at - 1)];
  const open = tokens.word(at + 1) === "<" ? tokens.anglePartner(at + 1) + 1 : at + 1;
  if (!isName(name) || tokens.word(open) !== "(" || /_cast$|_t$|_type$|offsetof$/.test(name)) return false;
  // These declare a parameter: `handler (*next)(int)`, `int compare(int)` and `function<Result(int)>`.
  if (/^[([]$/.test(tokens.word(tokens.next(open)))) return isValue && !/^[*&]$/.test(tokens.word(open + 1));
  if (!isValue && previous === "*" && hasValues(tokens, open)) return true;
  if (!isValue && (isIdentifier(previous) || /^[*&<>)]$/.test(previous) || tokens.word(tokens.next(open)) === ">"))
    return false;
  // An annotation of a parameter, and `T value = T()`.
  if ((!isValue && isIdentifier(tokens.word(tokens.next(open)))) || name === tokens.word(at - 3)) return false;
  if (!isNested && !isMacroCase(name)) return true;
  // In a table or a default argument, `Point(0, 0)` and `FLAG(READ)` only make a value.
  if (/^[a-z_]/.test(name) && tokens.partner(open) > open + 1 && !isMacroCase(name)) return true;
  if (isNested && isMacroCase(name)) return false;
  return tokens.slice(open + 1, tokens.partner(open)).some((word) => /^[a-z]/.test(word) && isName(word));
}
