import type { EmbeddingsInterface } from "@langchain/core/embeddings";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseMessageLike } from "@langchain/core/messages";
import type { CallContext, ChatMessage, ChatModel, ChatReply, ChatRequest, Usage } from "../../core/chat.js";
import { CallError, codeOf, InputError, messageOf } from "../../core/errors.js";
import { isRecord, type Json, type JsonObject } from "../../core/json.js";
import type { Embedder } from "../../knowledge-bases/knowledge-base.js";
import { readMessage, tokens } from "./chat-format.js";
import { connectionFault, Fault, faultOf, oneLine } from "./faults.js";
import { createRetryPolicy } from "./retry.js";
import { redactUrl, scrub, scrubJson, secretsIn } from "./secrets.js";
import { inTextForm, readWrittenCalls, rejectsTools, TEXT_TOOLS_NOTE } from "./text-tools.js";
import { toolDefinition, wellFormed } from "./tool-format.js";
import { interruption, retryAfterOf } from "./transport.js";
import { CHARACTERS_PER_INPUT_TOKEN, checkVectors, embeddable } from "./vectors.js";

/** Few, because they come on top of the retries of LangChain's own client. */
const RETRIES = 2;

/** LangChain doesn't tell an embedder's limit, so the commonest small one is assumed. */
const EMBEDDING_TOKENS = 512;

const NAME_FIELDS = ["model", "modelName", "modelId", "azureOpenAIApiDeploymentName"];
const CAP_FIELDS = ["maxTokens", "maxCompletionTokens", "maxOutputTokens", "numPredict"];
const ADDRESS_FIELDS = ["baseURL", "baseUrl", "apiUrl", "azureOpenAIEndpoint", "azureOpenAIBasePath"];
const SHAPING_FIELDS = [
  ...CAP_FIELDS,
  ...["temperature", "topP", "topK", "seed", "frequencyPenalty", "presencePenalty", "repeatPenalty", "logitBias"],
  ...["stop", "stopSequences", "reasoning", "reasoningEffort", "thinking", "thinkingConfig", "think", "verbosity"],
  ...["format", "numCtx", "modelKwargs", "invocationKwargs", "dimensions", "taskType", "stripNewLines"],
];

const ADVICE = {
  long: "Use a model with a larger window.",
  timeout: "Raise the model's timeout, or lower concurrency.",
  limited: "Lower concurrency.",
};

/** A value's plain data, without the clients and callbacks that a LangChain object also holds. */
function plainData(value: unknown, depth = 0): Json | undefined {
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return value;
  if (depth > 6) return undefined;
  if (Array.isArray(value)) return value.map((item) => plainData(item, depth + 1) ?? null);
  if (!isRecord(value) || (depth > 0 && Object.getPrototypeOf(value) !== Object.prototype)) return undefined;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, plainData(item, depth + 1)]));
}

interface Description {
  readonly label: string;
  readonly identity: JsonObject;
  readonly endpoint: string | undefined;
  readonly maxTokens: number | undefined;
  readonly secrets: readonly string[];
}

function describe(source: object): Description {
  const own = plainData(source) as Record<string, unknown>;
  // Classes keep their settings in different places; `initChatModel` has them all in `_defaultConfig`.
  const places = [own, own.clientConfig, own._defaultConfig, own.lc_kwargs].filter(isRecord);
  const find = (names: readonly string[]): unknown =>
    names.flatMap((name) => places.map((place) => place[name])).find((value) => value !== undefined);
  const secrets = secretsIn(own);
  const kind = source.constructor?.name ?? "Object";
  const [name, address, cap] = [find(NAME_FIELDS), find(ADDRESS_FIELDS), find(CAP_FIELDS)];
  const shaping = SHAPING_FIELDS.map((field) => [field, find([field])]).filter(([, value]) => value !== undefined);
  return {
    label: `langchain:${typeof name === "string" ? name : kind}`,
    identity: scrubJson({ class: kind, name, ...Object.fromEntries(shaping) }, secrets) as JsonObject,
    endpoint: typeof address === "string" ? scrub(redactUrl(address), secrets) : undefined,
    maxTokens: tokens(cap) || undefined,
    secrets,
  };
}

/** The error and its causes, outermost first. */
function chainOf(error: unknown, depth = 0): Record<string, unknown>[] {
  return isRecord(error) && depth < 5 ? [error, ...chainOf(error.cause, depth + 1)] : [];
}

/** An error of a provider's SDK as the fault of the answer or connection behind it. */
function faultBehind(error: unknown, secrets: readonly string[]): Fault {
  const chain = chainOf(error);
  // LangChain appends a link to its troubleshooting pages.
  const message = scrub(messageOf(error), secrets).replace(/\s*Troubleshooting URL:.*/s, "");
  const codes = chain.flatMap((link) => [link.code, link.type]).filter((code) => typeof code === "string");
  const status = chain
    .flatMap((link) => [
      link.status,
      link.statusCode,
      link.status_code,
      isRecord(link.response) && link.response.status,
    ])
    .find((value) => typeof value === "number" && value >= 300);
  const body = { error: { message: message.replace(/^\d{3} /, ""), code: scrub(codes.join(" "), secrets) } };
  if (typeof status === "number") return faultOf(status, body);
  if (chain.some(({ name }) => /ContextOverflow/.test(String(name)))) return new Fault("long", oneLine(message));
  if (chain.some(({ name }) => /Timeout/.test(String(name)))) return new Fault("timeout", oneLine(message));
  // LangChain trips like this over a 200 that has no choices, and loses the error that it may have held.
  if (error instanceof TypeError && message.includes("undefined (reading 'message')")) {
    return new Fault("empty", "the answer held no reply");
  }
  const system = chain
    .map(codeOf)
    .find((code) => code && /^(E[A-Z_]+$|UND_ERR_)|CERT/.test(code) && !/^ERR_/.test(code));
  if (system) return connectionFault(system, message);
  return new Fault(faultOf(400, body).kind, oneLine(message));
}

function headersOf(error: unknown): Record<string, unknown> {
  const headers = chainOf(error).find((link) => link.headers)?.headers;
  if (headers instanceof Headers) return Object.fromEntries(headers);
  return isRecord(headers) ? headers : {};
}

type Caller = <Result, Raw>(
  invoke: () => Promise<Raw>,
  read: (raw: Raw) => Result,
  call: Pick<CallContext, "signal" | "beforeSend">,
) => Promise<Result>;

/** Puts a LangChain object's calls under our retry policy, and its errors in our terms. */
function createCaller({ label, endpoint, secrets }: Description): Caller {
  const title = endpoint ? `${label} at ${endpoint}` : label;
  const policy = createRetryPolicy({ title, endpoint, retries: RETRIES, advice: ADVICE, notify: () => {} });
  return (invoke, read, call) =>
    policy.run(async () => {
      const raw = await invoke().catch((error: unknown) => {
        if (call.signal?.aborted) throw interruption();
        if (error instanceof CallError || error instanceof InputError) throw error;
        const fault = faultBehind(error, secrets);
        if (fault.complaint) policy.heard(fault.transient ? retryAfterOf(headersOf(error)) : undefined);
        throw fault;
      });
      policy.heard();
      return read(raw);
    }, call);
}

function usageOf(usage: unknown): Usage | undefined {
  if (!isRecord(usage)) return undefined;
  const input = tokens(usage.input_tokens);
  const cached = isRecord(usage.input_token_details) ? tokens(usage.input_token_details.cache_read) : undefined;
  return input ? { input, cachedInput: cached ?? 0, output: tokens(usage.output_tokens) ?? 0 } : undefined;
}

function readAiMessage(message: unknown, secrets: readonly string[]): ChatReply {
  const fields = isRecord(message) ? message : { content: message };
  const extra = isRecord(fields.additional_kwargs) ? fields.additional_kwargs : {};
  const about = { ...extra, ...(isRecord(fields.response_metadata) && fields.response_metadata) };
  const incomplete = isRecord(about.incomplete_details) ? about.incomplete_details.reason : undefined;
  const finish =
    about.finish_reason ??
    about.finishReason ??
    about.stop_reason ??
    about.stopReason ??
    about.done_reason ??
    incomplete;
  const { refusal, reasoning, reasoning_content } = extra;
  const tool_calls = [fields.tool_calls, fields.invalid_tool_calls]
    .flat()
    .filter(isRecord)
    .map(({ id, name, args }) => ({ id, function: { name, arguments: args } }));
  const parts = scrubJson({ content: fields.content, refusal, reasoning, reasoning_content, tool_calls }, secrets);
  const reply = readMessage(parts as Record<string, unknown>, finish, usageOf(fields.usage_metadata));
  if (!reply.toolCalls) return reply;
  // Integrations keep a service's signatures in content blocks, or beside the raw calls.
  const { tool_calls: _, ...additional_kwargs } = extra;
  const echo = plainData({ content: Array.isArray(fields.content) ? fields.content : undefined, additional_kwargs });
  return { ...reply, echo: scrubJson(echo, secrets) as JsonObject };
}

function messageLike({ role, content, toolCalls, toolCallId, echo }: ChatMessage): BaseMessageLike {
  if (role === "tool") return { role, content, tool_call_id: toolCallId };
  if (!toolCalls) return { role, content };
  const tool_calls = toolCalls.map((call) => {
    const { name, arguments: given } = wellFormed(call);
    return { type: "tool_call", id: call.id, name, args: JSON.parse(given) as unknown };
  });
  return { role, content, ...JSON.parse(JSON.stringify(echo ?? {})), tool_calls };
}

/** Whether a value is a LangChain chat model, from any copy of `@langchain/core`. */
export function isLangChainModel(value: unknown): value is BaseChatModel {
  return isRecord(value) && ["invoke", "_generate", "_llmType"].every((method) => typeof value[method] === "function");
}

/** A LangChain chat model as one of ours. The answer's format is asked for in the prompt, and not enforced. */
export function fromLangChainModel(model: BaseChatModel): ChatModel {
  const description = describe(model);
  const { label, identity, endpoint, maxTokens, secrets } = description;
  const caller = createCaller(description);
  let rejected = false;

  async function complete(request: ChatRequest, call: CallContext): Promise<ChatReply> {
    const { messages, tools } = model.bindTools && !rejected ? request : inTextForm(request);
    const notes = rejected && request.tools ? { notes: [TEXT_TOOLS_NOTE] } : {};
    const invoke = async (): Promise<unknown> =>
      ((tools && model.bindTools?.(tools.map(toolDefinition))) ?? model).invoke(messages.map(messageLike), {
        signal: call.signal,
        metadata: { vulmoot: call.place },
      });
    try {
      return {
        ...readWrittenCalls(await caller(invoke, (raw) => readAiMessage(raw, secrets), call), request),
        ...notes,
      };
    } catch (error) {
      const fault = error instanceof CallError ? error.cause : undefined;
      if (!(tools && fault instanceof Fault && fault.kind !== "long" && rejectsTools(fault.complaint))) throw error;
      rejected = true;
      return complete(request, call);
    }
  }

  return { label, identity, endpoint, maxTokens, complete };
}

/** LangChain embeddings as one of our embedders. */
export function fromLangChainEmbeddings(embeddings: EmbeddingsInterface): Embedder {
  const description = describe(embeddings);
  const caller = createCaller(description);
  let length: number | undefined;

  function checked(count: number, invoke: () => Promise<readonly unknown[]>): Promise<Float32Array[]> {
    const read = (raw: readonly unknown[]): Float32Array[] => {
      const vectors = checkVectors(raw, count, length);
      length ??= vectors[0]?.length;
      return vectors;
    };
    return caller(invoke, read, {});
  }

  return {
    identity: async () => description.identity,
    maxCharacters: EMBEDDING_TOKENS * CHARACTERS_PER_INPUT_TOKEN,
    async embed(texts, purpose) {
      const inputs = texts.map(embeddable);
      if (inputs.length === 0) return [];
      if (purpose === "document") return checked(inputs.length, async () => embeddings.embedDocuments(inputs));
      const vectors: Float32Array[] = [];
      for (const input of inputs) vectors.push(...(await checked(1, async () => [await embeddings.embedQuery(input)])));
      return vectors;
    },
  };
}
