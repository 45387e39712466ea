import type { Decision, Turn, Verdict } from "../../../core/decision.js";
import type { LoggedReview } from "../../run/log/run.js";
import { predictionOf } from "../about.js";
import type { Prediction } from "../metrics/tally.js";

/** A turn without its text. A failed one is `unknown`. */
interface Said extends Pick<Turn, "heard"> {
  readonly verdict: Decision["verdict"];
}

/** The turn of each agent that had one in a round, in the panel's order. */
export type Round = ReadonlyMap<string, Said>;

/** How one review went. It holds no text, so those of a whole run fit in memory. */
export interface DebateSummary {
  /** The run's own verdict, and the truth. */
  readonly prediction: Prediction;
  readonly basis: string;
  /** From the openings on. */
  readonly rounds: readonly Round[];
}

/** To save memory, reviews with the same turns in every round share one `rounds` array, kept in `knownRounds`. */
export function debateSummaryOf(
  review: LoggedReview,
  knownRounds: Map<string, DebateSummary["rounds"]>,
): DebateSummary {
  const { decision, turns } = review;
  const rounds = new Map<number, Map<string, Said>>();
  for (const { agent, round, opinion, heard } of turns) {
    rounds.set(round, (rounds.get(round) ?? new Map()).set(agent, { verdict: opinion?.verdict ?? "unknown", heard }));
  }
  const inOrder = Array.from({ length: (turns.at(-1)?.round ?? -1) + 1 }, (_, round) => rounds.get(round) ?? new Map());
  const key = JSON.stringify(inOrder.map((round) => [...round]));
  const shared = knownRounds.get(key) ?? inOrder;
  knownRounds.set(key, shared);
  return { prediction: predictionOf(review, decision.verdict), basis: decision.basis, rounds: shared };
}

export function truthOf({ prediction }: DebateSummary): Verdict {
  return prediction.label ? "vulnerable" : "benign";
}

/** The verdict of each of the `agents`, or `undefined` unless they all gave one. */
export function verdictsIn(round: Round | undefined, agents: readonly string[]): Verdict[] | undefined {
  const verdicts = agents.map((agent) => round?.get(agent)?.verdict ?? "unknown");
  return verdicts.every((verdict) => verdict !== "unknown") ? verdicts : undefined;
}

export function isSplit(verdicts: readonly Verdict[] | undefined): boolean {
  return new Set(verdicts).size > 1;
}
