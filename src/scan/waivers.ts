import { existsSync, realpathSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Notify } from "../../core/notices.js";
import type { Base } from "../inputs/git/base.js";
import type { SourceFile } from "../inputs/repository/repository.js";
import { wayFrom } from "../inputs/repository/root.js";
import type { SourceFunction } from "../inputs/source/functions.js";
import { isInside } from "../io/files/inside.js";
import { readTextFile } from "../io/files/read.js";
import { type Baseline, readBaseline } from "./gate/baseline.js";
import { fingerprintOf } from "./gate/fingerprint.js";
import { type Suppression, suppressionOf } from "./gate/suppression.js";

/** A path from the root, if either its name or its target is in the repository. */
function wayInto({ root }: Base, path: string): string | undefined {
  const way = wayFrom(root, path);
  if (!way.startsWith("../") && !isAbsolute(way)) return way;
  return existsSync(path) && isInside(root, path) ? wayFrom(root, realpathSync(path)) : undefined;
}

/** In a diff, a baseline inside the repository is read as it stood at the merge base. */
export async function baselineAt(path: string, base: Base | undefined, notify: Notify): Promise<Baseline> {
  const way = base && wayInto(base, path);
  const bytes = way && (await base.read(way));
  if (bytes) return readBaseline(bytes, `${path} at the merge base`);
  const now = readBaseline(await readTextFile(path), path);
  if (!way) return now;
  notify({ kind: "warning", message: `${path} is not at the merge base, so it accepts no finding.` });
  return new Map();
}

/**
 * Tells whether a function had this suppression, and the same name and tokens, at the merge base. Each counts once, and
 * an untouched function's not at all, so a new copy can't borrow one.
 */
export function earlierSuppressions(
  now: SourceFile,
  before: SourceFile | undefined,
): (one: SourceFunction, suppression: Suppression) => boolean {
  const keyOf = (one: SourceFunction, { reason }: Suppression): string => fingerprintOf("", one) + reason;
  const kept = new Set(now.functions.map(({ code }) => code));
  const granted = (before?.functions ?? [])
    .filter(({ code }) => !kept.has(code))
    .flatMap((one) => {
      const suppression = before && suppressionOf(before.text, one);
      return suppression ? [keyOf(one, suppression)] : [];
    });
  return (one, suppression) => {
    const index = granted.indexOf(keyOf(one, suppression));
    return index >= 0 && granted.splice(index, 1).length > 0;
  };
}
