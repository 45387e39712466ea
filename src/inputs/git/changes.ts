import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../io/files/decode.js";
import { isInside } from "../../io/files/inside.js";
import { relativePath } from "../repository/root.js";
import { sourceLimits } from "../source/limits.js";
import type { Base } from "./base.js";
import { workTreePaths } from "./work-tree.js";

/** The share of their lines that a deleted and a new file must have in common to count as a rename. */
const RENAME_SHARE = 0.5;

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

function linesIn(bytes: Buffer | undefined): Set<string> {
  return new Set((bytes && decodeText(bytes))?.split("\n").filter((line) => /\w/.test(line)));
}

function mostSimilar(lines: Set<string>, others: Map<string, Set<string>>): string | undefined {
  let best: { path?: string; share: number } = { share: RENAME_SHARE };
  for (const [path, theirs] of others) {
    let common = 0;
    for (const line of lines) if (theirs.has(line)) common++;
    const share = common / Math.max(lines.size, theirs.size);
    if (share >= best.share) best = { path, share };
  }
  return best.path;
}

/**
 * The `wanted` files of the work tree whose bytes aren't those of the merge base. The bytes are compared here, so no
 * attribute, filter or index flag can hide a change.
 */
export async function changedFiles(base: Base, wanted: (path: string) => boolean): Promise<ChangedFile[]> {
  const present = new Set((await workTreePaths(base, wanted)).filter((path) => hasEntry(join(base.root, path))));
  const deleted = new Set([...base.files.keys()].filter((path) => wanted(path) && !present.has(path)));
  const deletedById = new Map([...deleted].map((path) => [base.files.get(path)?.id, path]));
  const changed: ChangedFile[] = [];
  const added: string[] = [];
  for (const path of present) {
    const bytes = bytesOf(base.root, path);
    const id = bytes && blobId(bytes, base);
    const before = base.files.get(path);
    if (before?.isLink && isSameLink(base, path, wanted)) continue;
    if (before && before.id !== id) changed.push({ path, was: path });
    else if (!before && !deleted.delete(deletedById.get(id) ?? "")) added.push(path);
  }
  const candidates = new Map<string, Set<string>>();
  if (added.length > 0) for (const path of deleted) candidates.set(path, linesIn(await base.read(path)));
  for (const path of added) {
    const was = candidates.size > 0 ? mostSimilar(linesIn(bytesOf(base.root, path)), candidates) : undefined;
    if (was) candidates.delete(was);
    changed.push({ path, was });
  }
  return changed.sort((one, other) => (one.path < other.path ? -1 : 1));
}
