import type { JsonObject } from "../../core/json.js";
import type { Complaint } from "./complaint.js";

/** The request itself, and fields that limit where code may go or stay. */
const NEVER_DROPPED = new Set(["model", "messages", "input", "stream", "tools", "provider", "plugins", "store"]);

const ABOUT_FORMAT = /response[_ ]?(format|schema|mime)|json[_ ](schema|object|mode)|structured[_ ]output|grammar/i;
const REJECTING =
  /unsupported|support|unknown|unrecogni[sz]ed|unexpected|extra|deprecated|not (allowed|permitted|available)|invalid|only|cannot|must/i;

/** The field of `sent` that a complaint is about. Of several, the first named: later ones tend to be suggestions. */
export function rejectedField({ parameter, message, codes }: Complaint, sent: JsonObject): string | undefined {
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

const ABOUT_TOOLS = /\btools?\b|tool[_ -](use|call|choice)|function[_ -]call/i;
const UNABLE = /support|requires|unknown|unrecogni[sz]ed|unexpected|extra|not (allowed|permitted|available|enabled)/i;

/** Whether a service says that it takes no tools. They say so with 400, 404, 422 and 500 alike. */
export function rejectsTools({ parameter, codes, message }: Complaint): boolean {
  return parameter === "tools" || (ABOUT_TOOLS.test(message) && UNABLE.test(`${codes} ${message}`));
}

const NO_SYSTEM_ROLE =
  /\b(system|developer)\W{1,3}(role|message|prompt|instruction)s?\b.{0,30}(not |un)(support|enabled|allowed)|role\W{1,3}system\W.{0,20}not support|(not|n't) support\W{1,3}(the )?system|only user.{0,30}roles are supported|roles must alternate user\/assistant/i;

/** Whether a service, or the model's chat template, says that it takes no system message. */
export function rejectsSystemRole({ message }: Complaint): boolean {
  return NO_SYSTEM_ROLE.test(message);
}

/** Whether a service wants the reasoning of the model's earlier turns back, as DeepSeek and Kimi do beside tools. */
export function wantsReasoning({ message }: Complaint): boolean {
  return /reasoning_content.{0,60}(passed back|missing|required)|missing.{0,10}reasoning_content/i.test(message);
}

/** With less room than this an answer would likely be cut off, so the prompt counts as too long. */
const SMALLEST_ROOM = 512;

const WINDOW = /(?:context (?:length|window|size) (?:is|of)(?: only)?|must be <=|\d \+ \d+ >) (\d+)/i;
const PROMPT =
  /(at least )?(\d+) (?:`?inputs?`? tokens|(?:tokens )?(?:in|from) the (?:input )?messages|of text input|\+ \d+ >)/i;

/** A lower output cap, if the complaint shows that the prompt fits the window and only `cap` was too much for it. */
export function roomForReply({ message }: Complaint, cap: number): number | undefined {
  const window = Number(WINDOW.exec(message)?.[1]);
  const [, isLowerBound, prompt] = PROMPT.exec(message) ?? [];
  const isCounted = prompt !== undefined && !isLowerBound;
  // Without a count, only a cap that takes much of the window is suspected.
  const room = isCounted ? window - Number(prompt) : cap > window / 4 ? Math.floor(Math.min(cap, window) / 2) : 0;
  return room >= SMALLEST_ROOM && room < cap ? room : undefined;
}
