import { isCFamily, languageNamed } from "../../../core/language.js";
import { languageOf } from "../source/language.js";
import { lex } from "../source/lexer.js";
import { textOf } from "./cells.js";
import type { LabelledFunction } from "./sample.js";

export const otherLanguage = "not C or C++";
export const noCode = "with no code";

const fileOf = (record: unknown): string => textOf(record, "file_name", "file", "path", "file_path") ?? "";

/** The language that a record names, or else that of its file's extension. */
export function statedLanguage(record: unknown): string | undefined {
  const label =
    textOf(record, "language", "lang", "programming_language", "file_language") ??
    /\.([a-z][a-z\d+]{0,9})(?::\d+)?$/i.exec(fileOf(record).slice(-40))?.[1];
  return label === undefined ? undefined : languageNamed(label);
}

/** Datasets label C++ as C, so the file's name or else the code tells those two apart. */
function languageIn(record: unknown, code: string, stated: string): string {
  if (stated !== "c") return stated;
  const words: string[] = [];
  lex(code, (kind, start, end) => {
    if (kind === "code") words.push(code.slice(start, end));
  });
  return languageOf(fileOf(record), words);
}

export function functionOf(record: unknown, code: string, vulnerable: boolean, stated = "c"): LabelledFunction {
  const language = languageIn(record, code, stated);
  return { code, vulnerable, language, name: textOf(record, "func_name", "function_name") };
}

/** The halves share one language and one name, so that neither tells which half it is. */
export function halvesOf(
  record: unknown,
  vulnerable: string,
  fixed: string,
  stated = "c",
): [LabelledFunction, LabelledFunction] {
  const before = functionOf(record, vulnerable, true, stated);
  const language = languageIn(record, fixed, before.language);
  return [
    { ...before, language },
    { ...before, language, code: fixed, vulnerable: false },
  ];
}

/** A sample's language as a stored pair has it, where none means C or C++. */
export function pairLanguage({ language }: LabelledFunction): { language?: string } {
  return isCFamily(language) ? {} : { language };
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
