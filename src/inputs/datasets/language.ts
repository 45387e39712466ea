import type { SourceLanguage } from "../source/grammar.js";
import { languageOf } from "../source/language.js";
import { lex } from "../source/lexer.js";
import { textOf } from "./cells.js";
import type { LabelledFunction } from "./sample.js";

export const otherLanguage = "not C or C++";

/** Whether a language's name, or a file's extension without its dot, is that of C or C++. */
export function isCFamily(name: string): boolean {
  return /^(c|h|cc|hh|[ch](pp|xx|\+\+)|c ?\/ ?c(\+\+|pp)|inc|inl|ipp|tcc|tpp)$/i.test(name);
}

/** By the record's language or file name, or else by the code. */
function languageIn(record: unknown, code: string): SourceLanguage {
  if (/^(cpp|cxx|cc|c\+\+)$/i.test(textOf(record, "language", "lang") ?? "")) return "cpp";
  const words: string[] = [];
  lex(code, (kind, start, end) => {
    if (kind === "code") words.push(code.slice(start, end));
  });
  return languageOf(textOf(record, "file_name", "file", "path") ?? "", words);
}

export function functionOf(record: unknown, code: string, vulnerable: boolean): LabelledFunction {
  return { code, vulnerable, language: languageIn(record, code), name: textOf(record, "func_name", "function_name") };
}

/** The halves share one language and one name, so that neither tells which half it is. */
export function halvesOf(record: unknown, vulnerable: string, fixed: string): [LabelledFunction, LabelledFunction] {
  const before = functionOf(record, vulnerable, true);
  const language = before.language === "cpp" ? "cpp" : languageIn(record, fixed);
  return [
    { ...before, language },
    { ...before, language, code: fixed, vulnerable: false },
  ];
}

/** The name before a function's first parenthesis. Enough to tell whether two fragments are of one function. */
export function leadingName(code: string): string | undefined {
  let previous: string | undefined;
  let name: string | undefined;
  lex(code, (kind, start, end) => {
    if (kind !== "code" || name !== undefined) return;
    if (code[start] === "(") name = previous;
    previous = code.slice(start, end);
  });
  return name;
}
