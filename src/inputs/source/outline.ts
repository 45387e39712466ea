import { holdsStatements, isWithinHead, oldStyleEnd, type Scope, scopeOpenedBy } from "./blocks.js";
import type { Grammar } from "./grammar.js";
import { functionName, isName, nameInMacro, outerTokens, qualified } from "./signature.js";
import { isIdentifier, isMacroCase, statementWords, type Tokens, wordSet } from "./tokens.js";

const accessWords = wordSet("public private protected signals slots Q_SIGNALS Q_SLOTS");

/** A function, by the indexes of its tokens. */
export interface Definition {
  readonly name: string;
  /** Where `name` is taken from the arguments of a macro: the name by the macro. */
  readonly macroName?: string;
  readonly isStatic: boolean;
  readonly first: number;
  /** Where calls may begin: at a constructor's initializers, or else at the opening brace. */
  readonly body: number;
  readonly last: number;
}

/** Tokens that seem to hold a function, but couldn't be read as one. */
export interface Gap {
  readonly first: number;
  readonly last: number;
  readonly reason: string;
}

/** Walks the declarations of a file, through namespaces and classes, and records each function and each gap. */
export class Outline {
  readonly definitions: Definition[] = [];
  readonly gaps: Gap[] = [];
  /** The namespaces and classes that were entered, by their opening braces. */
  readonly scopes = new Map<number, Scope>();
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
    let afterFunction = from;
    let oldStyle: number | undefined;
    for (let at = from; at < to; ) {
      const word = tokens.word(at);
      let next = tokens.next(at);
      if (word === "{" && !isWithinHead(tokens, this.grammar.language, head, at)) {
        const isOldStyle = head === at && oldStyle !== undefined;
        next = this.readBlock(isOldStyle ? (oldStyle ?? head) : head, at, scope, isOldStyle);
        head = next;
        oldStyle = undefined;
        if (this.definitions.at(-1)?.last === next - 1) afterFunction = next;
      } else if (word === ";") {
        if (oldStyleEnd(tokens, head, at) !== undefined) oldStyle = head;
        head = next;
      } else if (word === "}") {
        this.readStrayBrace(afterFunction, at);
        head = next;
        afterFunction = next;
      } else if (word === ":" && accessWords.has(tokens.word(at - 1))) head = next;
      else if (word === "(" && this.readArguments(head, at, scope)) head = next;
      at = next;
    }
  }

  /** Reads the block that opens at `open`, and gives the token after it. */
  private readBlock(head: number, open: number, scope: Scope, isOldStyle: boolean): number {
    const { tokens } = this;
    const first = this.skipLooseMacros(this.skipProse(head, open), open);
    const outer = outerTokens(tokens, first, open);
    const close = tokens.partner(open);
    const equals = isOldStyle ? undefined : outer.find((at) => tokens.word(at) === "=");
    const inner =
      isOldStyle || equals !== undefined ? undefined : scopeOpenedBy(tokens, this.grammar.language, outer, open, scope);
    if (close < 0) {
      if (!inner) this.gaps.push({ first, last: this.likelyEnd(open), reason: "a brace is never closed" });
      return inner ? open + 1 : this.likelyEnd(open) + 1;
    }
    if (inner) {
      if (outer.some((at) => tokens.word(at) === "enum")) return close + 1;
      this.scopes.set(open, inner);
      this.readScope(open + 1, close, inner);
      return close + 1;
    }
    const end = isOldStyle ? (oldStyleEnd(tokens, first, open) ?? open) : open;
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
    const own = nameInMacro(tokens, outer, name);
    const names = own ? { name: prefix + own, macroName: prefix + name } : { name: prefix + name };
    this.definitions.push({ ...names, isStatic, first, body, last });
    return last + 1;
  }

  /** A block without a signature is data, or a variable that holds lambdas, or a body whose signature is a macro. */
  private readNameless(outer: number[], first: number, open: number, scope: Scope, isStatic: boolean): void {
    const { tokens } = this;
    const last = tokens.partner(open);
    if (!holdsStatements(tokens, this.grammar.language, open, last)) return;
    const end = outer.findIndex((at) => tokens.word(at) === "=");
    const variable = (end < 0 ? outer : outer.slice(0, end)).findLast((at) => isName(tokens.word(at)));
    if (variable === undefined || (end < 0 && variable !== open - 1)) return;
    const name = scope.prefix + qualified(tokens, first, variable, tokens.word(variable));
    this.definitions.push({ name, isStatic, first, body: open, last });
  }

  /** Takes statements among arguments, as in `REGISTER(name, [] { ... })`, for a function. Says if there were any. */
  private readArguments(head: number, open: number, scope: Scope): boolean {
    const { tokens } = this;
    const last = tokens.partner(open);
    const goesOn = /^(?:[{,:]|->|const|noexcept|override)$/.test(tokens.word(last + 1));
    if (goesOn || !isName(tokens.word(open - 1))) return false;
    if (!holdsStatements(tokens, this.grammar.language, open, last)) return false;
    const argument = tokens.word(open + 2) === "," ? `(${tokens.word(open + 1)})` : "";
    const name = scope.prefix + tokens.word(open - 1) + argument;
    this.definitions.push({ name, isStatic: false, first: this.skipLooseMacros(head, open), body: open, last });
    return true;
  }

  /** Statements before a brace that closes nothing: the function above was ended too early, or began in a macro. */
  private readStrayBrace(first: number, last: number): void {
    const words = this.tokens.slice(first, last);
    const startsStatement = (word: string, index: number): boolean =>
      statementWords.has(word) || (words[index + 1] === "(" && !isMacroCase(word) && (words[index - 1] ?? ";") === ";");
    if (words.some(startsStatement)) this.gaps.push({ first, last, reason: "a brace closes nothing" });
  }

  /** Skips lines of text above a signature, known by marks that no declaration has, such as a full stop. */
  private skipProse(head: number, open: number): number {
    const { tokens } = this;
    const outer = outerTokens(tokens, head, open);
    const mark = outer.findLast((at) => /^[.?@`]$/.test(tokens.word(at)));
    if (mark === undefined || outer.some((at) => at < mark && /^(?:=|<|requires)$/.test(tokens.word(at)))) return head;
    const line = this.lineOf(tokens.start(mark));
    const below = outer.filter((at) => this.lineOf(tokens.start(at)) > line);
    return below.some((at) => tokens.word(at) === "(") ? (below[0] ?? head) : head;
  }

  /** Skips macros without a semicolon that stand apart from the declaration after them, or form a list. */
  private skipLooseMacros(head: number, open: number): number {
    const { tokens } = this;
    let first = head;
    let previous = "";
    for (let at = head; isName(tokens.word(at)); ) {
      const hasArguments = tokens.word(at + 1) === "(";
      const next = hasArguments ? tokens.next(at + 1) : at + 1;
      const lines = this.lineOf(tokens.start(next)) - this.lineOf(tokens.start(next - 1));
      const isMacro = isMacroCase(tokens.word(at));
      if (next >= open || lines === 0 || !isIdentifier(tokens.word(next)) || tokens.word(next) === "try") break;
      if (!isMacro && hasArguments && tokens.word(next).startsWith("__")) break;
      const isRepeated = tokens.word(next) === tokens.word(at) || tokens.word(at) === previous;
      if ((lines > 1 || isRepeated) && (isMacro || hasArguments)) first = next;
      previous = tokens.word(at);
      at = next;
    }
    return first;
  }

  /** Where a block that is never closed seems to end: at the next `}` that starts a line. */
  private likelyEnd(open: number): number {
    const { tokens } = this;
    for (let at = open + 1; at < tokens.length; at++) {
      const start = tokens.start(at);
      if (tokens.word(at) === "}" && this.lineOf(start - 1) < this.lineOf(start)) return at;
    }
    return tokens.length - 1;
  }
}
