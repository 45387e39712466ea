import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { ChatReply } from "../../core/chat.js";
import { messageOf } from "../../core/errors.js";
import { isRecord, type JsonObject, parseObject } from "../../core/json.js";
import { readChatResponse } from "./chat-format.js";
import { Fault, successOf } from "./faults.js";
import { faultBehind } from "./langchain-errors.js";
import type { ModelSettings } from "./settings.js";
import { wireMessage } from "./tool-format.js";
import { type HttpAnswer, readAnswer } from "./transport.js";

/**
 * The LangChain model of a configured service. It holds no secret, since callbacks and traces are shown its fields.
 * `@langchain/openai` takes half a second to load, so it is loaded only for the first call.
 */
export async function createServiceModel(settings: ModelSettings, endpoint: string): Promise<BaseChatModel> {
  const { ChatOpenAICompletions } = await import("@langchain/openai");
  const { name: model, temperature = 0, maxTokens } = settings;
  const client = { apiKey: "unused", maxRetries: 0, configuration: { baseURL: endpoint } };
  return new ChatOpenAICompletions({ model, temperature, maxTokens, disableStreaming: true, ...client });
}

/** Whether a model is of a class built on `@langchain/openai`. A user's subclass may have state that can't be copied. */
export function usesOpenAiClient(model: BaseChatModel): boolean {
  const kind = model.constructor as { name: string; lc_name?(): string };
  return "clientConfig" in model && "_getClientOptions" in model && kind.name.startsWith(kind.lc_name?.() ?? "");
}

/** A model with some fields changed, for one call. */
export function copyWith<Model extends object>(model: Model, fields: object): Model {
  return Object.assign(Object.create(Object.getPrototypeOf(model)), model, fields);
}

/** One call through `@langchain/openai`, as we see it. */
export interface Exchange {
  /** The body to send, given the one that the client wrote. */
  readonly body: (written: JsonObject) => JsonObject;
  /** Takes the place of the client's own connection, address and headers. */
  readonly send?: ((body: JsonObject) => Promise<HttpAnswer>) | undefined;
  readonly secrets: readonly string[];
  readonly maxTokens: number | undefined;
  /** Set by the call, unless its reply was streamed, came from the Responses API or was in LangChain's cache. */
  reply?: ChatReply;
  /** Set by a call that failed. */
  error?: unknown;
}

/** The reply in the form that the client is sure to read, which is what callbacks and streams are shown. */
function completionOf({ text, reasoning, toolCalls, cutOff }: ChatReply, body: unknown): object {
  const { id: _, choices, ...rest } = isRecord(body) ? body : ({} as Record<string, unknown>);
  const echo = { reasoning_content: reasoning };
  const message = wireMessage({ role: "assistant", content: text, toolCalls, echo });
  const finish_reason = cutOff ? "length" : toolCalls ? "tool_calls" : "stop";
  // Without the service's id, LangChain gives one. Streams drop a message whose id they have seen, and some repeat it.
  return { ...rest, choices: [{ ...(Array.isArray(choices) && choices[0]), message, finish_reason }] };
}

function completed(exchange: Exchange, { status, body, retryAfterMs }: HttpAnswer): object {
  exchange.reply = readChatResponse(status, body, retryAfterMs);
  return completionOf(exchange.reply, body);
}

/** A service has its own connection, so its model needs no client of OpenAI's, which would only write and parse JSON again. */
function completionFor(
  exchange: Exchange,
  send: NonNullable<Exchange["send"]>,
): (written: JsonObject) => Promise<object> {
  return async (written) => {
    try {
      return completed(exchange, await send(exchange.body(written)));
    } catch (error) {
      exchange.error = faultBehind(error, exchange.secrets);
      throw new Error(messageOf(exchange.error));
    }
  };
}

/**
 * The client drops refusals and reasoning, loses the body of some errors, and retries unseen. So the answer is read
 * here, before the client sees it, and any fault reaches the client as a 400, which it never retries.
 */
function fetchFor(exchange: Exchange, ownFetch: typeof fetch): typeof fetch {
  return async (url, init) => {
    try {
      const written = typeof init?.body === "string" ? parseObject(init.body) : undefined;
      if (!written) return await ownFetch(url, init);
      const body = exchange.body(written as JsonObject);
      const response = await ownFetch(url, { ...init, body: JSON.stringify(body) });
      if (response.ok && body.stream) return response;
      const answer = await readAnswer(response.status, Object.fromEntries(response.headers), response.body, exchange);
      if (!body.messages) return Response.json(successOf(answer.status, answer.body, answer.retryAfterMs));
      return Response.json(completed(exchange, answer));
    } catch (error) {
      const timedOut = init?.signal?.aborted;
      exchange.error = timedOut ? new Fault("timeout", "no answer in time") : faultBehind(error, exchange.secrets);
      return Response.json({ error: { message: messageOf(exchange.error) } }, { status: 400 });
    }
  };
}

/** A copy of a model that `usesOpenAiClient`, whose one request goes through `exchange`. */
export function withExchange(model: BaseChatModel, exchange: Exchange): BaseChatModel {
  const limit = exchange.maxTokens !== undefined && { maxTokens: exchange.maxTokens };
  if (exchange.send) return copyWith(model, { ...limit, completionWithRetry: completionFor(exchange, exchange.send) });
  const fields = model as unknown as { clientConfig: { fetch?: typeof fetch } } & Record<string, BaseChatModel>;
  const { clientConfig, completions, responses } = fields;
  return copyWith(model, {
    client: undefined,
    clientConfig: { ...clientConfig, fetch: fetchFor(exchange, clientConfig.fetch ?? fetch) },
    ...limit,
    // `ChatOpenAI` hands each call to one of these two.
    ...(completions && { completions: withExchange(completions, exchange) }),
    ...(responses && { responses: withExchange(responses, exchange) }),
  });
}
