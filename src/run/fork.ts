import { InputError } from "../../core/errors.js";
import { editedTurn, type OpinionEdit, withEdit } from "./edit.js";
import type { RunKind } from "./kind.js";
import type { Item } from "./log/format.js";
import type { StoredRun } from "./log/run.js";
import type { RunOptions } from "./options.js";
import { startRun, type Work } from "./start.js";

/** Changes to a run's config, and how the new run is carried out. */
export interface ForkOptions extends Omit<RunOptions, "dryRun"> {
  /** Call models for the requests that differ. Without it, a function that needs such a call is `unknown`. */
  readonly live?: boolean;
  /** Replaces one turn, so that only what follows it is asked again. A string names a YAML or JSON file. */
  readonly edit?: OpinionEdit | string;
}

function* itemsOf({ log }: StoredRun): Generator<Item> {
  for (const id of log.ids()) yield log.item(id);
}

/** Makes a new run of `parent`'s functions, with `options` laid over its config. */
export async function forkRun(
  parent: StoredRun,
  kind: RunKind,
  { live = false, edit, ...options }: ForkOptions,
): Promise<StoredRun> {
  const { repeats, settings, details, config } = parent.manifest;
  if ("dryRun" in options && options.dryRun) throw new InputError("A fork has no dry run. Without live, it is free.");
  if (!config && !options.graph) {
    throw new InputError(`${parent.folder} was made with a graph of its own, so pass one: fork(folder, { graph }).`);
  }
  const work: Work = {
    ...kind,
    items: itemsOf(parent),
    repeats,
    settings,
    details: () => details,
    fork: {
      parent,
      live,
      edits: withEdit(parent.manifest.edits, edit === undefined ? edit : await editedTurn(parent, edit)),
    },
  };
  const run = await startRun(work, options);
  await kind.finish?.(run);
  return run;
}
