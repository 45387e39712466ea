import { setMaxListeners } from "node:events";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { CallContext, ChatModel, ChatReply } from "../../core/chat.js";
import type { JsonObject } from "../../core/json.js";
import { interruption } from "../../core/retry.js";
import { lowest } from "./chat-format.js";
import { type Attempt, createDialect, type DialectOptions } from "./dialect.js";
import { faultBehind } from "./langchain-errors.js";
import { MAX_TOKENS_FIELDS } from "./langchain-fields.js";
import { messageLike, readAiMessage } from "./langchain-format.js";
import { copyWith, type Exchange, usesOpenAiClient, withExchange } from "./openai-client.js";
import type { RetryPolicy } from "./retry-policy.js";
import { readWrittenCalls } from "./text-tools.js";
import { toolDefinition } from "./tool-format.js";
import type { HttpAnswer } from "./transport.js";

/** A LangChain chat model, and what is known of it. */
export interface ModelSource extends DialectOptions {
  /** Called for every request. */
  readonly load: () => Promise<BaseChatModel>;
  readonly policy: RetryPolicy;
  /** The model's own output limit. */
  readonly maxTokens?: number | undefined;
  /** Scrubbed from replies and errors. */
  readonly secrets?: readonly string[];
  /** A configured service's connection, which has its address and credentials. */
  readonly send?: (body: JsonObject, signal: AbortSignal | undefined) => Promise<HttpAnswer>;
  /** Call options that only this class of model knows. */
  readonly callOptions?: (attempt: Attempt, call: CallContext) => object;
  /** Throws a `Fault` if the reply can't be trusted. */
  readonly check?: (attempt: Attempt, reply: ChatReply) => Promise<void>;
}

/** LangChain has no call option for an output limit, so it is set on a copy of the model, in the field it has for one. */
function limited(model: BaseChatModel, maxTokens: number | undefined): BaseChatModel {
  const field = maxTokens === undefined ? undefined : MAX_TOKENS_FIELDS.find((name) => name in model);
  return field ? copyWith(model, { [field]: maxTokens }) : model;
}

/** A user's own model may ignore its signal, and must not hold up a run that has given up on the call. */
async function unlessAborted<Value>(reply: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  let abort = (): void => {};
  return new Promise<Value>((resolve, reject) => {
    abort = () => reject(interruption());
    reply.then(resolve, reject);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
  }).finally(() => signal?.removeEventListener("abort", abort));
}

async function invoke(source: ModelSource, attempt: Attempt, call: CallContext): Promise<ChatReply> {
  const { send, secrets = [] } = source;
  const { place, config: { callbacks, tags, metadata, configurable } = {} } = call;
  // Any number of calls share the caller's signal, and OpenAI's client never removes its listener from one.
  // `AbortSignal.any` won't do: Node keeps such a signal for as long as it has a listener.
  const controller = call.signal && new AbortController();
  const signal = controller?.signal;
  const abort = (): void => controller?.abort(call.signal?.reason);
  const limit = lowest(attempt.maxTokens, source.maxTokens);
  const maxTokens = limit === source.maxTokens ? undefined : limit;
  const exchange: Exchange = { body: attempt.body, send: send && ((body) => send(body, signal)), secrets, maxTokens };
  const messages = attempt.request.messages.map(messageLike);
  const tools = attempt.request.tools?.map(toolDefinition);
  const inherited = Object.entries({ callbacks, tags, configurable }).filter(([, value]) => value !== undefined);
  const options = {
    ...Object.fromEntries(inherited),
    ...source.callOptions?.(attempt, call),
    metadata: { ...metadata, vulmoot: place },
    signal,
  };
  try {
    if (call.signal) setMaxListeners(0, call.signal);
    if (call.signal?.aborted) abort();
    call.signal?.addEventListener("abort", abort);
    const model = await source.load();
    if (usesOpenAiClient(model)) {
      const own = { ...options, ...(tools && { tools }) };
      const message = await withExchange(model, exchange).invoke(messages, own);
      return exchange.reply ?? readAiMessage(message, secrets);
    }
    const capped = limited(model, maxTokens);
    return readAiMessage(
      await unlessAborted(((tools && capped.bindTools?.(tools)) ?? capped).invoke(messages, options), signal),
      secrets,
    );
  } catch (error) {
    // A reply that has arrived is paid for, even if the client then trips over it.
    if (exchange.reply) return exchange.reply;
    throw signal?.aborted ? interruption() : (exchange.error ?? faultBehind(error, secrets));
  } finally {
    call.signal?.removeEventListener("abort", abort);
  }
}

/** The one way in which a model is called, whether it is a service, the embedded model or the user's own object. */
export function adapt(source: ModelSource): Pick<ChatModel, "awaitTurn" | "complete"> {
  const dialect = createDialect(source);
  return {
    awaitTurn: source.policy.awaitTurn,
    complete(request, call) {
      const attempt = dialect(request, call);
      return source.policy.attempt(async () => {
        const reply = await invoke(source, attempt, call);
        await source.check?.(attempt, reply);
        attempt.answered(reply);
        const notes = [...attempt.notes, ...(reply.notes ?? [])];
        return { ...readWrittenCalls(reply, request), ...(notes.length > 0 && { notes }) };
      }, attempt.mend);
    },
  };
}
