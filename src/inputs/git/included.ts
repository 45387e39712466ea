import { join } from "node:path";
import { includedFiles } from "../repository/included.js";
import { relativePath } from "../repository/root.js";
import { isSourcePath } from "../source/language.js";
import type { Base } from "./base.js";
import { bytesOf, changesSince } from "./changes.js";
import { workTreePaths } from "./work-tree.js";

/**
 * The `wanted` files that are source only because a source includes them. Each maps to whether it was at the merge base
 * without being included. Paths start at the root.
 */
export async function includedSince(base: Base, wanted: (path: string) => boolean): Promise<Map<string, boolean>> {
  const among = (paths: readonly string[], read: (path: string) => Buffer | undefined): Set<string> => {
    const absolute = paths.map((path) => join(base.root, path));
    const found = includedFiles(absolute, (path) => read(relativePath(base.root, path)));
    return new Set(Array.from(found, (path) => relativePath(base.root, path)));
  };
  const now = among(await workTreePaths(base, wanted), (path) => bytesOf(base.root, path));
  if (now.size === 0) return new Map();
  const earlier = new Map<string, Buffer | undefined>();
  const { changed } = await changesSince(base, (one) => wanted(one) && (isSourcePath(one) || now.has(one)));
  await base.preload(changed.flatMap(({ was }) => was ?? []));
  for (const { path, was } of changed) earlier.set(was ?? path, was === undefined ? undefined : await base.read(was));
  const before = among([...base.files.keys()].filter(wanted), (path) =>
    earlier.has(path) ? earlier.get(path) : bytesOf(base.root, path),
  );
  return new Map(Array.from(now, (path) => [path, base.files.has(path) && !before.has(path)]));
}
