import { InputError } from "../../../core/errors.js";
import type { Commit, History } from "../../inputs/git/history.js";
import { blankComments } from "../../inputs/source/comments.js";
import { findFunctions, type SourceFunction } from "../../inputs/source/functions.js";
import type { SourceLanguage } from "../../inputs/source/grammar.js";
import { lex } from "../../inputs/source/lexer.js";
import { decodeText } from "../../io/files/decode.js";
import { roleOf } from "./paths.js";

/** The one function that a commit changes, without its comments. */
export interface Fix {
  readonly file: string;
  readonly function: string;
  readonly language: SourceLanguage;
  readonly vulnerable: string;
  readonly fixed: string;
}

export const UNREADABLE = "could not be read";
const OTHER_CODE = "changed code outside one function";

/** Equal for two texts that differ only in comments and layout. */
export function tokensOf(code: string): string {
  const text = blankComments(code);
  const tokens: string[] = [];
  lex(text, (kind, start, end) => {
    const token = text.slice(start, end);
    tokens.push(kind === "directive" ? token.replace(/(\s|\\\n)+/g, " ").trim() : token);
  });
  return tokens.join("\n");
}

/** Lines that held only a comment go too: a fix often adds one, and the gap would mark the fixed half. */
function withoutComments(code: string): string {
  const written = code.split("\n");
  const lines = blankComments(code)
    .split("\n")
    .map((line) => line.trimEnd());
  return lines.filter((line, at) => line || !written[at]?.trim() || lines[at - 1]?.endsWith("\\")).join("\n");
}

function tokensAround(text: string, { startLine, code }: SourceFunction): string {
  const start = text.indexOf(code, text.split("\n", startLine - 1).join("\n").length);
  return tokensOf(`${text.slice(0, start)}\n@\n${text.slice(start + code.length)}`);
}

async function changedFunction(file: string, before: string, after: string): Promise<Fix | string> {
  const [old, { functions, language }] = [await findFunctions(before, file), await findFunctions(after, file)];
  if (old.functions.length !== functions.length) return OTHER_CODE;
  for (const [index, fixed] of functions.entries()) {
    const flawed = old.functions[index] as SourceFunction;
    if (flawed.code === fixed.code || tokensOf(flawed.code) === tokensOf(fixed.code)) continue;
    if (flawed.name !== fixed.name || tokensAround(before, flawed) !== tokensAround(after, fixed)) break;
    const halves = { vulnerable: withoutComments(flawed.code), fixed: withoutComments(fixed.code) };
    return { file, function: fixed.name, language, ...halves };
  }
  return OTHER_CODE;
}

/** The fix that a commit makes, or the reason why it gives no pair. */
export async function fixOf(
  history: History,
  { id, parent }: Commit,
  isExcluded: (path: string) => boolean,
): Promise<Fix | string> {
  if (!parent) return "had no parent";
  try {
    const files = (await history.changes(parent, id)).filter(
      ({ path }) => roleOf(path) !== "ignored" && !isExcluded(path),
    );
    const product = files.filter(({ path }) => roleOf(path) === "product");
    if (product.length === 0) return "changed no C or C++ of the product";
    if (product.length < files.length) return OTHER_CODE;
    let changed: [path: string, before: string, after: string] | undefined;
    for (const { path, blobs } of product) {
      if (!blobs) return OTHER_CODE;
      const [before, after] = await Promise.all(blobs.map(async (blob) => decodeText(await history.blob(blob))));
      if (before === undefined || after === undefined) return UNREADABLE;
      if (tokensOf(before) === tokensOf(after)) continue;
      if (changed) return OTHER_CODE;
      changed = [path, before, after];
    }
    return changed ? await changedFunction(...changed) : "changed only comments or layout";
  } catch (error) {
    if (error instanceof InputError) return UNREADABLE;
    throw error;
  }
}
