import type { Grammar } from "./grammar.js";
import { LimitError, sourceLimits } from "./limits.js";
import {
  isIdentifier,
  isMacroCase,
  longestTemplateArguments,
  operatorWords,
  statementWords,
  type Tokens,
  typeWords,
  wordSet,
} from "./tokens.js";

const specifiers = wordSet("static inline extern virtual explicit friend constexpr template struct");

/**
 * The tokens from `from` up to `to` that stand outside brackets and template arguments. A group counts as its opener.
 */
export function outerTokens(tokens: Tokens, from: number, to: number): number[] {
  const outer: number[] = [];
  for (let at = from; at < to; at = tokens.next(at)) {
    outer.push(at);
    if (isOperator(tokens, at) && /^[^\w(;,)]/.test(tokens.word(at + 1))) {
      while (at + 1 < to && /^[^\w(;]/.test(tokens.word(at + 1))) at++;
    } else if (tokens.word(at) === "<") {
      const close = tokens.anglePartner(at);
      if (close > at && close < to) at = close;
      else if (tokens.word(at - 1) === "template") at = templateEnd(tokens, at, to);
    }
  }
  return outer;
}

/** The end of template parameters that hold a comparison: the `>` before the declaration's first keyword. */
function templateEnd(tokens: Tokens, open: number, to: number): number {
  for (let at = open; at < Math.min(to, open + longestTemplateArguments); at = tokens.next(at)) {
    const next = tokens.word(at + 1);
    if (tokens.word(at) === ">" && (specifiers.has(next) || typeWords.has(next) || next === "class")) return at;
  }
  return open;
}

/** Where an attribute in double square brackets starts if one ends just before `index`, or else `index`. */
function beforeAttribute(tokens: Tokens, index: number): number {
  const open = tokens.word(index - 1) === "]" ? tokens.partner(index - 1) : -1;
  return open >= 0 && tokens.word(open + 1) === "[" ? open : index;
}

/** In C, `operator` is a name like any other. */
function isOperator(tokens: Tokens, at: number): boolean {
  if (tokens.word(at) !== "operator" || tokens.word(at - 1) === "struct") return false;
  return tokens.word(at + 1) !== "(" || (tokens.word(at + 2) === ")" && tokens.word(at + 3) !== "{");
}

/** Whether the word can name a function. */
export function isName(word: string): boolean {
  return isIdentifier(word) && !operatorWords.has(word) && !typeWords.has(word) && !statementWords.has(word);
}

/** The name of the function whose signature runs from `from` up to `to`, if it is one. */
export function functionName(
  tokens: Tokens,
  from: number,
  to: number,
  grammar: Grammar,
  className: string | undefined,
): string | undefined {
  const lists = parameterLists(tokens, from, to);
  // Nested declarators need the grammar; if macros keep it from parsing, `likeliest` chooses.
  const nested = lists.some((open) => tokens.word(open - 1) === ")" && tokens.word(open - 3) !== "operator");
  const parsed = nested || lists.length === 0 ? grammar.parametersIn(tokens.slice(from, to)) : undefined;
  // The grammar takes `PREFIX(open)(int a)` for a function that returns a function.
  const isSound = parsed !== undefined && tokens.word(tokens.next(from + parsed)) !== "(";
  const open = isSound ? from + parsed : likeliest(tokens, lists, from);
  return open === undefined ? undefined : nameBefore(tokens, from, open, className);
}

/**
 * The parentheses that may open the parameters. Those before a type or a specifier belong to macros, and are dropped.
 */
function parameterLists(tokens: Tokens, from: number, to: number): number[] {
  let lists: number[] = [];
  let inOperator = false;
  for (const at of outerTokens(tokens, from, to)) {
    const word = tokens.word(at);
    const previous = tokens.word(beforeAttribute(tokens, at) - 1);
    if (lists.length > 0 && (word === "->" || word === ":" || word === "requires")) {
      if (word !== "requires" || !isMacroCase(tokens.word((lists.at(-1) ?? 0) - 1))) break;
    }
    if (specifiers.has(word) || typeWords.has(word)) lists = [];
    if (isOperator(tokens, at)) inOperator = true;
    if (word !== "(" || tokens.partner(at) < 0 || at === from) continue;
    if (inOperator) {
      if (tokens.word(at - 1) === "operator") continue;
      return [at];
    }
    const returned = tokens.word(at + 1) === "*" ? parameterLists(tokens, at + 1, tokens.partner(at)) : [];
    if (returned.length > 0) return returned;
    if (isName(previous) || previous === ">" || previous === ")") lists.push(at);
  }
  return lists;
}

/** Tells the parameters from the arguments of macros before and after them. The later wins a tie. */
function likeliest(tokens: Tokens, lists: readonly number[], from: number): number | undefined {
  let best: number | undefined;
  let bestScore = Number.NEGATIVE_INFINITY;
  for (const open of lists) {
    const name = tokens.word(open - 1);
    const before = open - 2 < from ? "" : tokens.word(open - 2);
    let score = parameterScore(tokens, open);
    if (!isMacroCase(name)) score += name.startsWith("__") ? 3 : 4;
    if (before !== "" && before !== ")" && before !== "const") score += 1;
    if (tokens.word(tokens.next(open)) === "(") score -= 4;
    if (score >= bestScore) [best, bestScore] = [open, score];
  }
  return best;
}

function parameterScore(tokens: Tokens, open: number): number {
  const close = tokens.partner(open);
  if (close === open + 1) return 2;
  if (/^["\d]/.test(tokens.word(open + 1))) return -4;
  for (let at = open + 1; at < close; at = tokens.next(at)) {
    const word = tokens.word(at);
    const next = tokens.word(at + 1);
    if (typeWords.has(word) || (isIdentifier(word) && (isIdentifier(next) || next === "*" || next === "&"))) return 3;
  }
  return 0;
}

function nameBefore(tokens: Tokens, from: number, open: number, className: string | undefined): string | undefined {
  const operator = outerTokens(tokens, from, open).findLast((at) => isOperator(tokens, at));
  let last = beforeAttribute(tokens, open) - 1;
  if (operator !== undefined) return qualified(tokens, from, operator, spell(tokens.slice(operator, last + 1)));
  if (tokens.word(last) === ")") {
    const inner = tokens.partner(last);
    // This is `int (max)(int a)` or `int PREFIX(open)(int a)`.
    const start = inner > from && isMacroCase(tokens.word(inner - 1)) ? inner - 1 : inner + 1;
    return spell(tokens.slice(start, start < inner ? open : last)) || undefined;
  }
  if (tokens.word(last) === ">") last = tokens.anglePartner(last) - 1;
  // Old code wraps the parameters in a macro: `int f PROTO((int a))`.
  const isWrapped = tokens.word(open + 1) === "(" && tokens.partner(open + 1) + 1 === tokens.partner(open);
  if (isWrapped && last > from && isName(tokens.word(last - 1))) last--;
  const name = tokens.word(last);
  if (last < from || !isName(name)) return undefined;
  if (tokens.word(last - 1) === "~") return qualified(tokens, from, last - 1, `~${name}`);
  const isPlain = name === className || tokens.word(last - 1) === "::" || !isMacroCase(name);
  return (!isPlain && macroName(tokens, from, open)) || qualified(tokens, from, last, name);
}

/** `SYSCALL_DEFINE2(kill, pid_t, pid, ...)` is named `SYSCALL_DEFINE2(kill)`, and `TEST(Map, Grows)` as written. */
function macroName(tokens: Tokens, from: number, open: number): string | undefined {
  const words = tokens.slice(open + 1, Math.min(tokens.partner(open), open + 5));
  const [first = "", second = ","] = words;
  const before = open - 2 < from ? "" : tokens.word(open - 2);
  if (second !== "," || first === "" || typeWords.has(first) || typeWords.has(before) || before === "*") return;
  return `${tokens.word(open - 1)}(${words.length === 3 ? `${first}, ${words[2]}` : first})`;
}

/**
 * The function's own name, if `name` is that of a macro which takes the type first:
 * `DEFINE(void, stop, (int code))` or `DEFINE(void, stop, int code)`. `outer` are the signature's outer tokens.
 */
export function nameInMacro(tokens: Tokens, outer: readonly number[], name: string): string | undefined {
  const [macro = ""] = name.split("(");
  const at = isMacroCase(macro) ? outer.find((one) => tokens.word(one) === macro) : undefined;
  if (at === undefined || tokens.word(at + 1) !== "(") return undefined;
  const close = tokens.partner(at + 1);
  const arguments_: number[] = [];
  for (let inner = at + 2; inner < close; inner = tokens.next(inner)) {
    const isAlone = tokens.word(inner - 1) === "," && (tokens.word(inner + 1) === "," || inner + 1 === close);
    if (isAlone && isName(tokens.word(inner))) arguments_.push(inner);
  }
  const beforeParameters = arguments_.find((one) => tokens.word(one + 1) === "," && tokens.word(one + 2) === "(");
  const own = beforeParameters ?? (name === macro ? arguments_[0] : undefined);
  return own === undefined ? undefined : tokens.word(own);
}

/** The name at `index` with the scopes written before it, less their template arguments. */
export function qualified(tokens: Tokens, from: number, index: number, name: string): string {
  let result = name;
  for (let at = index, count = 1; at - 2 >= from && tokens.word(at - 1) === "::"; count++) {
    if (count > sourceLimits.qualifiers)
      throw new LimitError(`a name has more than ${sourceLimits.qualifiers} scopes`, tokens.start(index));
    at = tokens.word(at - 2) === ">" ? tokens.anglePartner(at - 2) - 1 : at - 2;
    if (at < from || !isName(tokens.word(at))) break;
    result = `${tokens.word(at)}::${result}`;
  }
  return result;
}

function spell(words: readonly string[]): string {
  return words.join(" ").replace(/ (?!\w)|(?<!\w) /g, "");
}
