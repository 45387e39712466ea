import { jsonObjectsIn } from "../../agents/reading/json-objects.js";
import { withoutThinking } from "../../agents/reading/thinking.js";
import type { ChatMessage, ChatReply, ChatRequest, ToolCall, ToolSpec } from "../../core/chat.js";
import { type JsonObject, parseObject } from "../../core/json.js";

function instructions(tools: readonly ToolSpec[]): string {
  const list = tools.map(
    ({ name, description, parameters }) =>
      `- ${name}: ${description} Arguments: ${JSON.stringify(parameters.properties)}`,
  );
  return [
    "To call a tool instead of answering, reply with this JSON object alone, and wait for its output:",
    '{"tool": "the tool\'s name", "arguments": {"an argument\'s name": "its value"}}',
    "The tools:",
    ...list,
  ].join("\n");
}

function callText({ name, arguments: given }: ToolCall): string {
  return JSON.stringify({ tool: name, arguments: parseObject(given) ?? given });
}

function writtenOut(messages: readonly ChatMessage[]): ChatMessage[] {
  const calls = messages.flatMap(({ toolCalls }) => toolCalls ?? []);
  const written: ChatMessage[] = [];
  for (const [index, { role, content, toolCalls, toolCallId }] of messages.entries()) {
    if (role !== "tool") {
      written.push({ role, content: [content, ...(toolCalls ?? []).map(callText)].filter(Boolean).join("\n") });
      continue;
    }
    // Some chat templates refuse two user messages in a row.
    const before = messages[index - 1]?.role === "tool" ? `${written.pop()?.content}\n\n` : "";
    const name = JSON.stringify(calls.find(({ id }) => id === toolCallId)?.name.slice(0, 64));
    written.push({ role: "user", content: `${before}The output of ${name}:\n${content}` });
  }
  return written;
}

function callSchema({ name, parameters }: ToolSpec): JsonObject {
  return { type: "object", properties: { tool: { const: name }, arguments: parameters } };
}

/**
 * A request for a model that has no tool calls of its own. Its reply may be a call or an answer, and only a model that
 * `enforcesEither` can be held to that: the strict subset has no choice at the top of a schema.
 */
export function inTextForm(request: ChatRequest, enforcesEither = false): ChatRequest {
  const { tools, format } = request;
  if (!tools) return request;
  const messages = writtenOut(request.messages);
  const system = messages[0]?.role === "system" ? `${messages.shift()?.content}\n\n` : "";
  return {
    messages: [{ role: "system", content: `${system}${instructions(tools)}` }, ...messages],
    ...(enforcesEither &&
      format && { format: { ...format, schema: { anyOf: [...tools.map(callSchema), format.schema] } } }),
  };
}

/** Ours, or the form that many open models are trained on, which servers without a parser for it leave in the text. */
function callIn(object: Record<string, unknown>): ToolCall | undefined {
  const given = object.arguments ?? object.parameters;
  const name = object.tool ?? (given === undefined ? undefined : object.name);
  if (typeof name !== "string" || name === "" || "verdict" in object) return undefined;
  const { tool: _, ...beside } = object;
  return { id: "", name, arguments: typeof given === "string" ? given : JSON.stringify(given ?? beside) };
}

/** The reply with the calls that its text holds. Whatever follows them was written without their output, and goes. */
export function readWrittenCalls(reply: ChatReply, { tools }: ChatRequest): ChatReply {
  if (!tools || reply.toolCalls) return reply;
  const toolCalls: ToolCall[] = [];
  for (const object of jsonObjectsIn(withoutThinking(reply.text) ?? "")) {
    const call = callIn(object);
    if (!call) break;
    toolCalls.push(call);
  }
  if (toolCalls.length === 0) return reply;
  // What the model wrote stays in the log, apart from what it is shown again.
  return { ...reply, text: "", reasoning: [reply.reasoning, reply.text].filter(Boolean).join("\n\n"), toolCalls };
}
