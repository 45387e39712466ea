import type { Notify } from "../../core/notices.js";
import type { Hint } from "../../core/seam.js";
import { describeCwe } from "../../knowledge-bases/weaknesses.js";
import type { RunKind } from "./kind.js";
import type { Item, Manifest } from "./log/format.js";
import type { RunLog } from "./log/log.js";

function hintedCwe({ config }: Manifest, kind: RunKind, item: Item): string | undefined {
  return config?.hint === "truth" ? kind.trueCwe?.(item) : (config?.hint as string | undefined);
}

/** A function's hint, from the run alone. This is the one way by which any of the truth reaches an agent. */
export function hintOf(manifest: Manifest, kind: RunKind, item: Item): Hint | undefined {
  const cwe = hintedCwe(manifest, kind, item);
  return manifest.hints?.find((hint) => hint.cwe === cwe);
}

/** Every hint that a run will give. One that an `earlier` run gave keeps its wording, and so do the requests. */
export function hintsFor(
  manifest: Manifest,
  kind: RunKind,
  log: RunLog,
  earlier: readonly (Manifest | undefined)[],
  notify: Notify,
): Manifest["hints"] {
  if (manifest.config?.hint === undefined) return undefined;
  const cwes = Array.from(log.ids(), (id) => hintedCwe(manifest, kind, log.item(id)));
  const without = cwes.filter((cwe) => cwe === undefined).length;
  if (without > 0) {
    const why = kind.trueCwe
      ? `${without} of ${cwes.length} functions have no CWE, so they get no hint.`
      : "only eval knows a function's CWE, so no hint is given. To give one, set hint to an id, such as CWE-787.";
    notify({ kind: "warning", message: `hint is truth, but ${why}` });
  }
  const given = earlier.flatMap((run) => run?.hints ?? []);
  const hints: Hint[] = [];
  for (const cwe of new Set(cwes))
    if (cwe) hints.push(given.find((hint) => hint.cwe === cwe) ?? { cwe, description: describeCwe(cwe) });
  return hints;
}
