import { lex } from "./lexer.js";

/** C or C++ code with spaces in place of its comments. Everything else keeps its line and column. */
export function blankComments(code: string): string {
  if (!/\/[*/\\]/.test(code)) return code;
  let blanked = "";
  lex(code, (kind, start, end) => {
    if (kind !== "comment") return;
    // A backslash at the end of a line stays, so that a macro continues past a comment of several lines.
    const spaces = code.slice(start, end).replace(/[^\r\n\\]|\\(?![ \t\f\v]*\r?\n)/g, " ");
    blanked += code.slice(blanked.length, start) + spaces;
  });
  return blanked + code.slice(blanked.length);
}
