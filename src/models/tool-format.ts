import type { ChatMessage, ToolCall, ToolSpec } from "../../core/chat.js";
import { isRecord, type JsonObject, parseObject } from "../../core/json.js";

/** Gemini signs its calls in `extra_content`. DeepSeek and OpenRouter want the reasoning behind a call back. */
const ECHOED_FIELDS = ["extra_content", "reasoning_content", "reasoning_details"];

export function echoOf(fields: Record<string, unknown>): { echo?: JsonObject } {
  const kept = ECHOED_FIELDS.filter((field) => fields[field] !== undefined && fields[field] !== null);
  return kept.length > 0 ? { echo: Object.fromEntries(kept.map((field) => [field, fields[field]])) as JsonObject } : {};
}

export function toolDefinition({ name, description, parameters }: ToolSpec): JsonObject {
  return { type: "function", function: { name, description, parameters } };
}

/** Services reject a history that holds a malformed call, even one that their own model made. */
export function wellFormed({ name, arguments: given }: ToolCall): { name: string; arguments: string } {
  return { name: name.replace(/[^\w-]/g, "_").slice(0, 64) || "_", arguments: parseObject(given) ? given : "{}" };
}

/** A message in OpenAI's format. */
export function wireMessage({ role, content, toolCalls, toolCallId, echo }: ChatMessage): JsonObject {
  if (role === "tool") return { role, content, tool_call_id: toolCallId };
  const echoed = echoOf(echo ?? {}).echo;
  if (!toolCalls) return { ...echoed, role, content };
  const calls = toolCalls.map((call) => ({ ...call.echo, id: call.id, type: "function", function: wellFormed(call) }));
  return { ...echoed, role, content: content.trim() ? content : null, tool_calls: calls };
}

/** The calls in a message's `tool_calls`. Some servers give the arguments parsed, and some give no id. */
export function toolCallsIn(listed: unknown): ToolCall[] {
  return (Array.isArray(listed) ? listed : []).filter(isRecord).map((call) => {
    const { name, arguments: given } = isRecord(call.function) ? call.function : ({} as Record<string, unknown>);
    return {
      id: typeof call.id === "string" ? call.id : "",
      name: typeof name === "string" ? name : "",
      arguments: typeof given === "string" ? given : JSON.stringify(given ?? {}),
      ...echoOf(call),
    };
  });
}
