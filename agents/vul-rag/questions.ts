import type { ChatReply } from "../../core/chat.js";
import type { Reference } from "../../core/decision.js";
import { CallError } from "../../core/errors.js";
import type { Subject } from "../../core/subject.js";
import type { Lesson } from "../../knowledge-bases/entries.js";
import type { LessonItem } from "../../knowledge-bases/vul-rag.js";
import type { Inquiry } from "../inquiry.js";
import { strictObject } from "../opinion.js";
import { type PromptSet, template } from "../persona.js";
import { quote } from "../prompt-text.js";
import { ownObjectsIn } from "../reading/reply.js";
import { readYesNo } from "../reading/yes-no.js";
import { heading } from "../strategies.js";
import { question } from "./describe.js";

export const detectPrompts: PromptSet = {
  defaults: new URL("./detect.yaml", import.meta.url),
  templates: { cause: template(["code", "cause"]), fix: template(["code", "fix"]) },
};

/** Whether the function has a lesson's cause, or its fix. */
export interface Presence {
  readonly yes: boolean;
  readonly explanation: string;
  readonly lines: number[];
}

const schema = strictObject({
  explanation: { type: "string" },
  answer: { type: "string", enum: ["yes", "no"] },
  lines: { type: "array", items: { type: "integer" } },
});

function readPresence(reply: ChatReply, subject: Subject): Presence | undefined {
  const reading = readYesNo(reply, subject);
  if (!reading) return undefined;
  const { lines } = ownObjectsIn(reply, subject).at(-1) ?? {};
  return { ...reading, lines: Array.isArray(lines) ? lines.filter(Number.isInteger) : [] };
}

function ask(inquiry: Inquiry, name: "cause" | "fix", text: string): Promise<Presence> {
  const messages = question(inquiry, name, { [name]: quote(text.trim()) });
  return inquiry.ask({ messages, format: { name, schema } }, (reply) => readPresence(reply, inquiry.subject));
}

function causeText({ abstract, trigger, detail }: Lesson["cause"], { detailed }: { detailed: boolean }): string {
  const lines = [`In short: ${abstract.trim()}`, `Trigger: ${trigger.trim()}`];
  return [...lines, ...(detailed ? [`In detail: ${detail.trim()}`] : [])].join("\n");
}

/** A prompt that is too long sheds the cause's detail. It never sheds the lesson, as that could hide a finding. */
export async function askCause(inquiry: Inquiry, { cause }: Lesson, onShed: () => void): Promise<Presence> {
  try {
    return await ask(inquiry, "cause", causeText(cause, { detailed: true }));
  } catch (error) {
    if (!(error instanceof CallError && error.reason === "too-long")) throw error;
    onShed();
    return ask(inquiry, "cause", causeText(cause, { detailed: false }));
  }
}

export function askFix(inquiry: Inquiry, { fix }: Lesson): Promise<Presence> {
  return ask(inquiry, "fix", fix);
}

/** A lesson as its agent is shown it in a debate. */
export function lessonReference(item: LessonItem): Reference {
  const { cause, fix } = item.lesson;
  const text = `${causeText(cause, { detailed: true })}\nIts fix: ${fix.trim()}`;
  return { id: item.id, text: `${heading("Precedent", item)}\n${quote(text)}` };
}
