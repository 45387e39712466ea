import { isRecord, type Json, type JsonObject } from "../../core/json.js";
import { tokens } from "./chat-format.js";
import { redactUrl, scrub, scrubJson, secretsIn } from "./secrets.js";

const NAME_FIELDS = ["model", "modelName", "modelId", "azureOpenAIApiDeploymentName"];
export const MAX_TOKENS_FIELDS = ["maxTokens", "maxCompletionTokens", "maxOutputTokens", "numPredict"];
const ADDRESS_FIELDS = ["baseURL", "baseUrl", "apiUrl", "azureOpenAIEndpoint", "azureOpenAIBasePath"];
const SHAPING_FIELDS = [
  ...MAX_TOKENS_FIELDS,
  ...["temperature", "topP", "topK", "seed", "frequencyPenalty", "presencePenalty", "repeatPenalty", "logitBias"],
  ...["stop", "stopSequences", "reasoning", "reasoningEffort", "thinking", "thinkingConfig", "think", "verbosity"],
  ...["format", "numCtx", "modelKwargs", "invocationKwargs", "dimensions", "taskType", "stripNewLines"],
];

/** A value's plain data, without the clients and callbacks that a LangChain object also holds. */
export function plainData(value: unknown, depth = 0): Json | undefined {
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return value;
  if (depth > 6) return undefined;
  if (Array.isArray(value)) return value.map((item) => plainData(item, depth + 1) ?? null);
  if (!isRecord(value) || (depth > 0 && Object.getPrototypeOf(value) !== Object.prototype)) return undefined;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, plainData(item, depth + 1)]));
}

export interface Description {
  readonly label: string;
  readonly identity: JsonObject;
  readonly endpoint: string | undefined;
  readonly maxTokens: number | undefined;
  readonly secrets: readonly string[];
}

/** What can be told of a user's LangChain model or embeddings from its fields. */
export function describe(source: object): Description {
  const own = plainData(source) as Record<string, unknown>;
  // Classes keep their settings in different places; `initChatModel` has them all in `_defaultConfig`.
  const places = [own, own.clientConfig, own._defaultConfig, own.lc_kwargs].filter(isRecord);
  const find = (names: readonly string[]): unknown =>
    names.flatMap((name) => places.map((place) => place[name])).find((value) => value !== undefined);
  const secrets = secretsIn(own);
  const kind = source.constructor?.name ?? "Object";
  const [name, address, cap] = [find(NAME_FIELDS), find(ADDRESS_FIELDS), find(MAX_TOKENS_FIELDS)];
  const shaping = SHAPING_FIELDS.map((field) => [field, find([field])]).filter(([, value]) => value !== undefined);
  return {
    label: `langchain:${typeof name === "string" ? name : kind}`,
    identity: scrubJson({ class: kind, name, ...Object.fromEntries(shaping) }, secrets) as JsonObject,
    endpoint: typeof address === "string" ? scrub(redactUrl(address), secrets) : undefined,
    maxTokens: tokens(cap) || undefined,
    secrets,
  };
}
