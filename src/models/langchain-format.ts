import type { BaseMessageLike } from "@langchain/core/messages";
import type { ChatMessage, ChatReply, Usage } from "../../core/chat.js";
import { isRecord, type JsonObject } from "../../core/json.js";
import { readMessage, tokens } from "./chat-format.js";
import { plainData } from "./langchain-fields.js";
import { scrubJson } from "./secrets.js";
import { wellFormed } from "./tool-format.js";

function usageOf(usage: unknown): Usage | undefined {
  if (!isRecord(usage)) return undefined;
  const input = tokens(usage.input_tokens);
  const cached = isRecord(usage.input_token_details) ? tokens(usage.input_token_details.cache_read) : undefined;
  return input ? { input, cachedInput: cached ?? 0, output: tokens(usage.output_tokens) ?? 0 } : undefined;
}

/** The reply in a LangChain message of any provider. Throws the `Fault` of a refused or empty one. */
export function readAiMessage(message: unknown, secrets: readonly string[]): ChatReply {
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
  const model = scrubJson(about.model_name ?? about.model, secrets);
  const reply = {
    ...readMessage(parts as Record<string, unknown>, finish, usageOf(fields.usage_metadata)),
    ...(typeof model === "string" && { model }),
    ...(Array.isArray(about.vulmoot_notes) && { notes: about.vulmoot_notes.map(String) }),
  };
  if (!reply.toolCalls) return reply;
  // Integrations keep a service's signatures in content blocks, or beside the raw calls.
  const { tool_calls: _, ...additional_kwargs } = extra;
  const echo = plainData({ content: Array.isArray(fields.content) ? fields.content : undefined, additional_kwargs });
  return { ...reply, echo: scrubJson(echo, secrets) as JsonObject };
}

export function messageLike({ role, content, toolCalls, toolCallId, echo }: ChatMessage): BaseMessageLike {
  if (role === "tool") return { role, content, tool_call_id: toolCallId };
  if (!toolCalls) return { role, content };
  const tool_calls = toolCalls.map((call) => {
    const { name, arguments: given } = wellFormed(call);
    return { type: "tool_call", id: call.id, name, args: JSON.parse(given) as unknown };
  });
  return { role, content, ...JSON.parse(JSON.stringify(echo ?? {})), tool_calls };
}
