import type { ModelStep } from "../../../core/seam.js";
import { sharedKey } from "./cached.js";
import { type Answer, type Layer, outcomeOf } from "./layer.js";

/** Lets a call wait for an identical one that is under way, so the two are paid for once. */
export function identicalInFlight(): Layer<ModelStep> {
  const inFlight = new Map<string, Promise<Answer>>();
  return async (call, next) => {
    const key = await sharedKey(call);
    if (key === undefined) return next(call);
    const first = inFlight.get(key);
    if (first) return { ...outcomeOf(await first), origin: "cache" };
    const answer = next(call).finally(() => inFlight.delete(key));
    inFlight.set(key, answer);
    return answer;
  };
}
