import { readFile } from "node:fs/promises";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { isWorkTree } from "../repository/root.js";
import type { Base } from "./base.js";
import { gitLine, gitRecords } from "./command.js";

/** Whether the `.gitignore` files that `read` gives hide a path. */
function ignoreRules(read: (path: string) => Promise<Buffer | undefined>): (path: string) => Promise<boolean> {
  const known = new Map<string, Ignore>();
  return async (path) => {
    const parts = path.split("/");
    let hidden = false;
    for (let depth = 0; depth < parts.length; depth++) {
      const file = [...parts.slice(0, depth), ".gitignore"].join("/");
      const rules = known.get(file) ?? ignore({ ignorecase: false }).add((await read(file))?.toString() ?? "");
      known.set(file, rules);
      const { ignored, unignored } = rules.test(parts.slice(depth).join("/"));
      hidden = ignored || (hidden && !unignored);
    }
    return hidden;
  };
}

/** The `wanted` paths that are tracked or new. An ignore rule counts only if it stood at the merge base. */
export async function workTreePaths(base: Base, wanted: (path: string) => boolean): Promise<string[]> {
  const list = async (...flags: string[]): Promise<string[]> =>
    (await gitRecords(base.root, "ls-files", "--exclude-standard", ...flags)).filter(wanted);
  const paths = new Set(await list("--cached", "--others"));
  const hiddenThen = ignoreRules(base.read);
  const hiddenNow = ignoreRules((path) => readFile(join(base.root, path)).catch(() => undefined));
  for (const path of await list("--others", "--ignored")) {
    if (base.files.has(path) || (!(await hiddenThen(path)) && (await hiddenNow(path)))) paths.add(path);
  }
  return [...paths].sort();
}

/** The submodules that are at another commit than they were, and repositories inside this one that are new. */
export async function changedSubmodules({ root, commit }: Base): Promise<string[]> {
  const commitsIn = (records: string[]): Map<string, string> =>
    new Map(
      records.flatMap((record) => {
        const [, id, path] = /^160000 (?:commit )?(\w+)(?: \d)?\t(.*)$/s.exec(record) ?? [];
        return id && path ? [[path, id]] : [];
      }),
    );
  const before = commitsIn(await gitRecords(root, "ls-tree", "-r", commit));
  const moved: string[] = [];
  for (const [path, staged] of commitsIn(await gitRecords(root, "ls-files", "--stage"))) {
    const folder = join(root, path);
    const checkedOut = isWorkTree(folder) ? await gitLine(folder, "rev-parse", "HEAD").catch(() => "") : staged;
    if (staged !== before.get(path) || checkedOut !== staged) moved.push(path);
  }
  const nested = (await gitRecords(root, "ls-files", "--others", "--exclude-standard")).filter((path) =>
    path.endsWith("/"),
  );
  return [...moved, ...nested.map((path) => path.slice(0, -1))];
}
