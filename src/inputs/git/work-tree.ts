import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Ignores } from "../repository/ignores.js";
import type { Base } from "./base.js";
import { gitRecords } from "./command.js";

/** Tests whether a path from `root` is ignored by the `.gitignore` files that `read` gives. */
function ignoreTest(root: string, read: Base["read"]): (path: string) => Promise<boolean> {
  const byFolder = new Map<string, Ignores>();
  return async (path) => {
    let [folder, rules] = ["", new Ignores()];
    // Each part that is a folder keeps its slash. Git also lists a nested repository with one.
    for (const part of path.split(/(?<=\/)/)) {
      rules =
        byFolder.get(folder) ?? rules.withRules(join(root, folder), String((await read(`${folder}.gitignore`)) ?? ""));
      byFolder.set(folder, rules);
      folder += part;
      if (rules.matches(join(root, folder), part.endsWith("/"))) return true;
    }
    return false;
  };
}

/** The `wanted` paths that are tracked or new. An ignore rule counts only if it stood at the merge base. */
export async function workTreePaths(base: Base, wanted: (path: string) => boolean): Promise<string[]> {
  const list = async (...flags: string[]): Promise<string[]> =>
    (await gitRecords(base.root, "ls-files", "--exclude-standard", ...flags)).filter(wanted);
  const paths = new Set(await list("--cached", "--others"));
  const ignoredAtBase = ignoreTest(base.root, base.read);
  const ignoredNow = ignoreTest(base.root, (path) => readFile(join(base.root, path)).catch(() => undefined));
  for (const path of await list("--others", "--ignored")) {
    if (base.files.has(path) || (!(await ignoredAtBase(path)) && (await ignoredNow(path)))) paths.add(path);
  }
  return [...paths].sort();
}
