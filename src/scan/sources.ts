import { readFile } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Subject } from "../../core/subject.js";
import { decodeText } from "../files/decode.js";
import { systemReason } from "../files/read.js";
import { suggestion } from "../files/validate.js";
import type { Item } from "../run/format.js";
import { findFunctions } from "../source/functions.js";

/** Code in scope that couldn't be read. */
export type Skipped = { readonly path: string; readonly reason: string };

export interface Selection {
  /** Review only the functions of this name. */
  readonly function?: string;
  /** What the path `-` stands for. */
  readonly stdin?: string | Uint8Array;
}

/** Relative to the working folder where it lies inside it, so that a function has the same id on every machine. */
function shownPath(path: string): string {
  const way = relative(process.cwd(), resolve(path)) || ".";
  return (way.startsWith(`..${sep}`) || isAbsolute(way) ? path : way).replaceAll(sep, "/");
}

function labelOf(path: string): string {
  return path === "-" ? "standard input" : path;
}

async function bytesOf(path: string, { stdin }: Selection): Promise<Uint8Array> {
  if (path === "-" && stdin !== undefined) return Buffer.from(stdin);
  return readFile(path).catch((cause: unknown) => {
    throw new InputError(`${path}: ${systemReason(cause)}.`, { cause });
  });
}

async function subjectsOf(path: string, bytes: Uint8Array, skipped: Skipped[]): Promise<Subject[]> {
  const text = decodeText(bytes);
  if (text === undefined) {
    skipped.push({ path, reason: "it is a binary file, not text" });
    return [];
  }
  const { language, functions, unread } = await findFunctions(text, path);
  for (const { startLine, endLine, reason } of unread)
    skipped.push({ path, reason: `lines ${startLine} to ${endLine}: ${reason}` });
  const seen = new Map<string, number>();
  return functions.map(({ name, code, startLine }) => {
    const id = `${path}:${startLine}:${name}`;
    const earlier = seen.get(id) ?? 0;
    seen.set(id, earlier + 1);
    return { id: earlier > 0 ? `${id}#${earlier + 1}` : id, code, language, startLine, name, path };
  });
}

/** The functions to review. What can't be read is added to `skipped`. It is an error if that leaves none. */
export async function* functionsIn(
  paths: readonly string[],
  selection: Selection,
  skipped: Skipped[],
): AsyncGenerator<Item> {
  const files = [...new Set(paths.map((path) => (path === "-" ? path : shownPath(path))))];
  if (files.length === 0) throw new InputError("Name a file to scan, or - for standard input.");
  const others = new Set<string>();
  let [found, blank] = [0, true];
  for (const path of files) {
    const bytes = await bytesOf(path, selection);
    blank &&= decodeText(bytes)?.trim() === "";
    for (const subject of await subjectsOf(path, bytes, skipped)) {
      const [name = "", wanted = name] = [subject.name, selection.function];
      if (name === wanted || name.endsWith(`::${wanted}`)) {
        found++;
        yield { subject };
      } else others.add(name);
    }
  }
  if (found > 0) return;
  const where = files.length === 1 ? labelOf(files[0] as string) : `the ${files.length} files`;
  if (others.size > 0) {
    throw new InputError(
      `${where}: no function is named "${selection.function}". ${suggestion(selection.function ?? "", [...others])}`,
    );
  }
  if (skipped[0]) throw new InputError(`${labelOf(skipped[0].path)}: ${skipped[0].reason}.`);
  throw new InputError(`${where}: ${blank ? "it is empty" : "no C or C++ function is defined there"}.`);
}
