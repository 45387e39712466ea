import type { ChatReply } from "../../../core/chat.js";
import { digest, type JsonObject } from "../../../core/json.js";
import type { Place } from "../../../core/place.js";
import type { LookupStep } from "../../../core/seam.js";
import type { StepEvent } from "../log/format.js";
import type { History } from "../log/history.js";
import { type Call, identityOf, type Layer, outcomeOf } from "./layer.js";

/** Failures that asking again is unlikely to mend. */
export const PERMANENT_FAILURES: readonly string[] = ["refused", "too-long", "unreadable"];

/** The logged steps that could answer a call. A tool gives every agent the same answer; the rest is each agent's own. */
function candidates(histories: readonly History[], { place, step }: Call): StepEvent[] {
  const isOwn = ({ agent, sample }: Place): boolean => agent === place.agent && sample === place.sample;
  return histories
    .flatMap(({ steps }) => steps)
    .filter((event) => event.kind === step.kind && (step.kind === "tool" || isOwn(event.place)))
    .filter(({ failure }) => !failure || PERMANENT_FAILURES.includes(failure.reason));
}

/** Answers a step from the same review in other runs, if one of them made that very request. */
export function otherRuns(histories: readonly History[]): Layer {
  return async (call, next) => {
    const { step } = call;
    const { key } = await identityOf(step);
    const same = candidates(histories, call).filter((event) => event.key === key);
    const good = same.find(
      ({ value, failure }) => !failure && (step.kind !== "model" || step.readable(value as ChatReply)),
    );
    // On a retry, don't reuse another run's bad answer: the point is to get a new one.
    const reused = good ?? (call.isRetry ? undefined : (same.find(({ failure }) => !failure) ?? same[0]));
    return reused ? { ...outcomeOf(reused), origin: "log" } : next(call);
  };
}

/**
 * Takes a lookup's source from a logged step with the same request, so a fork finds the logged answer without opening
 * the knowledge base or the repository. `otherwise` is the source of a lookup that no log has, if none may be opened.
 */
export function loggedSources(
  kind: LookupStep<unknown>["kind"],
  histories: readonly History[],
  otherwise?: JsonObject,
): Layer {
  return (call, next) => {
    const { step } = call;
    if (step.kind !== kind) return next(call);
    const request = digest(step.request);
    const source = candidates(histories, call).find((event) => digest(event.request) === request)?.source ?? otherwise;
    return next(source ? { ...call, step: { ...step, source: async () => source } } : call);
  };
}
