import type { ChatReply, ChatRequest, Usage } from "../../core/chat.js";
import { isRecord, type JsonObject, parseObject } from "../../core/json.js";
import { oneLine } from "./complaint.js";
import { Fault, type FaultKind, faultOf, successOf } from "./faults.js";
import type { ModelSettings } from "./settings.js";
import { inTextForm } from "./text-tools.js";
import { echoOf, toolCallsIn, toolDefinition, wireMessage } from "./tool-format.js";

export type OutputMode = NonNullable<ModelSettings["structuredOutput"]>;

/** OpenAI's reasoning models take no temperature. Knowing it ahead matters to batch files, which can't try again. */
const FIXED_TEMPERATURE = /^(o\d|gpt-5(-mini|-nano)?(-\d{4}-\d\d-\d\d)?$)/;

/** The two names of the output cap. */
export const CAP_FIELDS = ["max_tokens", "max_completion_tokens"];

/** The lowest of the limits that are set. */
export function lowest(...limits: (number | undefined)[]): number | undefined {
  const set = limits.filter((limit) => limit !== undefined);
  return set.length > 0 ? Math.min(...set) : undefined;
}

export function outputModeOf({ provider, structuredOutput }: ModelSettings): OutputMode {
  return structuredOutput ?? (provider === "deepseek" ? "json" : "schema");
}

/** Whether the default temperature of 0 is left out, because the model is known to reject it. */
export function omitsTemperature({ provider, name = "", temperature }: ModelSettings): boolean {
  return temperature === undefined && provider === "openai" && FIXED_TEMPERATURE.test(name);
}

function responseFormat(mode: OutputMode, { format, messages, tools }: ChatRequest): JsonObject | undefined {
  // Beside tools, some services reject a format, and others enforce it so that no tool is ever called.
  if (!format || tools || mode === "text") return undefined;
  if (mode === "schema") return { type: "json_schema", json_schema: { ...format, strict: true } };
  // Services reject JSON mode for a prompt that doesn't ask for JSON.
  return messages.some(({ content }) => /json/i.test(content)) ? { type: "json_object" } : undefined;
}

function providerFields({ provider, name = "" }: ModelSettings): JsonObject {
  // OpenRouter would otherwise cut the middle out of a prompt that is too long for a small model.
  if (provider === "openrouter") return { plugins: [{ id: "context-compression", enabled: false }] };
  // DeepSeek thinks by default, and ignores the temperature when it does.
  if (provider === "deepseek" && !name.includes("reasoner")) return { thinking: { type: "disabled" } };
  return {};
}

/** The body of a request to `/chat/completions`. `maxTokens` is an output limit that no setting can lift. */
export function chatBody(settings: ModelSettings, asked: ChatRequest, maxTokens?: number): JsonObject {
  const request = settings.tools === "text" ? inTextForm(asked) : asked;
  const cap = settings.provider === "openai" || settings.provider === "azure" ? "max_completion_tokens" : "max_tokens";
  const fields: Record<string, unknown> = {
    model: settings.name,
    messages: request.messages.map(wireMessage),
    tools: request.tools?.map(toolDefinition),
    temperature: omitsTemperature(settings) ? undefined : (settings.temperature ?? 0),
    [cap]: settings.maxTokens,
    seed: settings.seed,
    response_format: responseFormat(outputModeOf(settings), request),
    ...providerFields(settings),
    ...settings.extraBody,
  };
  if (maxTokens !== undefined) {
    const set = CAP_FIELDS.filter((field) => tokens(fields[field]));
    for (const field of set.length > 0 ? set : [cap])
      fields[field] = lowest(maxTokens, tokens(fields[field]) || undefined);
  }
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined && value !== null),
  ) as JsonObject;
}

export function tokens(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : undefined;
}

function usageOf(usage: unknown): Usage | undefined {
  if (!isRecord(usage)) return undefined;
  const input = tokens(usage.prompt_tokens);
  if (!input) return undefined;
  const details = isRecord(usage.prompt_tokens_details) ? usage.prompt_tokens_details : {};
  return {
    input,
    cachedInput: Math.min(input, tokens(details.cached_tokens) ?? tokens(usage.prompt_cache_hit_tokens) ?? 0),
    // Some services bill reasoning, but count it only in the total.
    output: Math.max(tokens(usage.completion_tokens) ?? 0, (tokens(usage.total_tokens) ?? 0) - input),
  };
}

/** The text in content that is a string or a list of typed parts, from the parts of the given types. */
function textOf(content: unknown, types: readonly string[]): string {
  if (typeof content === "string") return types.includes("text") ? content : "";
  if (!Array.isArray(content)) return "";
  return content
    .map((part: unknown) => {
      if (!isRecord(part)) return textOf(part, types);
      return typeof part.type === "string" && types.includes(part.type) ? textOf(part[part.type], ["text"]) : "";
    })
    .join("");
}

const CUT_OFF = /^(length|max_(output_)?tokens|model_length|model_context_window_exceeded)$/i;
const FILTERED = /^(content_filter(ed)?|refusal|safety|recitation|prohibited_content|blocklist|guardrail_intervened)/i;
const BROKEN_OFF = /^(error|abort|insufficient_system_resource)$/i;

/** Whether a text is one JSON object, perhaps in a code fence, and nothing else. */
function isOneObject(text: string): boolean {
  return parseObject(text.trim().replace(/^```(?:json)?([\s\S]*)```$/, "$1")) !== undefined;
}

/** The reply in an assistant's message, given why it ended. Throws the `Fault` of a refused or empty one. */
export function readMessage(message: Record<string, unknown>, finish: unknown, usage: Usage | undefined): ChatReply {
  const ending = typeof finish === "string" ? finish : "";
  const refusal = textOf(message.refusal, ["text"]) || textOf(message.content, ["refusal"]);
  const fault = (kind: FaultKind, detail: string): Fault => new Fault(kind, detail, undefined, usage);
  if (refusal) throw fault("refused", `the model refused: ${oneLine(refusal)}`);
  if (FILTERED.test(ending)) throw fault("refused", `the service withheld the reply (${oneLine(ending)})`);
  const text = textOf(message.content, ["text"]);
  if (BROKEN_OFF.test(ending) && !isOneObject(text))
    throw fault("temporary", `the service broke off the reply (${ending})`);
  const reasoning =
    textOf(message.reasoning_content, ["text"]) ||
    textOf(message.reasoning, ["text"]) ||
    textOf(message.content, ["thinking", "reasoning"]);
  const cutOff = CUT_OFF.test(ending);
  const toolCalls = toolCallsIn(message.tool_calls);
  const calls = toolCalls.length > 0 ? { toolCalls, ...echoOf(message) } : undefined;
  // LM Studio files the whole of a reply that a schema constrained under reasoning.
  if (!text.trim() && !cutOff && !calls && isOneObject(reasoning)) return { text: reasoning, ...(usage && { usage }) };
  // A model that spent its turn on reasoning has answered, and the same request would be paid for again in vain.
  if (!text.trim() && !reasoning.trim() && !cutOff && !calls) throw fault("empty", "the reply was empty");
  return { text, ...(reasoning && { reasoning }), ...calls, ...(cutOff && { cutOff }), ...(usage && { usage }) };
}

/**
 * The reply in an answer from `/chat/completions`, whose `body` is parsed JSON. If it has none, this throws a `Fault`
 * with the usage that was billed all the same.
 */
export function readChatResponse(status: number, body: unknown, retryAfterMs?: number): ChatReply {
  const usage = usageOf(isRecord(body) ? body.usage : undefined);
  try {
    const { choices, model } = successOf(status, body, retryAfterMs);
    const choice: unknown = Array.isArray(choices) ? choices[0] : undefined;
    if (!isRecord(choice)) throw new Fault("empty", "the answer held no reply");
    if (choice.error) throw faultOf(status, choice, retryAfterMs);
    const reply = readMessage(isRecord(choice.message) ? choice.message : {}, choice.finish_reason, usage);
    return typeof model === "string" && model ? { ...reply, model: oneLine(model) } : reply;
  } catch (fault) {
    throw fault instanceof Fault ? new Fault(fault.kind, fault.detail, fault.complaint, usage) : fault;
  }
}
