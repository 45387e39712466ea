import type { CallContext, ChatMessage, ChatReply, ChatRequest } from "../../core/chat.js";
import { digest, isRecord, type Json, type JsonObject } from "../../core/json.js";
import type { Place } from "../../core/place.js";
import { CAP_FIELDS, chatBody, lowest, type OutputMode, omitsTemperature, outputModeOf } from "./chat-format.js";
import type { Complaint } from "./complaint.js";
import type { Fault } from "./faults.js";
import { RecentMap } from "./recent.js";
import { rejectedField, rejectsSystemRole, rejectsTools, roomForReply, wantsReasoning } from "./rejections.js";
import type { ModelSettings } from "./settings.js";
import { inTextForm } from "./text-tools.js";
import { wireMessage } from "./tool-format.js";

/** In JSON mode, some models answer a given prompt with nothing but spaces every time. */
const BLANKS_BEFORE_PLAIN_TEXT = 2;

/** One attempt at a request, in the form that the model is so far known to accept. */
export interface Attempt {
  readonly request: ChatRequest;
  /** The output limit that holds beside the model's own. */
  readonly maxTokens: number | undefined;
  /** How the attempt departs from the settings. */
  readonly notes: readonly string[];
  /** The body to send in OpenAI's protocol, given the one that LangChain's client wrote. */
  body(written: JsonObject): JsonObject;
  /** Whether `fault` rejects a part of this attempt that the next one will change. */
  mend(fault: Fault): boolean;
  /** Keeps what later requests need of the reply. */
  answered(reply: ChatReply): void;
}

/** The form of request that one model accepts, learnt from what it rejects. */
export type Dialect = (request: ChatRequest, call: CallContext) => Attempt;

export interface DialectOptions {
  /** A configured service's settings. Any other model writes its own fields. */
  readonly settings?: ModelSettings;
  /** `grammar` is the text form, for a model that can be held to either a call or an answer. */
  readonly tools?: "native" | "text" | "grammar";
  /** Hears of each change once. */
  readonly onChange: (note: string) => void;
}

function withoutSystemRole(request: ChatRequest): ChatRequest {
  const [system, user, ...rest] = request.messages;
  if (system?.role !== "system" || user?.role !== "user") return request;
  return { ...request, messages: [{ role: "user", content: `${system.content}\n\n${user.content}` }, ...rest] };
}

/** Names the reply that an agent gave right after `before`, or without that, its latest reply. */
function replyKey({ subject, repeat, agent }: Place, before?: ChatMessage): string {
  return digest([subject, repeat, agent, before?.content ?? null]);
}

function thinksAtDeepSeek(settings: ModelSettings | undefined): boolean {
  if (settings?.provider !== "deepseek") return false;
  const { thinking } = chatBody(settings, { messages: [] });
  return !isRecord(thinking) || thinking.type !== "disabled";
}

export function createDialect({ settings, tools = "native", onChange }: DialectOptions): Dialect {
  const rejected = new Set<string>();
  const notes = new Map<string, string>();
  /** What was learnt that holds for one request only. */
  const perRequest = new WeakMap<ChatRequest, { blanks: number; room?: number }>();
  const reasonings = new RecentMap<string>();
  let mode: OutputMode = settings ? outputModeOf(settings) : "text";
  let takesSystemRole = true;
  let returnsReasoning = thinksAtDeepSeek(settings);
  if (settings && omitsTemperature(settings)) {
    notes.set("temperature", "The model takes no temperature, so none was sent.");
  }

  function note(topic: string, text: string): true {
    if (notes.get(topic) !== text) onChange(text);
    notes.set(topic, text);
    return true;
  }

  /** Calls in flight are rejected together, so the step is taken from what was sent and never goes back up. */
  function stepDown(format: Json | undefined): true {
    const next: OutputMode = isRecord(format) && format.type === "json_schema" ? "json" : "text";
    if (mode !== "text") mode = next;
    const instead = mode === "json" ? "JSON mode" : "plain text";
    return note("response_format", `The model rejected response_format, so ${instead} was asked for.`);
  }

  const otherCap = (field: string): string | undefined =>
    CAP_FIELDS.includes(field) ? CAP_FIELDS.find((other) => other !== field) : undefined;

  function drop(field: string, needsCap: boolean): boolean {
    const other = otherCap(field);
    // A reply without a limit could cost more than was reserved for it.
    if (other && rejected.has(other) && needsCap) return false;
    if (rejected.has(field)) return true;
    rejected.add(field);
    if (!other) return note(field, `The model rejected ${field}, so it was left out.`);
    if (rejected.has(other)) return note("cap", "The model rejected both names of the output cap, so none was sent.");
    return note("cap", `The model rejected ${field}, so ${other} was sent.`);
  }

  function withoutRejected(body: JsonObject): JsonObject {
    return Object.fromEntries(
      Object.entries(body)
        .map(([field, value]) => [rejected.has(field) ? (otherCap(field) ?? field) : field, value] as const)
        .filter(([field]) => !rejected.has(field)),
    );
  }

  /** A reply that came from a log or the cache is not remembered here. An empty field stands in for its reasoning. */
  function withReasoning(request: ChatRequest, place: Place): ChatRequest {
    const messages = request.messages.map((message, index, all) => {
      if (message.role !== "assistant") return message;
      const known = reasonings.get(replyKey(place, all[index - 1])) ?? reasonings.get(replyKey(place));
      return { ...message, echo: { reasoning_content: message.toolCalls ? "" : (known ?? ""), ...message.echo } };
    });
    return { ...request, messages };
  }

  return (asked, call) => {
    const own = perRequest.get(asked) ?? { blanks: 0 };
    perRequest.set(asked, own);
    const plain = own.blanks >= BLANKS_BEFORE_PLAIN_TEXT;
    const maxTokens = lowest(call.maxTokens, own.room);
    let request = tools === "native" ? asked : inTextForm(asked, tools === "grammar");
    if (!takesSystemRole) request = withoutSystemRole(request);
    const hasReasoning = returnsReasoning && !!request.tools;
    if (hasReasoning) request = withReasoning(request, call.place);
    let sent: JsonObject = {};

    function mendRequest(complaint: Complaint): boolean {
      if (
        request.messages[0]?.role === "system" &&
        request.messages[1]?.role === "user" &&
        rejectsSystemRole(complaint)
      ) {
        takesSystemRole = false;
        return note("system", "The model rejected the system role, so its text went in the user's message.");
      }
      if (request.tools && !hasReasoning && wantsReasoning(complaint)) {
        returnsReasoning = true;
        return true;
      }
      if (!request.tools || settings?.extraBody?.tools || !rejectsTools(complaint)) return false;
      tools = "text";
      return note("tools", "The model rejected tools, so they were offered in the prompt.");
    }

    function mendCap(complaint: Complaint): boolean {
      const cap = CAP_FIELDS.map((field) => sent[field]).find((value) => typeof value === "number");
      const room = cap === undefined ? undefined : roomForReply(complaint, cap);
      // Without this, a client that ignores the lower limit would be sent the same request for ever.
      if (room === undefined || (maxTokens !== undefined && room >= maxTokens)) return false;
      own.room = room;
      return true;
    }

    return {
      request,
      maxTokens,
      notes: [
        ...notes.values(),
        ...(plain ? ["The model's replies in JSON mode were empty, so plain text was asked for."] : []),
        ...(own.room ? [`The prompt left less room than maxTokens, so the reply was capped at ${own.room}.`] : []),
      ],
      body(written) {
        const body = settings
          ? chatBody({ ...settings, tools: "native", structuredOutput: plain ? "text" : mode }, request, maxTokens)
          : // The client would drop the signatures and the reasoning that some services want back.
            { ...written, ...(!!written.messages && { messages: request.messages.map(wireMessage) }) };
        sent = withoutRejected(body);
        return sent;
      },
      mend({ kind, complaint }) {
        const format = sent.response_format;
        if (kind === "empty" && settings && isRecord(format) && format.type === "json_object") own.blanks++;
        if (!complaint) return false;
        if (kind === "long") return mendCap(complaint);
        if (mendRequest(complaint)) return true;
        const field = kind === "invalid" ? rejectedField(complaint, sent) : undefined;
        if (field === undefined) return false;
        const isOurFormat = field === "response_format" && settings && !settings.extraBody?.response_format;
        return isOurFormat ? stepDown(format) : drop(field, call.maxTokens !== undefined);
      },
      answered({ reasoning, toolCalls }) {
        if (!reasoning || toolCalls) return;
        reasonings.set(replyKey(call.place, request.messages.at(-1)), reasoning).set(replyKey(call.place), reasoning);
      },
    };
  };
}
