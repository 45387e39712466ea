import type { Failure } from "../../core/errors.js";
import { digest, type JsonObject } from "../../core/json.js";
import type { Components } from "../config/setup/components.js";
import type { Manifest } from "./log/format.js";
import type { History } from "./log/history.js";
import type { StoredRun } from "./log/run.js";
import { currentConfig, searchSettings } from "./manifest.js";
import type { Layer } from "./seam/layer.js";
import { loggedSources } from "./seam/other-runs.js";
import { withheld } from "./seam/withheld.js";

export const NOT_LIVE: Failure = {
  reason: "not-run",
  message: "This needs a call that the forked run didn't make. To allow it, repeat the command with --resume --live.",
};

const NO_REPOSITORY: Failure = {
  reason: "not-run",
  message:
    "This needs a tool call that the forked run didn't make, and a fork has no repository. Scan it again instead.",
};

/** The run that a new one starts from: its config is the base, and its answers are free. */
export interface Fork {
  readonly parent: StoredRun;
  /** Whether a model may be called. */
  readonly live: boolean;
  /** The turns that it replaces, its parent's among them. */
  readonly edits?: Manifest["edits"];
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

/** What a fork can look up. Whatever it can't, it takes from a log or goes without. */
export interface ForkLookups {
  /** It searches the same knowledge as its parent, so the parent's searches hold for it. */
  readonly sameKnowledge: boolean;
  readonly canSearch: boolean;
  readonly hasCode: boolean;
}

/** The layers that a fork puts before and after the logs of one review. */
export function forkLayers(lookups: ForkLookups, own: History, parent: History): { before: Layer[]; after: Layer[] } {
  const { sameKnowledge, canSearch, hasCode } = lookups;
  const searches = [...(sameKnowledge ? [parent] : []), ...(canSearch ? [] : [own])];
  return {
    before: [
      loggedSources("retrieval", searches, canSearch ? undefined : {}),
      ...(hasCode ? [] : [loggedSources("tool", [parent, own], {})]),
    ],
    after: [
      ...(canSearch ? [] : [withheld("retrieval", NOT_LIVE)]),
      ...(hasCode ? [] : [withheld("tool", NO_REPOSITORY)]),
    ],
  };
}
