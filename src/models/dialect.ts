import type { ChatRequest } from "../../core/chat.js";
import { isRecord, type Json, type JsonObject } from "../../core/json.js";
import { chatBody, type OutputMode, omitsTemperature, outputModeOf } from "./chat-format.js";
import type { Complaint, Fault } from "./faults.js";
import type { ModelSettings } from "./settings.js";
import { rejectsTools, TEXT_TOOLS_NOTE } from "./text-tools.js";

/** The request itself, and fields that limit where code may go or stay. */
const NEVER_DROPPED = new Set(["model", "messages", "tools", "provider", "plugins", "store"]);

const OTHER_CAP = new Map([
  ["max_tokens", "max_completion_tokens"],
  ["max_completion_tokens", "max_tokens"],
]);

const ABOUT_FORMAT = /response[_ ]?(format|schema|mime)|json[_ ](schema|object|mode)|structured[_ ]output|grammar/i;
const REJECTING =
  /unsupported|support|unknown|unrecogni[sz]ed|unexpected|extra|deprecated|not (allowed|permitted|available)|invalid|only|cannot|must/i;

/** The form of request that one model accepts, learnt from what it rejects. */
export interface Dialect {
  /** `plain` leaves the answer's format unenforced. */
  body(request: ChatRequest, plain: boolean): JsonObject;
  /** Whether `fault` rejects a part of `sent` that later bodies go without. */
  learn(fault: Fault, sent: JsonObject): boolean;
  /** How bodies now depart from the settings. */
  notes(): string[];
}

/** The field that a complaint is about. Of several, the first named: later ones tend to be suggestions. */
function rejectedField({ parameter, message, codes }: Complaint, sent: JsonObject): string | undefined {
  const fields = Object.keys(sent).filter((field) => !NEVER_DROPPED.has(field));
  const named = fields.find((field) => field === parameter?.split(/[.[]/, 1)[0]);
  if (named) return named;
  if (sent.response_format && ABOUT_FORMAT.test(message)) return "response_format";
  if (!REJECTING.test(`${codes} ${message}`)) return undefined;
  return message
    .match(/\w+/g)
    ?.map((word) => word.toLowerCase())
    .find((word) => fields.includes(word));
}

/** `onChange` hears of each change once. */
export function createDialect(settings: ModelSettings, onChange: (note: string) => void): Dialect {
  const rejected = new Set<string>();
  const notes = new Map<string, string>();
  let mode = outputModeOf(settings);
  let { tools } = settings;
  if (omitsTemperature(settings)) notes.set("temperature", "The model takes no temperature, so none was sent.");

  function note(topic: string, text: string): void {
    if (notes.get(topic) !== text) onChange(text);
    notes.set(topic, text);
  }

  /** Calls in flight are rejected together, so the step is taken from what was sent and never goes back up. */
  function stepDown(format: Json | undefined): void {
    const next: OutputMode = isRecord(format) && format.type === "json_schema" ? "json" : "text";
    if (mode !== "text") mode = next;
    const instead = mode === "json" ? "JSON mode" : "plain text";
    note("response_format", `The model rejected response_format, so ${instead} was asked for.`);
  }

  function drop(field: string): void {
    if (rejected.has(field)) return;
    rejected.add(field);
    const other = OTHER_CAP.get(field);
    if (!other) note(field, `The model rejected ${field}, so it was left out.`);
    else if (rejected.has(other)) note("cap", "The model rejected both names of the output cap, so none was sent.");
    else note("cap", `The model rejected ${field}, so ${other} was sent.`);
  }

  return {
    body(request, plain) {
      const body = chatBody({ ...settings, tools, structuredOutput: plain ? "text" : mode }, request);
      if (rejected.size === 0) return body;
      return Object.fromEntries(
        Object.entries(body)
          .map(([field, value]) => [rejected.has(field) ? (OTHER_CAP.get(field) ?? field) : field, value] as const)
          .filter(([field]) => !rejected.has(field)),
      );
    },
    learn({ kind, complaint }, sent) {
      if (sent.tools && !settings.extraBody?.tools && kind !== "long" && rejectsTools(complaint)) {
        tools = "text";
        note("tools", TEXT_TOOLS_NOTE);
        return true;
      }
      const field = kind === "invalid" && complaint ? rejectedField(complaint, sent) : undefined;
      if (field === undefined) return false;
      if (field === "response_format" && !settings.extraBody?.response_format) stepDown(sent.response_format);
      else drop(field);
      return true;
    },
    notes: () => [...notes.values()],
  };
}
