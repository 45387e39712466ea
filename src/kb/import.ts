import { basename, parse, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import { datasetFiles, isTestData } from "../inputs/datasets/paths.js";
import { CATALOGUE } from "../inputs/knowledge/catalogue.js";
import { contentOf, createCollection, withEdits } from "../inputs/knowledge/merge.js";
import { entriesIn, type Found, knowledgeFiles, type LeaveOut } from "../inputs/knowledge/readers/file.js";
import {
  type BaseHeader,
  type BaseInfo,
  type BaseKind,
  BUILT_IN,
  changingBases,
  checkBaseName,
  hasBase,
  readBase,
  writeBase,
} from "../inputs/knowledge/store.js";

export interface ImportOptions {
  /** Unless set, the name of the first path, or `cwe` for the catalogue. */
  readonly name?: string | undefined;
  /** Discard what is stored under that name, instead of adding to it. */
  readonly replace?: boolean | undefined;
  /** The source of entries that state none. Default: the file's name. */
  readonly source?: string | undefined;
  readonly licence?: string | undefined;
  readonly notify?: Notify | undefined;
}

export interface ImportResult extends BaseInfo {
  /** Entries found in the files, duplicates included. */
  readonly read: number;
  readonly added: number;
  /** Stored entries that the files have changed. */
  readonly updated: number;
  readonly leftOut: readonly { readonly reason: string; readonly count: number; readonly first: string }[];
}

const REASONS = { duplicate: "duplicate", conflict: "another entry has its id" } as const;

function defaultName(path: string, kind: BaseKind): string {
  if (kind === "weaknesses") return CATALOGUE;
  const words = parse(resolve(path))
    .name.toLowerCase()
    .match(/[a-z0-9]+/g);
  const name = words?.join("-").slice(0, 64) ?? kind;
  return [...Object.values(BUILT_IN), CATALOGUE].includes(name) ? `${name}-imported` : name;
}

type FoundInFile = Found & { readonly file: string };

/** MITRE lists the members under each category, and a reader wants the categories under each member. */
function withCategories(found: readonly FoundInFile[]): FoundInFile[] {
  const categories = new Map<string, Set<string>>();
  for (const { entry, members = [] } of found) {
    for (const member of members) categories.set(member, (categories.get(member) ?? new Set<string>()).add(entry.id));
  }
  return found.map((item) => {
    const ids = categories.get(item.entry.id);
    return ids ? { ...item, entry: { ...item.entry, categories: [...ids].sort() } } : item;
  });
}

async function readAll(files: readonly string[], leaveOut: LeaveOut): Promise<FoundInFile[]> {
  const found: FoundInFile[] = [];
  for (const file of files) {
    for await (const item of entriesIn(file, leaveOut)) {
      const [first] = found;
      if (first && first.kind !== item.kind) {
        throw new InputError(
          `${file}: it holds ${item.kind}, but ${first.file} holds ${first.kind}. Import them apart.`,
        );
      }
      found.push({ ...item, file });
    }
  }
  return withCategories(found);
}

async function addTo(
  { name, kind }: BaseHeader,
  found: readonly FoundInFile[],
  options: ImportOptions,
  leaveOut: LeaveOut,
): Promise<BaseInfo & Pick<ImportResult, "added" | "updated">> {
  const before = hasBase(name) && !options.replace ? await readBase(name, kind) : undefined;
  const imported = found.map(({ entry, file }) => ({
    ...entry,
    source: entry.source ?? (options.source?.trim() || basename(file)),
    licence: entry.licence ?? (options.licence?.trim() || undefined),
  }));
  const stored = before?.entries ?? [];
  const collection = createCollection(kind);
  for (const entry of withEdits(kind, stored, imported)) collection.add(entry);
  const kept = collection.entries.length;
  const [sources, licences] = [new Set(before?.sources), new Set(before?.licences)];
  const outcomes = imported.map((entry) => collection.add(entry));
  const was = new Map(stored.map((entry) => [entry.id, contentOf(entry)]));
  const changed = collection.entries.slice(0, kept).filter((entry) => was.get(entry.id) !== contentOf(entry));
  const updates = new Set(changed.map(({ id }) => id));
  for (const [index, outcome] of outcomes.entries()) {
    const { id, source, licence } = imported[index] as (typeof imported)[number];
    if (outcome !== "added" && !updates.delete(id)) leaveOut(`${found[index]?.file}, ${id}`, REASONS[outcome]);
    if (outcome === "conflict") continue;
    sources.add(source);
    if (licence) licences.add(licence);
  }
  const base = await writeBase({ name, kind, sources: [...sources], licences: [...licences] }, collection.entries);
  return { ...base, added: base.size - kept, updated: changed.length };
}

/** Reads files and folders into a stored base. Nothing is written unless every file can be read. */
export async function importKnowledge(paths: readonly string[], options: ImportOptions = {}): Promise<ImportResult> {
  if (options.name !== undefined) checkBaseName(options.name);
  const reasons = new Map<string, ImportResult["leftOut"][number]>();
  const leaveOut: LeaveOut = (place, reason) => {
    const { count = 0, first = place } = reasons.get(reason) ?? {};
    reasons.set(reason, { reason, count: count + 1, first });
  };
  const files = await datasetFiles(paths, knowledgeFiles);
  const found = await readAll(files, leaveOut);
  const kind = found[0]?.kind;
  if (!kind) {
    const counts = [...reasons.values()].map(({ reason, count }) => ` Left out ${count}: ${reason}.`);
    throw new InputError(`${paths.join(", ")}: there is nothing to import.${counts.join("")}`);
  }
  const name = options.name ?? defaultName(paths[0] as string, kind);
  const base = await changingBases(() => addTo({ name, kind }, found, options, leaveOut));
  const test = kind === "pairs" && files.find(isTestData);
  if (test) {
    const message = `${test} looks like a test set. Scores on it mean little with "${name}" as knowledge.`;
    options.notify?.({ kind: "warning", message });
  }
  return { ...base, read: found.length, leftOut: [...reasons.values()] };
}
