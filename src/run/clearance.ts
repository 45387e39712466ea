import { type Decision, type Turn, unknownDecision } from "../../core/decision.js";
import type { Failure } from "../../core/errors.js";
import { digest } from "../../core/json.js";
import { turnKey } from "../../core/place.js";
import type { Scope } from "../../core/seam.js";

/** A turn or a step. `started` and `ended` count the events of one review. */
interface Attempt {
  readonly agent: string;
  readonly started: number;
  ended?: number;
  /** The digest of the request. A turn has that of its first step. */
  asked?: string;
  failure?: Failure | undefined;
}

const NO_ANSWER: Failure = {
  reason: "not-run",
  message: "The graph said benign, but none of its agents had an answer from a model.",
};

/** The first failure after which its agent was not asked the same again, with success. */
function unmended(attempts: readonly Attempt[]): Failure | undefined {
  const mends = (failed: Attempt, other: Attempt): boolean =>
    other.agent === failed.agent &&
    other.asked === failed.asked &&
    other.started > (failed.ended ?? Infinity) &&
    other.ended !== undefined &&
    !other.failure;
  const { agent, failure } = attempts.find((one) => one.failure && !attempts.some((other) => mends(one, other))) ?? {};
  return failure && { reason: failure.reason, message: `${agent}: ${failure.message}` };
}

/**
 * Watches one review by a user's graph, which may take a failure for a benign verdict. Give the graph `scope`.
 * `overrule` then gives the `unknown` that must replace the graph's decision, if any.
 */
export function watchReview(inner: Scope): { scope: Scope; overrule(decision: Decision): Decision | undefined } {
  const turns = new Map<string, Attempt>();
  const steps: (Attempt & { readonly turn: string; readonly isModel: boolean })[] = [];
  let clock = 0;
  const scope: Scope = {
    ...inner,
    nextTurn(agent, round) {
      const id = inner.nextTurn(agent, round);
      turns.set(turnKey(id), { agent, started: clock++ });
      return id;
    },
    async seam(place, step) {
      const [turn, asked, started] = [turnKey(place), digest(step.request), clock++];
      const begun = turns.get(turn);
      if (begun) begun.asked ??= asked;
      const outcome = await inner.seam(place, step);
      const { failure } = outcome;
      steps.push({ agent: place.agent, turn, isModel: step.kind === "model", asked, started, ended: clock++, failure });
      return outcome;
    },
    record(turn: Turn) {
      Object.assign(turns.get(turnKey(turn)) ?? {}, { ended: clock++, failure: turn.failure });
      inner.record(turn);
    },
  };
  return {
    scope,
    overrule({ verdict, rounds }) {
      if (verdict !== "benign") return undefined;
      // A strategy may swallow a failed step, and its turn then looks whole.
      const ofWholeTurns = steps.filter(({ turn }) => !turns.get(turn)?.failure);
      const answered = ofWholeTurns.some(({ isModel, failure }) => isModel && !failure);
      const failure = unmended([...turns.values()]) ?? unmended(ofWholeTurns) ?? (answered ? undefined : NO_ANSWER);
      return failure && unknownDecision(failure, rounds);
    },
  };
}
