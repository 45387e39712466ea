import { blanked, objectSpansIn } from "./json-objects.js";
import { type Statement, statementsIn } from "./statements.js";
import { withoutThinking } from "./thinking.js";
import { isCalledFinal, ownVoiceIn } from "./voice.js";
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
}

const EXPLANATION_KEYS = ["explanation", "reasoning", "reason", "rationale", "analysis", "justification"];
/** Unicode's placeholder for an object: it stands for JSON, so that nothing in a string is read as prose. */
const OBJECT = "\ufffc";

/** The statements that carry the reply's answer; none if it is ambiguous. */
function settle(own: readonly Statement[], prose: string): readonly Statement[] {
  const plain = own.filter(({ weak }) => !weak);
  const counted = plain.length > 0 ? plain : own;
  const last = counted.at(-1);
  if (!last || last.stance === "unsure") return [];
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

/** Reads a reply's own, unambiguous answer to a question, or gives `undefined`. */
export function readReply(reply: Reply, question: Question): Reading | undefined {
  // Even a whole answer may have been a draft that the lost text took back.
  const text = reply.cutOff ? undefined : withoutThinking(reply.text);
  if (!text) return undefined;
  const objects = objectSpansIn(text);
  const prose = blanked(text, objects, OBJECT);
  const isOwn = ownVoiceIn(prose);
  const own = statementsIn(prose, objects, question).filter(({ start }) => isOwn(start));
  const answers = settle(own, prose);
  const last = answers.at(-1);
  if (!last) return undefined;
  if (objects.some(({ closed, start }) => !closed && isOwn(start))) return undefined;
  const fields = answers.filter((answer) => answer.fields).at(-1)?.fields ?? new Map<string, unknown>();
  return { yes: last.stance === "yes", explanation: explanationIn(fields) ?? textWithout(text, answers), fields };
}
