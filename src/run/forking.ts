import type { Failure } from "../../core/errors.js";
import { digest, type JsonObject } from "../../core/json.js";
import type { Components } from "../config/setup/components.js";
import type { Manifest } from "./log/format.js";
import type { StoredRun } from "./log/run.js";
import { currentConfig, searchSettings } from "./manifest.js";

export const NOT_LIVE: Failure = {
  reason: "not-run",
  message: "This needs a call that the forked run didn't make. To allow it, repeat the command with --resume --live.",
};

export const NO_REPOSITORY: Failure = {
  reason: "not-run",
  message:
    "This needs a tool call that the forked run didn't make, and a fork has no repository. Scan it again instead.",
};

/** The run that a new one starts from: its config is the base, and its answers are free. */
export interface Fork {
  readonly parent: StoredRun;
  /** Whether a model may be called. */
  readonly live: boolean;
}

/** The parent's digests of the bases that `components` searches, if its settings name the same ones. No base is opened. */
export function inheritedKnowledge(
  components: Components,
  parent: Manifest,
  supplied: boolean,
): JsonObject | undefined {
  const same = !supplied && digest(searchSettings(components.config)) === digest(searchSettings(currentConfig(parent)));
  if (!same || !components.bases().every((base) => Object.hasOwn(parent.knowledge, base))) return undefined;
  return Object.fromEntries(components.bases().map((base) => [base, parent.knowledge[base]])) as JsonObject;
}

/** Whether every base of `run` is one that `parent` searched, by their digests. */
export function hasSameKnowledge(run: Manifest, parent: Manifest): boolean {
  const same = ([base, identity]: [string, unknown]): boolean =>
    digest([identity]) === digest([parent.knowledge[base] ?? null]);
  // A graph of the user's own doesn't say what it searches.
  return run.config !== undefined && Object.entries(run.knowledge).every(same);
}
