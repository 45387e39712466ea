import { readFile } from "node:fs/promises";
import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import type { Base } from "./base.js";
import { gitRecords } from "./command.js";

/** Whether the `.gitignore` files that `read` gives hide a path. */
function ignoreRules(read: (path: string) => Promise<Buffer | undefined>): (path: string) => Promise<boolean> {
  const known = new Map<string, Ignore>();
  return async (path) => {
    // A nested repository is listed with a slash at its end, which stays on the last part.
    const parts = path.split(/\/(?!$)/);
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
