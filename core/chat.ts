import type { RunnableConfig } from "@langchain/core/runnables";
import type { JsonObject } from "./json.js";
import type { Place } from "./place.js";

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** The JSON Schema of its arguments, in the strict subset. */
  readonly parameters: JsonObject;
}

export interface ToolCall {
  /** Empty in a reply if the service gave none. */
  readonly id: string;
  readonly name: string;
  /** As the model wrote them, so not always JSON. */
  readonly arguments: string;
  /** Fields that the service wants back with the call, unread. */
  readonly echo?: JsonObject;
}

export interface ChatMessage {
  readonly role: "system" | "user" | "assistant" | "tool";
  readonly content: string;
  /** An assistant's calls, and the `echo` of the reply that held them. */
  readonly toolCalls?: readonly ToolCall[];
  readonly echo?: JsonObject;
  /** The call that a `tool` message answers. */
  readonly toolCallId?: string;
}

export interface ChatRequest {
  readonly messages: readonly ChatMessage[];
  /** The JSON Schema of the wanted answer, in the strict subset. A model that can't enforce it answers in text. */
  readonly format?: { readonly name: string; readonly schema: JsonObject };
  /** What the model may call in place of answering. Only a request that has these may hold calls and their output. */
  readonly tools?: readonly ToolSpec[];
}

export interface Usage {
  /** Includes `cachedInput`. */
  readonly input: number;
  readonly cachedInput: number;
  readonly output: number;
}

export interface ChatReply {
  readonly text: string;
  /** Reasoning that the service returned apart from the answer. */
  readonly reasoning?: string;
  /** Never empty. */
  readonly toolCalls?: readonly ToolCall[];
  /** Fields that the service wants back with `toolCalls`, unread. */
  readonly echo?: JsonObject;
  /** The output cap ended the reply. */
  readonly cutOff?: boolean;
  /** Absent when the service reported none. */
  readonly usage?: Usage;
  /** The model that the service says it used. */
  readonly model?: string;
  /** How the call departed from the config, such as a parameter that the model rejected. */
  readonly notes?: readonly string[];
}

export interface CallContext {
  readonly place: Place;
  readonly signal?: AbortSignal;
  /** An output limit for this request. The lower of it and the model's own `maxTokens` is sent. */
  readonly maxTokens?: number;
  /** The config of the LangGraph node that makes the call. Its callbacks and streams see the call. */
  readonly config?: RunnableConfig;
}

/** US dollars for a million tokens. */
export interface Price {
  readonly input: number;
  readonly cachedInput?: number;
  readonly output: number;
}

/** The narrow interface that live, embedded, scripted and LangChain models all fit. */
export interface ChatModel {
  /** `provider:name`, for people. */
  readonly label: string;
  /** All but the request that shapes a reply: name, temperature, seed. No address, key, limit or price. */
  readonly identity: JsonObject;
  /** The address, without secrets. */
  readonly endpoint?: string;
  /** Tells this service from any other in the cache. A model without one is never cached. */
  readonly cacheScope?: string;
  /** The window that prompt and reply share, where it is known. */
  readonly contextTokens?: number;
  readonly maxTokens?: number;
  /** Most calls in flight to this model. */
  readonly concurrency?: number;
  readonly price?: Price;
  /** Checks what can be checked without a completion (a key is set, weights are here), or throws `InputError`. */
  prepare?(): Promise<void>;
  /** What a local server now serves under this name, which is part of a cache key. `undefined` if it doesn't tell. */
  served?(): Promise<string | undefined>;
  /** Waits until the service may be sent a request: its rate is kept, and any pause that it asked for is over. */
  awaitTurn?(signal?: AbortSignal): Promise<void>;
  /** Sends one request. Answers, or throws a `CallError` that tells `withRetries` whether and when to send another. */
  complete(request: ChatRequest, call: CallContext): Promise<ChatReply>;
}

/** Taken as the longest reply of a model that has no `maxTokens`. */
export const ASSUMED_REPLY_TOKENS = 2048;

/** Characters to a token, on the safe side for C code under common tokenizers. */
const CHARACTERS_PER_TOKEN = 3;
const TOKENS_PER_MESSAGE = 8;
/** What a chat template, or the text form, says about how to call tools. */
const TOKENS_FOR_TOOLS = 100;

function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / CHARACTERS_PER_TOKEN);
}

/** An estimate of a prompt's size that needs no tokenizer. */
export function estimateTokens(messages: readonly ChatMessage[], tools?: readonly ToolSpec[]): number {
  return messages.reduce(
    (sum, { content, toolCalls, echo }) =>
      sum + TOKENS_PER_MESSAGE + tokensIn(content) + (toolCalls ? tokensIn(JSON.stringify([toolCalls, echo])) : 0),
    tools ? TOKENS_FOR_TOOLS + tokensIn(JSON.stringify(tools)) : 0,
  );
}
