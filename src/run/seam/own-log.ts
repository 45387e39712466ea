import type { ChatReply } from "../../../core/chat.js";
import type { JsonObject } from "../../../core/json.js";
import { type Place, turnKey } from "../../../core/place.js";
import type { Step } from "../../../core/seam.js";
import { packageVersion } from "../../io/version.js";
import type { StepEvent } from "../log/format.js";
import { type History, isFromOtherRelease, stepFinder, turnAt } from "../log/history.js";
import { type Answer, identityOf, type Layer, outcomeOf } from "./layer.js";

export interface ResumeRules {
  /** Whether a logged failure is kept. Unless it is, the step is tried again. */
  readonly keeps?: (reason: string) => boolean;
  /** The item is a task's, which has no turns, and it last ended on an unreadable reply. */
  readonly unreadable?: boolean | undefined;
}

/** Whether the answer at `earlier` can have shaped the request at `place`. */
function precedes(earlier: Place, place: Place): boolean {
  return earlier.round < place.round || (turnKey(earlier) === turnKey(place) && earlier.step < place.step);
}

/** Answers a step that this run has answered before, which is how a run resumes. It logs every other answer. */
export function ownLog(history: History, append: (event: StepEvent) => void, rules: ResumeRules = {}): Layer {
  const answeredByThisRelease = history.steps
    .filter((event) => !event.failure && !isFromOtherRelease(event))
    .map(({ place }) => place);

  /**
   * Another release worded its requests differently, so its steps are known by their place alone. That ends where an
   * earlier step has a new answer, since the old replies after it respond to something else.
   */
  function matchesByPlace(event: StepEvent, step: Step): boolean {
    const outdated = answeredByThisRelease.some((place) => precedes(place, event.place));
    return isFromOtherRelease(event) && event.kind === step.kind && !outdated;
  }

  /** An unreadable reply that cost its turn the opinion is asked for again. One that was then restated is not. */
  function isFinal({ place, value, failure }: StepEvent, step: Step): boolean {
    if (failure) return rules.keeps?.(failure.reason) ?? false;
    const lostItsTurn = rules.unreadable || turnAt(history, place)?.failure?.reason === "unreadable";
    return !lostItsTurn || step.kind !== "model" || step.readable(value as ChatReply);
  }

  const find = stepFinder(history);
  return async (call, next) => {
    const { place, step } = call;
    const found = find(place);
    const { source, key } = await identityOf(step);
    const logged = found && (found.key === key || matchesByPlace(found, step)) ? found : undefined;
    if (logged && isFinal(logged, step)) return { ...outcomeOf(logged), origin: "log" };

    const write = async ({ error, ...answer }: Answer): Promise<void> => {
      // A batch that is under way knows the request by the key that was logged then.
      if (logged && logged.key !== key && [logged, answer].every(({ failure }) => failure?.reason === "pending"))
        return;
      if (!answer.failure) answeredByThisRelease.push(place);
      const request = step.request as JsonObject;
      append({ type: "step", place, kind: step.kind, key, request, source, ...answer, version: packageVersion() });
    };
    let written: Promise<void> | undefined;
    const logNow = (answer: Answer): void => {
      written = write(answer);
      // A failed write is thrown below, after the cache has had the reply: it is paid for.
      written.catch(() => {});
    };
    const answer = await next({ ...call, logNow, isRetry: logged && (!logged.failure || logged.origin === "live") });
    await (written ?? write(answer));
    return answer;
  };
}
