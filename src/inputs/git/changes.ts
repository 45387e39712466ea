import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { append } from "../../../core/append.js";
import { decodeText } from "../../io/files/decode.js";
import { isInside } from "../../io/files/inside.js";
import { pairSimilar, type Text } from "../change/similar.js";
import { relativePath } from "../repository/root.js";
import { sourceLimits } from "../source/limits.js";
import type { Base } from "./base.js";
import { gitRecords } from "./command.js";
import { workTreePaths } from "./work-tree.js";

/** A file that may differ from the merge base. */
export interface ChangedFile {
  readonly path: string;
  /** Its path at the merge base, unless it is new. */
  readonly was?: string | undefined;
}

/**
 * `undefined` if the file is unreadable, too large or outside `root`. It then counts as changed, and the scan says
 * why.
 */
export function bytesOf(root: string, path: string): Buffer | undefined {
  const file = join(root, path);
  try {
    const stats = statSync(file);
    const readable = stats.isFile() && stats.size <= sourceLimits.fileBytes && isInside(root, file);
    return readable ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}

/** Unlike `existsSync`, true for a broken link, whose target the build may create. */
function hasEntry(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}

function blobId(bytes: Buffer, { commit }: Base): string {
  const hash = createHash(commit.length === 40 ? "sha1" : "sha256");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** Whether a link is unchanged, and its target is missing, outside the repository, or checked for changes by itself. */
function isSameLink(base: Base, path: string, wanted: (path: string) => boolean): boolean {
  const link = join(base.root, path);
  if (!lstatSync(link).isSymbolicLink()) return false;
  if (blobId(readlinkSync(link, "buffer"), base) !== base.files.get(path)?.id) return false;
  return !existsSync(link) || !isInside(base.root, link) || wanted(relativePath(base.root, realpathSync(link)));
}

/** How a work tree differs from the merge base. */
export interface Changes {
  readonly changed: ChangedFile[];
  /** With or without edits. */
  readonly renamed: { readonly path: string; readonly was: string }[];
  readonly removed: string[];
  /** The files that a sparse checkout leaves out, each with whether git holds another version than the merge base's. */
  readonly absent: ReadonlyMap<string, boolean>;
}

async function absentFiles(base: Base, isMissing: (path: string) => boolean): Promise<Map<string, boolean>> {
  const absent = new Map<string, boolean>();
  for (const record of await gitRecords(base.root, "ls-files", "--stage", "-t")) {
    const [, id, path] = /^S \d+ (\w+) \d\t(.*)$/s.exec(record) ?? [];
    if (path && isMissing(path)) absent.set(path, id !== base.files.get(path)?.id);
  }
  return absent;
}

/** The earlier path of each added file that is much like a deleted one. */
async function renamesAmong(base: Base, added: string[], deleted: string[]): Promise<Map<string, string>> {
  if (added.length === 0 || deleted.length === 0) return new Map();
  const version = (path: string, bytes: Buffer | undefined): Text & { path: string } => ({
    path,
    name: posix.basename(path),
    text: (bytes && decodeText(bytes)) ?? "",
  });
  await base.preload(deleted);
  const before = [];
  for (const path of deleted) before.push(version(path, await base.read(path)));
  const now = added.map((path) => version(path, bytesOf(base.root, path)));
  return new Map(Array.from(pairSimilar(now, before), ([one, other]) => [one.path, other.path]));
}

/**
 * Compares the `wanted` files of the work tree with those of the merge base. The bytes are compared here, so no
 * attribute, filter or index flag can hide a change.
 */
export async function changesSince(base: Base, wanted: (path: string) => boolean): Promise<Changes> {
  const present = new Set((await workTreePaths(base, wanted)).filter((path) => hasEntry(join(base.root, path))));
  const isMissing = (path: string): boolean => !present.has(path) && wanted(path);
  const absent = await absentFiles(base, isMissing);
  const deleted = new Set([...base.files.keys()].filter((path) => isMissing(path) && !absent.has(path)));
  const deletedById = new Map<string | undefined, string[]>();
  for (const path of [...deleted].reverse()) append(deletedById, base.files.get(path)?.id, path);
  const [changed, renamed, added]: [ChangedFile[], Changes["renamed"], string[]] = [[], [], []];
  for (const path of present) {
    const bytes = bytesOf(base.root, path);
    const id = bytes && blobId(bytes, base);
    const before = base.files.get(path);
    if (before?.isLink && isSameLink(base, path, wanted)) continue;
    const was = before ? undefined : deletedById.get(id)?.pop();
    if (was !== undefined && deleted.delete(was)) renamed.push({ path, was });
    else if (!before) added.push(path);
    else if (before.id !== id) changed.push({ path, was: path });
  }
  const earlier = await renamesAmong(base, added, [...deleted]);
  for (const path of added) {
    const was = earlier.get(path);
    if (was !== undefined && deleted.delete(was)) renamed.push({ path, was });
    changed.push({ path, was });
  }
  changed.sort((one, other) => (one.path < other.path ? -1 : 1));
  return { changed, renamed, removed: [...deleted], absent };
}
