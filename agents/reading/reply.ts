import type { Subject } from "../../core/subject.js";
import { asSeen } from "./characters.js";
import { copiedFrom } from "./copied.js";
import { blanked, type ObjectSpan, objectSpansIn } from "./json-objects.js";
import { riskLinesIn } from "./risk.js";
import { type Statement, statementsIn } from "./statements.js";
import { withoutThinking } from "./thinking.js";
import { isCalledFinal, isDraft, OBJECT, ownVoiceIn } from "./voice.js";
import type { Question } from "./wording.js";

/** What a model sent. `cutOff` says that it was stopped before it had finished. */
export interface Reply {
  readonly text: string;
  readonly cutOff?: boolean | undefined;
}

/** The one answer that a reply gives. `fields` is empty unless it came as JSON. */
export interface Reading {
  readonly yes: boolean;
  readonly explanation: string;
  readonly fields: ReadonlyMap<string, unknown>;
  /** Each risk that it states in its own voice, as it was written. */
  readonly risks: readonly unknown[];
}

const EXPLANATION_KEYS = ["explanation", "reasoning", "reason", "rationale", "analysis", "justification"];

/** The statements that carry the reply's answer; none if it is ambiguous. */
function settle(own: readonly Statement[], prose: string): readonly Statement[] {
  const plain = own.filter(({ weak }) => !weak);
  const counted = plain.length > 0 ? plain : own;
  const last = counted.at(-1);
  if (!last || last.stance === "unsure" || isDraft(prose, last)) return [];
  const agreeing = counted.filter(({ stance }) => stance === last.stance);
  if (agreeing.length === counted.length) return agreeing;
  const proseAgainstJson = !last.fields && counted.some(({ fields, stance }) => fields && stance !== last.stance);
  return !proseAgainstJson && isCalledFinal(prose, last.start, last.end) ? agreeing : [];
}

function textWithout(text: string, statements: readonly Statement[]): string {
  let kept = "";
  let from = 0;
  for (const { start, end, givesReason } of statements) {
    if (givesReason || start < from) continue;
    // The emphasis or fence around an answer goes with it.
    const before = text.slice(from, start);
    const opening = /(?:(?:```\w*\s+)|[*_`]+|(?<=^|\n)#+ [*_]*)$/.exec(before.slice(-24))?.[0] ?? "";
    const closing = opening.startsWith("```") ? /^\s*```/ : /^[*_`]*/;
    kept += before.slice(0, before.length - opening.length);
    from = end + (closing.exec(text.slice(end, end + 24))?.[0].length ?? 0);
  }
  return (kept + text.slice(from)).trim();
}

function explanationIn(fields: ReadonlyMap<string, unknown>): string | undefined {
  return EXPLANATION_KEYS.map((key) => {
    const parts = [fields.get(key)].flat();
    const value = parts.flatMap((part) => (typeof part === "object" && part ? Object.values(part) : [part]));
    return value
      .filter((part) => typeof part === "string")
      .join("\n")
      .trim();
  }).find(Boolean);
}

type Span = Pick<Statement, "start" | "end">;

/** A reply's spoken text, taken apart. */
interface Parts {
  readonly objects: readonly ObjectSpan[];
  /** The text with its objects blanked. */
  readonly prose: string;
  /** Whether a stretch is neither quoted nor a copy of something in the reviewed code. */
  isOwn(span: Span): boolean;
}

function partsOf(text: string, subject: Subject | undefined): Parts {
  const objects = objectSpansIn(text);
  const prose = blanked(text, objects, OBJECT);
  const inOwnVoice = ownVoiceIn(prose);
  const isCopied = copiedFrom(subject);
  const members = new Map(objects.map(({ start, value }) => [start, Object.entries(value ?? {})]));
  const isOwn = (span: Span): boolean => {
    if (!inOwnVoice(span)) return false;
    const written = text.slice(span.start, span.end);
    // One word, such as NO, may stand in any code.
    if (!/\w\W+\w/.test(written)) return true;
    // A copy of an object may have its members in another order, and lists added.
    const scalars = (members.get(span.start) ?? []).filter(([, value]) => typeof value !== "object");
    return !isCopied(scalars.length > 1 ? scalars.map(([key, value]) => `${key} ${value}`) : [written]);
  };
  return { objects, prose, isOwn };
}

function readText(whole: string, question: Question, subject: Subject | undefined): Reading | undefined {
  const text = withoutThinking(whole);
  if (!text) return undefined;
  const { objects, prose, isOwn } = partsOf(text, subject);
  const answers = settle(statementsIn(prose, objects, question).filter(isOwn), prose);
  const last = answers.at(-1);
  if (!last || objects.some((object) => !object.closed && isOwn(object))) return undefined;
  const fields = answers.filter((answer) => answer.fields).at(-1)?.fields ?? new Map<string, unknown>();
  const risks = fields.has("risk")
    ? [fields.get("risk")]
    : riskLinesIn(prose).flatMap((line) => (isOwn(line) ? [line.words] : []));
  const explanation = explanationIn(fields) ?? textWithout(text, answers);
  return { yes: last.stance === "yes", explanation, fields, risks };
}

/** Reads a reply's own, unambiguous answer to a question about `subject`, or gives `undefined`. */
export function readReply(reply: Reply, question: Question, subject?: Subject): Reading | undefined {
  // Even a whole answer may have been a draft that the lost text took back.
  if (reply.cutOff) return undefined;
  const seen = asSeen(reply.text);
  const reading = readText(seen, question, subject);
  if (!reading || seen === reply.text) return reading;
  // The explanation keeps its odd characters where it can: they may be the flaw that it describes.
  const exact = readText(reply.text, question, subject);
  return exact?.yes === reading.yes ? exact : reading;
}

/**
 * The JSON objects that a reply gives as its own, for answers of other shapes. There are none if the last is a draft, or
 * if one never closes.
 */
export function ownObjectsIn(reply: Reply, subject?: Subject): Record<string, unknown>[] {
  const read = (text: string): Record<string, unknown>[] => {
    const { objects, prose, isOwn } = partsOf(withoutThinking(text) ?? "", subject);
    const own = objects.filter(isOwn);
    const last = own.at(-1);
    if (!last || isDraft(prose, last) || own.some(({ closed }) => !closed)) return [];
    return own.flatMap(({ value }) => (value ? [value] : []));
  };
  const seen = asSeen(reply.text);
  const objects = read(seen);
  if (seen === reply.text) return objects;
  const exact = read(reply.text);
  const keysOf = (some: readonly object[]): string => JSON.stringify(some.map(Object.keys));
  return keysOf(exact) === keysOf(objects) ? exact : objects;
}
