import type { Grammar } from "./grammar.js";
import { functionName, isName, outerTokens, qualified } from "./signature.js";
import { isIdentifier, isMacroCase, type Tokens, wordSet } from "./tokens.js";

const classKeys = wordSet("class struct union enum");
const accessWords = wordSet("public private protected signals slots Q_SIGNALS Q_SLOTS");
const qualifiers = wordSet("const volatile noexcept override final try");

/** A function, by the indexes of its tokens. */
export interface Definition {
  readonly name: string;
  readonly isStatic: boolean;
  readonly first: number;
  /** Where calls may begin: at a constructor's initializers, or else at the opening brace. */
  readonly body: number;
  readonly last: number;
}

/** Tokens that seem to hold a function. */
export interface Gap {
  readonly first: number;
  readonly last: number;
  readonly reason: string;
}

interface Scope {
  readonly prefix: string;
  readonly className?: string;
  readonly isAnonymous: boolean;
}

/** Walks the declarations of a file, through namespaces and classes, and accounts for each block that it meets. */
export class Outline {
  readonly definitions: Definition[] = [];
  readonly gaps: Gap[] = [];
  private readonly tokens: Tokens;
  private readonly grammar: Grammar;
  private readonly lineOf: (offset: number) => number;

  constructor(tokens: Tokens, grammar: Grammar, lineOf: (offset: number) => number) {
    this.tokens = tokens;
    this.grammar = grammar;
    this.lineOf = lineOf;
    this.readScope(0, tokens.length, { prefix: "", isAnonymous: false });
  }

  private readScope(from: number, to: number, scope: Scope): void {
    const { tokens } = this;
    let head = from;
    let oldStyle: number | undefined;
    for (let at = from; at < to; ) {
      const word = tokens.word(at);
      let next = tokens.next(at);
      if (word === "{" && !this.isWithinHead(head, at)) {
        const isOldStyle = head === at && oldStyle !== undefined;
        next = this.readBlock(isOldStyle ? (oldStyle ?? head) : head, at, scope, isOldStyle);
        head = next;
        oldStyle = undefined;
      } else if (word === ";") {
        if (this.oldStyleEnd(head, at) !== undefined) oldStyle = head;
        head = next;
      } else if (word === "}") {
        this.readStrayBrace(head, at);
        head = next;
      } else if (word === ":" && accessWords.has(tokens.word(at - 1))) head = next;
      else if (word === "(") this.readArguments(head, at, scope);
      at = next;
    }
  }

  /** Reads the block that opens at `open`, and gives the token after it. */
  private readBlock(head: number, open: number, scope: Scope, isOldStyle: boolean): number {
    const { tokens } = this;
    const first = this.skipLooseMacros(head, open);
    const outer = outerTokens(tokens, first, open);
    const close = tokens.partner(open);
    const equals = isOldStyle ? undefined : outer.find((at) => tokens.word(at) === "=");
    const inner = isOldStyle || equals !== undefined ? undefined : this.scopeOpenedBy(outer, open, scope);
    if (close < 0) {
      if (!inner) this.gaps.push({ first, last: this.lastIndented(open), reason: "a brace is never closed" });
      return inner ? open + 1 : this.lastIndented(open) + 1;
    }
    if (inner) {
      if (!outer.some((at) => tokens.word(at) === "enum")) this.readScope(open + 1, close, inner);
      return close + 1;
    }
    const end = isOldStyle ? (this.oldStyleEnd(first, open) ?? open) : open;
    const name = equals === undefined ? functionName(tokens, first, end, this.grammar, scope.className) : undefined;
    const has = (word: string): boolean => outer.some((at) => at < end && tokens.word(at) === word);
    const isStatic = scope.isAnonymous || (scope.className === undefined && has("static"));
    if (name === undefined) {
      this.readNameless(outer, first, open, scope, isStatic);
      return close + 1;
    }
    let last = close;
    while (tokens.word(last + 1) === "catch" && tokens.word(tokens.next(last + 2)) === "{") {
      last = tokens.next(tokens.next(last + 2)) - 1;
    }
    const body = outer.find((at) => tokens.word(at) === ":") ?? open;
    const prefix = has("friend") ? scope.prefix.replace(/[^:]+::$/, "") : scope.prefix;
    this.definitions.push({ name: prefix + name, isStatic, first, body, last });
    return last + 1;
  }

  /** A block without a signature is data, or a variable that holds lambdas, or a body whose signature is a macro. */
  private readNameless(outer: number[], first: number, open: number, scope: Scope, isStatic: boolean): void {
    const { tokens } = this;
    const last = tokens.partner(open);
    if (!this.holdsStatements(open, last)) return;
    const end = outer.findIndex((at) => tokens.word(at) === "=");
    const variable = (end < 0 ? outer : outer.slice(0, end)).findLast((at) => isName(tokens.word(at)));
    if (variable === undefined || (end < 0 && variable !== open - 1)) {
      this.gaps.push({ first, last, reason: "a block has no signature that could be read" });
      return;
    }
    const name = scope.prefix + qualified(tokens, first, variable, tokens.word(variable));
    this.definitions.push({ name, isStatic, first, body: open, last });
  }

  /** Statements among the arguments of a macro or constructor, as in `REGISTER(name, [] { ... })`. */
  private readArguments(head: number, open: number, scope: Scope): void {
    const { tokens } = this;
    const last = tokens.partner(open);
    if (!isName(tokens.word(open - 1)) || !this.holdsStatements(open, last)) return;
    if (/^[{,:]$/.test(tokens.word(last + 1))) return;
    const argument = tokens.word(open + 2) === "," ? `(${tokens.word(open + 1)})` : "";
    const name = scope.prefix + tokens.word(open - 1) + argument;
    this.definitions.push({ name, isStatic: false, first: this.skipLooseMacros(head, open), body: open, last });
  }

  /** Statements before a brace that closes nothing: the function above was ended too early, or began in a macro. */
  private readStrayBrace(head: number, close: number): void {
    const { tokens } = this;
    const first = Math.max(this.definitions.at(-1)?.last ?? -1, this.gaps.at(-1)?.last ?? -1) + 1;
    if (first < close && tokens.slice(first, close).includes("(")) {
      this.gaps.push({ first: Math.min(first, head), last: close, reason: "a brace closes nothing" });
    }
  }

  /** Whether the tokens hold a semicolon in a block that is not the body of a type. */
  private holdsStatements(open: number, close: number): boolean {
    const { tokens } = this;
    for (let at = open; at < close; at++) {
      if (tokens.word(at) !== "{") continue;
      if (classKeys.has(tokens.word(at - 1)) || classKeys.has(tokens.word(at - 2))) at = tokens.next(at) - 1;
      else {
        for (let inner = at + 1; inner < tokens.partner(at); inner = tokens.next(inner)) {
          if (tokens.word(inner) === ";") return true;
        }
      }
    }
    return false;
  }

  private scopeOpenedBy(outer: readonly number[], open: number, scope: Scope): Scope | undefined {
    const { tokens } = this;
    if (tokens.word(open - 2) === "extern" && tokens.word(open - 1).startsWith('"')) return scope;
    const isKey = (word: string): boolean =>
      classKeys.has(word) || (word === "namespace" && this.grammar.language === "cpp");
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
    if (rest.some(isParameters) || tokens.word(key - 1) === "->") return undefined;
    return { prefix, className: last === undefined ? "" : tokens.word(last), isAnonymous: scope.isAnonymous };
  }

  /** Braces that come before a body: a member's initializer, a requires-expression, or a template argument. */
  private isWithinHead(head: number, open: number): boolean {
    const { tokens } = this;
    if (this.grammar.language === "c" || tokens.partner(open) < 0 || head === open) return false;
    const previous = tokens.word(open - 1);
    const keyword = previous === ")" ? tokens.partner(open - 1) - 1 : open - 1;
    if (tokens.word(keyword) === "requires" && /^(?:requires|&&|\|\||=)$/.test(tokens.word(keyword - 1))) return true;
    const next = tokens.word(tokens.next(open));
    return /^(?:[{,>]|\.\.\.|::|&&|\|\|)$/.test(next) && this.endsValue(open) && (next !== "::" || previous === ">");
  }

  private endsValue(open: number): boolean {
    const previous = this.tokens.word(open - 1);
    const isShort = this.tokens.partner(open) === open + 1;
    if (this.tokens.word(this.tokens.next(open)) === "::") return isShort;
    return previous === ">" || (isIdentifier(previous) && !qualifiers.has(previous));
  }

  /** The token after the parameters, if this starts a K&R definition: `int add(a, b) int a`. */
  private oldStyleEnd(from: number, to: number): number | undefined {
    const { tokens } = this;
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

  /** Skips macros without a semicolon that stand apart from the declaration after them. */
  private skipLooseMacros(head: number, open: number): number {
    const { tokens } = this;
    let first = head;
    for (let at = head; isName(tokens.word(at)); ) {
      const hasArguments = tokens.word(at + 1) === "(";
      const next = hasArguments ? tokens.next(at + 1) : at + 1;
      const lines = this.lineOf(tokens.start(next)) - this.lineOf(tokens.start(next - 1));
      const isMacro = isMacroCase(tokens.word(at));
      if (next >= open || lines === 0 || !isIdentifier(tokens.word(next)) || tokens.word(next) === "try") break;
      if (!isMacro && hasArguments && tokens.word(next).startsWith("__")) break;
      if (lines > 1 && (isMacro || hasArguments)) first = next;
      at = next;
    }
    return first;
  }

  /** Where a block that is never closed seems to end: before the next declaration that starts a line after a `}`. */
  private lastIndented(open: number): number {
    const { tokens } = this;
    for (let at = open + 1; at < tokens.length; at++) {
      const start = tokens.start(at);
      if (tokens.word(at) === "}" && this.lineOf(start - 1) < this.lineOf(start)) return at;
    }
    return tokens.length - 1;
  }
}
