import type { ChatReply } from "../../../core/chat.js";
import { CallError, failureOf } from "../../../core/errors.js";
import { interruption } from "../../../core/retry.js";
import { attempt, type ModelStep } from "../../../core/seam.js";
import { costOf } from "../log/spending.js";
import { type Handler, unsent } from "./layer.js";
import type { Stopper } from "./stopper.js";
import { yieldToIo } from "./yield-to-io.js";

/** The end of a chain for model calls: it sends one request, and prices what the service billed for it. */
export function sendToModel(stopper: Stopper): Handler<ModelStep> {
  return async ({ place, step: { model, request, config }, maxTokens, signal }) => {
    // A call that gets here has been granted by the budget, so a budget spent by later calls doesn't hold it back.
    const stopped = stopper.stopped !== undefined && stopper.stopped.reason !== "budget";
    if (stopped || signal?.aborted) return unsent(interruption());
    try {
      const context = { place, maxTokens, config, signal: signal ?? stopper.aborting };
      const value: ChatReply = await model.complete(request, context);
      return { value, origin: "live", cost: costOf(value.usage, model.price) };
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      const { usage } = error;
      return { failure: failureOf(error), error, origin: "live", failedUsage: usage, cost: costOf(usage, model.price) };
    }
  };
}

/** The end of a chain for any step: a search or a tool call is made here, and a model call goes on to `models`. */
export function live(models: Handler<ModelStep>): Handler {
  return async (call) => {
    const { step } = call;
    if (step.kind === "model") return models({ ...call, step });
    await yieldToIo();
    return { ...(await attempt(step.perform)), origin: "live" };
  };
}
