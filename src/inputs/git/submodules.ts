import { join } from "node:path";
import { decodeText } from "../../io/files/decode.js";
import { isFolder, isWorkTree, relativePath } from "../repository/root.js";
import { sourceFilesIn } from "../repository/walk.js";
import { type Base, openBase } from "./base.js";
import { bytesOf, changesSince } from "./changes.js";
import { gitLine, gitRecords } from "./command.js";
import { workTreePaths } from "./work-tree.js";

type PathTest = (path: string) => boolean;

function commitsIn(records: readonly string[]): Map<string, string> {
  return new Map(
    records.flatMap((record) => {
      const [, id, path] = /^160000 (?:commit )?(\w+)(?: \d)?\t(.*)$/s.exec(record) ?? [];
      return id && path ? [[path, id]] : [];
    }),
  );
}

/**
 * Whether a submodule's folder holds code other than that of `commit`. `inScope` and `wanted` take paths relative to
 * `folder`.
 */
async function differsFrom(commit: string, folder: string, inScope: PathTest, wanted: PathTest): Promise<boolean> {
  if (!isWorkTree(folder))
    return isFolder(folder) && sourceFilesIn(folder).files.some((file) => wanted(relativePath(folder, file)));
  if ((await gitLine(folder, "rev-parse", "HEAD").catch(() => "")) !== commit) return true;
  const base = await openBase(commit, folder);
  for (const { path, was } of (await changesSince(base, wanted)).changed) {
    // A checkout may convert line endings, which is no edit.
    const [now, before] = [bytesOf(base.root, path), was && (await base.read(was))];
    if (!now || !before || decodeText(now) === undefined || decodeText(now) !== decodeText(before)) return true;
  }
  return (await changedSubmodules(base, inScope, wanted)).length > 0;
}

/**
 * Of the repositories inside this one that are `inScope`, those that are new, are at another commit than they were, or
 * have uncommitted edits to `wanted` files.
 */
export async function changedSubmodules(base: Base, inScope: PathTest, wanted: PathTest): Promise<string[]> {
  const { root, commit } = base;
  const before = commitsIn(await gitRecords(root, "ls-tree", "-r", commit));
  const changed: string[] = [];
  for (const [path, staged] of commitsIn(await gitRecords(root, "ls-files", "--stage"))) {
    if (!inScope(path)) continue;
    const within =
      (test: PathTest): PathTest =>
      (inner) =>
        test(`${path}/${inner}`);
    if (staged !== before.get(path) || (await differsFrom(staged, join(root, path), within(inScope), within(wanted))))
      changed.push(path);
  }
  const nested = await workTreePaths(base, (path) => path.endsWith("/"));
  return [...changed, ...nested.map((path) => path.slice(0, -1)).filter(inScope)];
}
