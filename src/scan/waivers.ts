import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Notify } from "../../core/notices.js";
import type { Base } from "../inputs/git/base.js";
import { relativePath } from "../inputs/repository/root.js";
import { isInside } from "../io/files/inside.js";
import { readTextFile } from "../io/files/read.js";
import { type Baseline, readBaseline } from "./gate/baseline.js";

/** A path from the root, if either its name or its target is in the repository. */
export function pathInRepository({ root }: Base, path: string): string | undefined {
  const subpath = relativePath(root, path);
  if (!subpath.startsWith("../") && !isAbsolute(subpath)) return subpath;
  return existsSync(path) && isInside(root, path) ? relativePath(root, realpathSync(path)) : undefined;
}

/** In a diff, a baseline inside the repository is read as it stood at the merge base. */
export async function baselineAt(path: string, base: Base | undefined, notify: Notify): Promise<Baseline> {
  const subpath = base && pathInRepository(base, path);
  const bytes = subpath && (await base.read(subpath));
  if (bytes) return readBaseline(bytes, `${path} at the merge base`);
  const now = readBaseline(await readTextFile(path), path);
  if (!subpath) return now;
  notify({ kind: "warning", message: `${path} is not at the merge base, so it accepts no finding.` });
  return new Map();
}
