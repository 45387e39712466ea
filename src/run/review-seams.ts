import type { Seam } from "../../core/seam.js";
import { type ForkLookups, forkLayers } from "./forking.js";
import type { StoredRun } from "./log/run.js";
import { type Handler, type Layer, seamOf } from "./seam/layer.js";
import { otherRuns } from "./seam/other-runs.js";
import { ownLog } from "./seam/own-log.js";
import type { Work } from "./start.js";

/** Each review's chain: `first`, this run's log, then the logs of its parent or of a study's other runs, then `handler`. */
export function seamsOf(
  { log }: StoredRun,
  { fork, task, otherRuns: others = [] }: Work,
  {
    keeps,
    lookups,
    handler,
    first,
  }: { first: readonly Layer[]; keeps: (reason: string) => boolean; lookups: ForkLookups; handler: Handler },
): (id: string, repeat: number) => Seam {
  return (id, repeat) => {
    const own = log.history(id, repeat);
    const parent = fork?.parent.log.history(id, repeat);
    const unreadable = task && log.decision(id, repeat)?.decision.basis === "unreadable";
    const logs = [
      ownLog(own, (event) => log.append(event), { keeps, unreadable }),
      otherRuns([...(parent ? [parent] : []), ...others.map((run) => run.log.history(id, repeat))]),
    ];
    const { before = [], after = [] } = parent ? forkLayers(lookups, own, parent) : {};
    return seamOf([...first, ...before, ...logs, ...after], handler);
  };
}
