import type { Notify } from "../../../core/notices.js";
import { lex } from "../../inputs/source/lexer.js";

/** Why a function's finding doesn't fail the scan, and the line of the comment that says so. */
export type Suppression = { readonly reason: string; readonly line: number };

const WORD = "vulmoot-ignore";
/** The word opens a line of its comment, so prose that only mentions it suppresses nothing. */
const MARKER = new RegExp(String.raw`^[\s/*!]*${WORD}(?![\w-])(?:\s*:(.*))?`);

interface Comments {
  /** By line. The reason is empty where none is given. */
  readonly reasons: ReadonlyMap<number, string>;
  /** The lines that hold a comment and no code. */
  readonly commentLines: ReadonlySet<number>;
}

function commentsIn(text: string): Comments {
  const [reasons, commentLines, codeLines] = [new Map<number, string>(), new Set<number>(), new Set<number>()];
  let [line, newline] = [1, text.indexOf("\n")];
  const lineAt = (offset: number): number => {
    for (; newline >= 0 && newline < offset; newline = text.indexOf("\n", newline + 1)) line++;
    return line;
  };
  lex(text, (kind, start, end) => {
    if (kind !== "comment") return void codeLines.add(lineAt(start)).add(lineAt(end - 1));
    const first = lineAt(start);
    const rows = text.slice(start, end).replace(/\*\/$/, "").split("\n");
    for (const [index, row] of rows.entries()) {
      commentLines.add(first + index);
      const [marker, reason = ""] = MARKER.exec(row) ?? [];
      if (marker && !reasons.get(first + index))
        reasons.set(first + index, /[\p{L}\p{N}]/u.test(reason) ? reason.trim() : "");
    }
  });
  for (const number of codeLines) commentLines.delete(number);
  return { reasons, commentLines };
}

/** The last file's comments. Callers go through one file's functions at a time, so each file is lexed once. */
let latest: { readonly text: string; readonly comments: Comments } | undefined;

function commentsOf(text: string): Comments {
  if (latest?.text !== text) latest = { text, comments: commentsIn(text.includes(WORD) ? text : "") };
  return latest.comments;
}

type Lines = { readonly startLine: number; readonly endLine: number };

/** A function's lines, and those of the comments directly above it. */
function* linesOf(fn: Lines, { commentLines }: Comments): Generator<number> {
  let line = fn.startLine;
  while (commentLines.has(line - 1)) line--;
  for (; line <= fn.endLine; line++) yield line;
}

/** Warns of each `vulmoot-ignore` comment in a file that belongs to none of its functions. */
export function warnOfUnattached(fileText: string, functions: readonly Lines[], path: string, notify: Notify): void {
  const comments = commentsOf(fileText);
  const unattached = new Set(comments.reasons.keys());
  if (unattached.size === 0) return;
  for (const fn of functions) for (const line of linesOf(fn, comments)) unattached.delete(line);
  for (const line of unattached) {
    const message = `${path}, line ${line}: this ${WORD} comment is attached to no function, so it suppresses nothing. Put it directly above one.`;
    notify({ kind: "warning", message });
  }
}

/**
 * The `vulmoot-ignore: reason` comment on a function's lines, or in the comments that end on the line above it.
 * `fileText` is the whole file with its comments, and `fn` the function's lines in that same text. A comment with no
 * reason suppresses nothing, and is reported through `warn`.
 */
export function suppressionOf(
  fileText: string,
  fn: Lines,
  warn?: { readonly path: string; readonly notify?: Notify | undefined },
): Suppression | undefined {
  const comments = commentsOf(fileText);
  let found: Suppression | undefined;
  for (const line of linesOf(fn, comments)) {
    const reason = comments.reasons.get(line);
    if (reason) found ??= { reason, line };
    if (reason !== "") continue;
    const message = `${warn?.path}, line ${line}: this comment gives no reason, so it suppresses nothing. Write "${WORD}: why".`;
    warn?.notify?.({ kind: "warning", message });
  }
  return found;
}
