import type { ChatModel, ChatReply } from "../../../core/chat.js";
import { digest } from "../../../core/json.js";
import type { ModelStep } from "../../../core/seam.js";
import { replySchema } from "../log/format.js";
import type { Answers } from "./cache.js";
import { type Call, identityOf, type Layer } from "./layer.js";

/**
 * The key under which calls may share a reply. A model passed from code has none, even with an endpoint: two such may
 * differ in ways that we can't see.
 */
export async function sharedKey({ place, step }: Call<ModelStep>, served?: string): Promise<string | undefined> {
  const scope = step.model.cacheScope;
  if (scope === undefined) return undefined;
  const { key } = await identityOf(step);
  return digest([
    scope,
    key,
    place.agent,
    place.repeat,
    ...[place.sample, served].filter((part) => part !== undefined),
  ]);
}

/** A reply that ended at a limit which is no setting of the model, such as the budget's, might go on in another run. */
function isReusable({ readable, model }: ModelStep, reply: ChatReply): boolean {
  return readable(reply) && !(reply.cutOff && model.maxTokens === undefined);
}

/**
 * Answers from the cache, but never for another model than the one that is now served under the name. A local server
 * is asked what it serves, unless the run is `offline`. Any service tells it in each reply.
 */
export function cached(cache: Answers, { offline = false } = {}): Layer<ModelStep> {
  const lastNamed = new WeakMap<ChatModel, string | undefined>();
  return async (call, next) => {
    const { model, readable } = call.step;
    const key = await sharedKey(call, offline ? undefined : await model.served?.());
    if (key === undefined) return next(call);
    const stored = replySchema.safeParse(cache.get(key)).data;
    const replaced = stored?.model !== undefined && stored.model !== (lastNamed.get(model) ?? stored.model);
    if (stored && !replaced && readable(stored)) return { value: stored, origin: "cache" };
    const answer = await next(call);
    if (answer.failure || answer.origin !== "live") return answer;
    const reply = answer.value as ChatReply;
    lastNamed.set(model, reply.model);
    if (isReusable(call.step, reply)) await cache.put(key, reply);
    return answer;
  };
}
