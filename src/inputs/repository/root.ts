import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { isInside } from "../../io/files/inside.js";

/** The source tree that some paths belong to. */
export interface Root {
  /** Absolute. */
  readonly folder: string;
  /** Outside a repository, the files and folders that were named: what lies beside them may be unrelated. */
  readonly only?: readonly string[];
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function isWorkTree(folder: string): boolean {
  return existsSync(join(folder, ".git"));
}

/** The nearest git work tree that holds an absolute folder. */
export function workTreeOf(folder: string): string | undefined {
  if (isWorkTree(folder)) return folder;
  return dirname(folder) === folder ? undefined : workTreeOf(dirname(folder));
}

/** `path` relative to `folder`, with forward slashes on every system. */
export function relativePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/");
}

/** The git work tree that holds all of `paths`, or else just those paths, below the folder that they share. */
export function rootOf(paths: readonly string[]): Root {
  const only = paths.map((path) => resolve(path));
  const folders = [...new Set(only.map((path) => (isFolder(path) ? path : dirname(path))))];
  let shared = folders[0] ?? process.cwd();
  for (const folder of folders)
    while (!isInside(shared, folder) && dirname(shared) !== shared) shared = dirname(shared);
  const workTree = workTreeOf(shared);
  return workTree ? { folder: workTree } : { folder: shared, only };
}
