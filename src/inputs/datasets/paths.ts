import { readdir, realpath, stat } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { InputError } from "../../../core/errors.js";
import { systemReason } from "../../io/files/read.js";

/** The files that are taken from a folder, and what to call them. */
interface FileKinds {
  readonly pattern: RegExp;
  readonly words: string;
}

const dataFiles: FileKinds = { pattern: /\.(jsonl?|ndjson|csv|tsv)$/i, words: "JSON, JSON Lines, CSV or TSV" };
/** Hidden files, and the lock files of an open spreadsheet. */
const ignoredName = /^(\.|~\$|__MACOSX$)/;

const splits = {
  test: /^test(set|ing)?$/,
  training: /^train(set|ing)?$/,
  validation: /^val(id|idation)?$/,
  knowledge: /^knowledge$/,
};

function splitsNamedIn(path: string): string[] {
  const words = path.toLowerCase().split(/[^a-z]+/);
  return Object.entries(splits).flatMap(([part, name]) => (words.some((word) => name.test(word)) ? [part] : []));
}

export function isTestData(file: string): boolean {
  return splitsNamedIn(basename(file)).includes("test");
}

/** A score over test and training data together would be mistaken for a score on the test set. */
function refuseMixture(folder: string, files: readonly string[]): void {
  const named = files.map((file) => splitsNamedIn(relative(folder, file)));
  const others = new Set(named.filter((found) => !found.includes("test")).flat());
  const test = files.find((_, index) => named[index]?.includes("test"));
  if (test === undefined || others.size === 0) return;
  const example = join(folder, relative(folder, test).split(/[\\/]/)[0] ?? "");
  throw new InputError(
    `${folder}: it holds test data beside ${[...others].join(" and ")} data. Name the part to read, such as ${example}.`,
  );
}

async function filesUnder(folder: string, pattern: RegExp, above: readonly string[]): Promise<string[]> {
  const real = await realpath(folder);
  if (above.includes(real)) return [];
  const files: string[] = [];
  for (const name of (await readdir(folder)).filter((entry) => !ignoredName.test(entry)).sort()) {
    const path = join(folder, name);
    const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
    if (isFolder) files.push(...(await filesUnder(path, pattern, [...above, real])));
    else if (pattern.test(name)) files.push(path);
  }
  return files;
}

async function filesAt(path: string, { pattern, words }: FileKinds): Promise<string[]> {
  let files: string[];
  try {
    if (!(await stat(path)).isDirectory()) return [path];
    files = await filesUnder(path, pattern, []);
  } catch (cause) {
    throw new InputError(`${path}: ${systemReason(cause)}.`, { cause });
  }
  if (files.length === 0) throw new InputError(`${path}: the folder holds no ${words} file.`);
  refuseMixture(path, files);
  return files;
}

/** The files that `paths` name or hold, each once: in the order given, and by name within a folder. */
export async function datasetFiles(paths: readonly string[], kinds = dataFiles): Promise<string[]> {
  const files = new Map<string, string>();
  for (const path of paths) {
    for (const file of await filesAt(path, kinds)) {
      const real = await realpath(file).catch(() => file);
      if (!files.has(real)) files.set(real, file);
    }
  }
  return [...files.values()];
}
