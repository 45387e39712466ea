import { InputError } from "../../core/errors.js";
import { recordedCodeMap } from "../eval/code-map.js";
import { finishEval } from "../eval/finish.js";
import { leakExclusions } from "../eval/leak-guard.js";
import { notifyOnStandardError } from "../io/terminal/status.js";
import type { Item } from "./log/format.js";
import { openWholeRun, type Run, type StoredRun } from "./log/run.js";
import type { RunOptions } from "./options.js";
import { startRun, type Work } from "./start.js";

/** Changes to a run's config, and how the new run is carried out. */
export interface ForkOptions extends Omit<RunOptions, "dryRun"> {
  /** Call models for the requests that differ. Without it, a function that needs such a call is `unknown`. */
  readonly live?: boolean;
}

function* itemsOf({ log }: StoredRun): Generator<Item> {
  for (const id of log.ids()) yield log.item(id);
}

/**
 * Makes a new run of a stored scan or benchmark with a changed config. Every request that is unchanged is answered
 * from the old run's log, so fewer rounds or another deadlock rule needs no call, key or knowledge base.
 */
export async function fork(folder: string, { live = false, ...options }: ForkOptions = {}): Promise<Run> {
  const parent = openWholeRun(folder, options.notify ?? notifyOnStandardError());
  const { command, repeats, settings, details, config } = parent.manifest;
  if ("dryRun" in options && options.dryRun) throw new InputError("A fork has no dry run. Without live, it is free.");
  if (!config && !options.graph) {
    throw new InputError(`${parent.folder} was made with a graph of its own, so pass one: fork(folder, { graph }).`);
  }
  const isBenchmark = command === "eval";
  const work: Work = {
    command,
    items: itemsOf(parent),
    repeats,
    settings,
    details: () => details,
    exclusions: isBenchmark && settings.leakGuard ? leakExclusions : undefined,
    codeMaps: isBenchmark ? recordedCodeMap : undefined,
    fork: { parent, live },
  };
  const run = await startRun(work, options);
  if (isBenchmark) await finishEval(run);
  return run;
}
