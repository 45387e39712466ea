import type { Grammar } from "./grammar.js";
import type { Definition } from "./outline.js";
import { isName, qualified } from "./signature.js";
import { isIdentifier, statementWords, type Tokens, wordSet } from "./tokens.js";

const cppWords = wordSet("static_cast dynamic_cast const_cast reinterpret_cast typeid new delete operator co_return");
const expressionWords = wordSet("new throw delete co_await co_return co_yield sizeof not and or");
const longestStatement = 200;

/**
 * The distinct names that a function calls, in order, with a dot before a method of another object. A call through a C
 * struct's member names no function.
 */
export function callsIn(tokens: Tokens, { body, last }: Pick<Definition, "body" | "last">, grammar: Grammar): string[] {
  const calls = new Set<string>();
  const isCpp = grammar.language === "cpp";
  const initializers = new Set<number>();
  if (tokens.word(body) === ":") for (let at = body; at < last; at = tokens.next(at)) initializers.add(at);
  for (let open = body + 1; open < last; open++) {
    if (tokens.word(open) !== "(" || initializers.has(open)) continue;
    if (tokens.word(open - 1).startsWith("__attribute")) open = tokens.next(open) - 1;
    const at = isCpp && tokens.word(open - 1) === ">" ? templateName(tokens, open - 1) : open - 1;
    const word = tokens.word(at);
    if (tokens.word(open) !== "(" || !isName(word) || (isCpp && cppWords.has(word))) continue;
    const isMember = tokens.word(at - 1) === "." || tokens.word(at - 1) === "->";
    const dot = isMember && tokens.word(at - 2) !== "this" ? "." : "";
    const name = isCpp ? dot + qualified(tokens, body, at, word) : word;
    if (calls.has(name) || (isMember && !isCpp)) continue;
    if (!isLoopMacro(tokens, at, open) && !isDeclared(tokens, at, open, grammar)) calls.add(name);
  }
  return [...calls];
}

function templateName(tokens: Tokens, close: number): number {
  const open = tokens.anglePartner(close);
  return open < 0 || tokens.slice(open, close).some((word) => word === "&&" || word === "||") ? -1 : open - 1;
}

/**
 * Detects a macro like `list_for_each(...) { ... }`: unlike a call, it is followed by a statement with no semicolon.
 */
function isLoopMacro(tokens: Tokens, name: number, open: number): boolean {
  const next = tokens.word(tokens.next(open));
  if (next === "{") return true;
  if (!/^(?:[;{}):]|else|do)$/.test(tokens.word(name - 1))) return false;
  return (isIdentifier(next) && !expressionWords.has(next)) || (next !== ";" && /for_?each/i.test(tokens.word(name)));
}

function isDeclared(tokens: Tokens, name: number, open: number, grammar: Grammar): boolean {
  // `handler_t (*next)(int)` declares a pointer.
  if (tokens.word(open + 1) === "*" && tokens.word(open + 3) === ")" && tokens.word(open + 4) === "(") return true;
  const previous = tokens.word(name - 1);
  const followsType = isIdentifier(previous) && !statementWords.has(previous) && !expressionWords.has(previous);
  if (!followsType && !/^[*&>]$/.test(previous)) return false;
  let from = name;
  while (name - from < longestStatement && !/^[;{}()=]?$/.test(tokens.word(from - 1))) from--;
  if (!/^[;{}]$/.test(tokens.word(from - 1)) || statementWords.has(tokens.word(from))) return false;
  const to = tokens.next(open);
  const parameters = to - open > longestStatement ? ["(", ")"] : tokens.slice(open, to);
  return grammar.declares([...tokens.slice(from, open), ...parameters], name - from);
}
