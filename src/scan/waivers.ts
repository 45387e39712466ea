import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Notify } from "../../core/notices.js";
import type { Base } from "../inputs/git/base.js";
import type { SourceFile } from "../inputs/repository/repository.js";
import { relativePath } from "../inputs/repository/root.js";
import type { SourceFunction } from "../inputs/source/functions.js";
import { isInside } from "../io/files/inside.js";
import { readTextFile } from "../io/files/read.js";
import { type Baseline, readBaseline } from "./gate/baseline.js";
import { fingerprintOf } from "./gate/fingerprint.js";
import { type Suppression, suppressionOf } from "./gate/suppression.js";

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

/**
 * Tells whether a function had this suppression, and the same name and tokens, at the merge base. So that a new copy of
 * a function can't reuse a suppression, each matches only once, and those of unchanged functions never match.
 */
export function earlierSuppressions(
  now: SourceFile,
  before: SourceFile | undefined,
): (one: SourceFunction, suppression: Suppression) => boolean {
  const keyOf = (one: SourceFunction, { reason }: Suppression): string => fingerprintOf("", one) + reason;
  const kept = new Set(now.functions.map(({ code }) => code));
  const available = (before?.functions ?? [])
    .filter(({ code }) => !kept.has(code))
    .flatMap((one) => {
      const suppression = before && suppressionOf(before.text, one);
      return suppression ? [keyOf(one, suppression)] : [];
    });
  return (one, suppression) => {
    const index = available.indexOf(keyOf(one, suppression));
    return index >= 0 && available.splice(index, 1).length > 0;
  };
}
