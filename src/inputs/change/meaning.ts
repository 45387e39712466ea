import { blankComments } from "../source/comments.js";
import { lex, SPLICE } from "../source/lexer.js";

/** Two characters that are read differently with a space between them: operators, and the affixes of literals. */
const JOINED = /^(?:\+\+|--|<<|>>|##|[-+*/%&|^<>]=|=>|[.>]\*|\.\d|[LuU8R]["']|["']_)$/;

function directiveMeaning(text: string, words: readonly string[]): string {
  if (/^(?:include|import|embed)/.test(words[0] ?? "")) return JSON.stringify(words);
  const rest = blankComments(text)
    .replace(SPLICE, "")
    .replace(/^#|^%:/, "");
  // `#define F(x)` takes an argument, and `#define F (x)` doesn't.
  const takesArguments = /^\s*define\s+[^\s(]+\(/.test(rest);
  return `${takesArguments} ${meaningOf(rest.replaceAll("\n", " "))}${rest.includes('R"') ? text : ""}`;
}

/** A text that is the same for two pieces of code only if they differ in nothing but comments and layout. */
export function meaningOf(code: string): string {
  const tokens: string[] = [];
  let last = 0;
  lex(code, (kind, start, end, word, words) => {
    if (kind === "comment") return;
    const text = code.slice(start, end);
    const touches = start === last || (code[last] === "\\" && code.slice(last, start).replace(SPLICE, "") === "");
    if (touches && JOINED.test(`${code[last - 1]}${code[start]}`)) tokens.push("joined\n");
    // A raw string keeps its line splices.
    tokens.push(kind === "directive" ? `#${directiveMeaning(text, words)}\n` : /^\w*R"/.test(word) ? text : word);
    last = end;
  });
  return tokens.join("\0");
}
