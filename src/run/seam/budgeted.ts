import { CallError, InputError } from "../../../core/errors.js";
import type { ModelStep } from "../../../core/seam.js";
import { type Account, reservationFor } from "./budget.js";
import { type Layer, unsent } from "./layer.js";

/** Pays for each attempt from the budget. Under a cap on cost, it reserves the most that the attempt can cost first. */
export function budgeted(account: Account): Layer<ModelStep> {
  return async (call, next) => {
    const { model, request } = call.step;
    if (account.limitsCost && !model.price) throw new InputError(`--max-cost needs a price for ${model.label}.`);
    const reserved = account.limitsCost ? reservationFor(model, request, call.maxTokens) : undefined;
    let settle: ((cost: number) => void) | undefined;
    let cost = 0;
    try {
      settle = await account.reserve(reserved?.cost ?? 0);
      await account.countCall();
      const answer = await next({ ...call, maxTokens: reserved?.maxTokens });
      // A reply that doesn't tell its usage may have cost all that was reserved.
      cost = answer.cost ?? (answer.failure ? 0 : (reserved?.cost ?? 0));
      return answer;
    } catch (error) {
      if (error instanceof CallError) return unsent(error);
      throw error;
    } finally {
      settle?.(cost);
    }
  };
}
