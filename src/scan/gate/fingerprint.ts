import { digestOfJson } from "../../../core/json.js";
import { blankComments } from "../../inputs/source/comments.js";
import { lex, SPLICE } from "../../inputs/source/lexer.js";

/** One space for each run of white space outside strings. A quote that is never closed starts no string. */
function withSingleSpaces(directive: string): string {
  let result = "";
  /** No quote before this offset is closed, so a line of `\"` is searched once. */
  let unclosed = 0;
  for (let at = 0; at < directive.length; ) {
    let end = at + 1;
    if (directive[at] === '"' && at >= unclosed) {
      while (end < directive.length && directive[end] !== '"' && !directive.startsWith("\\\n", end))
        end += directive[end] === "\\" ? 2 : 1;
      if (directive[end] === '"') end++;
      else [unclosed, end] = [end, at + 1];
    }
    const isSpace = /\s/.test(directive[at] ?? "");
    while (isSpace && /\s/.test(directive[end] ?? "")) end++;
    result += isSpace ? " " : directive.slice(at, end);
    at = end;
  }
  return result.trim();
}

/**
 * Identifies one version of one function, by its path from the repository's root, its name and its tokens. Its place
 * in the file, its layout and its comments don't count. Baselines store it, so what goes into it must not change.
 */
export function fingerprintOf(
  repositoryPath: string,
  fn: { readonly name: string; readonly macroName?: string; readonly code: string },
): string {
  const written = fn.code.replace(/\r\n?/g, "\n");
  // Only a directive holds its comments in its text.
  const code = /#|%:/.test(written) ? blankComments(written) : written;
  const tokens: string[] = [];
  let last = -1;
  lex(code, (kind, start, end, word) => {
    if (kind === "comment") return;
    const text = end - start === word.length ? word : code.slice(start, end);
    // The lexer splits most operators, and `a++ + b` is not `a + ++b`.
    const joins = start === last && code[start] === code[start - 1] && "+-&".includes(code[start] ?? " ");
    if (kind === "directive") tokens.push(withSingleSpaces(text));
    // A token that is split over lines, or a digraph, counts by its parts.
    else if (text !== word && !/["']/.test(text))
      tokens.push(...text.split(text.includes("\n") ? SPLICE : "").filter(Boolean));
    else tokens.push(joins ? `${tokens.pop()}${text}` : text);
    last = end;
  });
  return digestOfJson(JSON.stringify([repositoryPath, fn.macroName ?? fn.name, tokens]));
}
