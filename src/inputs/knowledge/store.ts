import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { codeOf, InputError, messageOf } from "../../../core/errors.js";
import { dataFolder } from "../../../core/folders.js";
import type { Notify } from "../../../core/notices.js";
import { PRIVATE_FILE, writeUserFile } from "../../../core/write-file.js";
import { type Pair, pairSchema, type Rule, ruleSchema } from "../../../knowledge-bases/entries.js";
import { waitForLock } from "../../io/files/lock.js";
import { textLinesIn, throwFileError } from "../../io/files/read.js";
import { parseJson } from "../../io/files/structured.js";
import { suggestion, validate } from "../../io/files/validate.js";
import { type Weakness, weaknessSchema } from "./weakness.js";

const FORMAT = "vulmoot-knowledge";
const VERSION = 1;
const EXTENSION = ".jsonl";
/** No dot or slash, which mark a path in a config, and one letter case, since some file systems ignore it. */
const NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;

export interface EntryOf {
  readonly rules: Rule;
  readonly pairs: Pair;
  readonly weaknesses: Weakness;
}

export type BaseKind = keyof EntryOf;

export const entrySchemas: { readonly [Kind in BaseKind]: z.ZodType<EntryOf[Kind]> } = {
  rules: ruleSchema,
  pairs: pairSchema,
  weaknesses: weaknessSchema,
};

/** The bases that come with the package. No stored base may take their names. */
export const BUILT_IN = { rules: "cert", pairs: "starter" } as const;

export interface BaseHeader<Kind extends BaseKind = BaseKind> {
  readonly name: string;
  readonly kind: Kind;
  /** Where the entries came from, and under which terms: a few words each, for `kb list`. */
  readonly sources?: readonly string[];
  readonly licences?: readonly string[];
}

export interface BaseInfo<Kind extends BaseKind = BaseKind> extends Required<BaseHeader<Kind>> {
  readonly size: number;
  readonly path: string;
}

export interface StoredBase<Kind extends BaseKind> extends BaseInfo<Kind> {
  readonly entries: EntryOf[Kind][];
}

const versionSchema = z.object({ format: z.literal(FORMAT), version: z.int() });
const headerSchema = z.object({
  kind: z.enum(["rules", "pairs", "weaknesses"]),
  size: z.int(),
  sources: z.array(z.string()).default([]),
  licences: z.array(z.string()).default([]),
});

function basesFolder(): string {
  return join(dataFolder(), "knowledge");
}

function pathOf(name: string): string {
  return join(basesFolder(), name + EXTENSION);
}

/** Refuses a name that no base can be stored under. Call it before slow or paid work. */
export function checkBaseName(name: string): void {
  if (Object.values<string>(BUILT_IN).includes(name)) {
    throw new InputError(`"${name}" is a built-in knowledge base, which can't be changed. Choose another name.`);
  }
  if (NAME.test(name)) return;
  throw new InputError(
    `${JSON.stringify(name)} can't name a knowledge base. Use up to 64 lower-case letters, digits, "-" and "_".`,
  );
}

export function hasBase(name: string): boolean {
  return NAME.test(name) && existsSync(pathOf(name));
}

async function storedNames(): Promise<string[]> {
  const files = await readdir(basesFolder()).catch((cause: unknown) =>
    codeOf(cause) === "ENOENT" ? [] : throwFileError(basesFolder())(cause),
  );
  const names = files.filter((file) => file.endsWith(EXTENSION)).map((file) => file.slice(0, -EXTENSION.length));
  return names.filter((name) => NAME.test(name)).sort();
}

async function requireBase(name: string, kind?: BaseKind): Promise<void> {
  if (hasBase(name)) return;
  const builtIn = Object.entries(BUILT_IN).flatMap(([its, known]) => ((kind ?? its) === its ? [known] : []));
  const hint = suggestion(name, [...builtIn, ...(await storedNames())]);
  throw new InputError(`no knowledge base is named ${JSON.stringify(name)}. ${hint}`.trim());
}

/** Reads only the header. */
export async function describeBase(name: string): Promise<BaseInfo> {
  await requireBase(name);
  const path = pathOf(name);
  for await (const line of textLinesIn(path)) {
    const place = `${path}, line 1`;
    const header = parseJson(line, place);
    const { version } = validate(versionSchema, header, place);
    if (version > VERSION) {
      throw new InputError(
        `${path}: it is in ${FORMAT} format ${version}, and this vulmoot reads up to ${VERSION}. Upgrade vulmoot.`,
      );
    }
    return { name, path, ...validate(headerSchema, header, place) };
  }
  throw new InputError(`${path}: it is empty. Import it again, with --replace.`);
}

/** A stored base, which must be of this kind. */
export async function readBase<Kind extends BaseKind>(name: string, kind: Kind): Promise<StoredBase<Kind>> {
  await requireBase(name, kind);
  const info = await describeBase(name);
  if (info.kind !== kind) throw new InputError(`the knowledge base "${name}" holds ${info.kind}, not ${kind}.`);
  const entries: EntryOf[Kind][] = [];
  let number = 0;
  for await (const line of textLinesIn(info.path)) {
    const place = `${info.path}, line ${++number}`;
    if (number > 1 && /\S/.test(line)) entries.push(validate(entrySchemas[kind], parseJson(line, place), place));
  }
  if (entries.length < info.size) {
    throw new InputError(
      `${info.path}: it is cut off after ${entries.length} of ${info.size} entries. Import it again, with --replace.`,
    );
  }
  return { ...info, kind, size: entries.length, entries };
}

/** Runs `change` while nothing else changes a base, so that what it has read still holds when it writes. */
export async function changingBases<Result>(change: () => Promise<Result>): Promise<Result> {
  const folder = basesFolder();
  const release = await mkdir(folder, { recursive: true })
    .then(() => waitForLock(folder))
    .catch(throwFileError(folder));
  return change().finally(release);
}

/** Stores a base in place of any of that name. A reader sees the old base or the new one, never a part. */
export async function writeBase<Kind extends BaseKind>(
  { name, kind, sources = [], licences = [] }: BaseHeader<Kind>,
  entries: readonly EntryOf[Kind][],
): Promise<BaseInfo<Kind>> {
  checkBaseName(name);
  const ids = new Set<string>();
  for (const entry of entries) {
    const place = `Knowledge base ${name}, entry ${JSON.stringify(entry.id)}`;
    validate(entrySchemas[kind], entry, place);
    if (ids.has(entry.id)) throw new InputError(`${place}: another entry has this id.`);
    ids.add(entry.id);
  }
  const [path, header] = [pathOf(name), { kind, size: entries.length, sources, licences }];
  const lines = [{ format: FORMAT, version: VERSION, ...header }, ...entries].map((row) => `${JSON.stringify(row)}\n`);
  await writeUserFile(path, lines, PRIVATE_FILE).catch(throwFileError(path));
  return { name, path, ...header };
}

/** The stored bases, by name. One that can't be read is left out with a warning. */
export async function listBases(notify?: Notify): Promise<BaseInfo[]> {
  const bases: BaseInfo[] = [];
  for (const name of await storedNames()) {
    try {
      bases.push(await describeBase(name));
    } catch (error) {
      notify?.({ kind: "warning", message: messageOf(error) });
    }
  }
  return bases;
}

export async function removeBase(name: string): Promise<void> {
  checkBaseName(name);
  await requireBase(name);
  await changingBases(() => rm(pathOf(name))).catch(throwFileError(pathOf(name)));
}
