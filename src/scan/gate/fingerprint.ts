import { digest } from "../../../core/json.js";
import { blankComments } from "../../inputs/source/comments.js";
import { lex } from "../../inputs/source/lexer.js";

/**
 * Identifies one version of one function, by its path from the repository's root, its name and its tokens. Its place
 * in the file, its layout and its comments don't count. Baselines store it, so what goes into it must not change.
 */
export function fingerprintOf(repositoryPath: string, fn: { readonly name: string; readonly code: string }): string {
  const code = blankComments(fn.code.replace(/\r\n?/g, "\n"));
  const tokens: string[] = [];
  let last = -1;
  lex(code, (kind, start, end) => {
    const text = code.slice(start, end);
    // The lexer splits most operators, and `a++ + b` is not `a + ++b`.
    const joins = start === last && /^(\+\+|--|&&)$/.test(`${code[start - 1]}${code[start]}`);
    if (kind === "directive")
      tokens.push(text.replace(/("(?:\\.|[^"\\])*")|\s+/g, (_, quoted) => quoted ?? " ").trim());
    else tokens.push(joins ? `${tokens.pop()}${text}` : text);
    last = end;
  });
  return digest([repositoryPath, fn.name, tokens]);
}
