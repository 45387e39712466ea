import pLimit, { type LimitFunction } from "p-limit";
import type { ChatModel } from "../../../core/chat.js";
import type { ModelStep } from "../../../core/seam.js";
import type { Answer, Layer } from "./layer.js";
import { yieldToIo } from "./yield-to-io.js";

/**
 * Keeps to the run's and each model's limit of calls in flight. A reply is logged before its slot goes to the next
 * call, so a crash loses no more than `concurrency` paid calls.
 */
export function slots(concurrency: number): Layer<ModelStep> {
  const ofRun = pLimit(concurrency);
  const ofModels = new WeakMap<ChatModel, LimitFunction>();
  return async (call, next) => {
    const { model } = call.step;
    const ofModel = ofModels.get(model) ?? pLimit(model.concurrency ?? Infinity);
    ofModels.set(model, ofModel);
    const send = async (): Promise<Answer> => {
      const answer = await next(call);
      call.logNow?.(answer);
      return answer;
    };
    // The model's own limit comes first, so that calls waiting for a slow model don't hold the others' slots.
    const answer = await ofModel(() => ofRun(send));
    await yieldToIo();
    return answer;
  };
}
