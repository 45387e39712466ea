import { ASSUMED_REPLY_TOKENS, type ChatModel, type ChatReply } from "../../../core/chat.js";
import { CallError, failureOf } from "../../../core/errors.js";
import type { ModelStep } from "../../../core/seam.js";
import type { Layer } from "./layer.js";

const GROWTH = 4;
const LONGEST_REPLY_TOKENS = 32_768;

/**
 * Chooses the output limit of a model that has no `maxTokens`, as a cap on cost needs one. It starts low, since some
 * services reject a high one. If that cuts a reply off before its answer, the next attempt gets more.
 */
export function outputLimit(): Layer<ModelStep> {
  const sufficed = new WeakMap<ChatModel, number>();
  const raised = new WeakMap<ModelStep, number>();
  return async (call, next) => {
    const { step } = call;
    const { model } = step;
    if (model.maxTokens !== undefined) return next(call);
    const maxTokens = raised.get(step) ?? sufficed.get(model) ?? ASSUMED_REPLY_TOKENS;
    const answer = await next({ ...call, maxTokens });
    const reply = answer.value as ChatReply | undefined;
    if (reply && step.readable(reply)) {
      sufficed.set(model, Math.max(maxTokens, sufficed.get(model) ?? 0));
      return answer;
    }
    const usage = reply?.usage ?? answer.failedUsage;
    const higher = Math.min(GROWTH * maxTokens, LONGEST_REPLY_TOKENS);
    if (!usage || usage.output < maxTokens || higher === maxTokens) return answer;
    raised.set(step, higher);
    const error = new CallError("unreadable", `The reply was cut off at ${maxTokens} tokens.`, { mended: true });
    return { failure: failureOf(error), error, origin: answer.origin, cost: answer.cost, failedUsage: usage };
  };
}
