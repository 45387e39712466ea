import { SPLICE } from "./lexer.js";

/** Comments, literals and numbers match so that they are passed over. A name is the third group. */
const LEXEME =
  /\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|(?:u8|[uUL])?R"([^\s()\\]{0,16})\([\s\S]*?(?:\)\1"|$)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|\d[\w.']*|\.\.\.|((?:\.|->)\s*)?([A-Za-z_$\u00a1-\uffff][\w$\u00a1-\uffff]*)/g;

/** The distinct identifiers and keywords of C or C++ code, in order. One that follows `.` or `->` is given as `.name`. */
export function namesIn(code: string): Set<string> {
  const names = new Set<string>();
  const text = code.replace(SPLICE, "");
  LEXEME.lastIndex = 0;
  for (let match = LEXEME.exec(text); match; match = LEXEME.exec(text))
    if (match[3]) names.add(match[2] ? `.${match[3]}` : match[3]);
  return names;
}
