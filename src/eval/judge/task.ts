import { z } from "zod";
import { Inquiry } from "../../../agents/inquiry.js";
import { strictObject } from "../../../agents/opinion.js";
import { LANGUAGE, template } from "../../../agents/persona.js";
import { quote } from "../../../agents/prompt-text.js";
import { ownObjectsIn } from "../../../agents/reading/reply.js";
import type { ChatMessage, ChatReply } from "../../../core/chat.js";
import type { Subject } from "../../../core/subject.js";
import { JUDGE_MODEL } from "../../config/load.js";
import { validate } from "../../io/files/validate.js";
import type { Item } from "../../run/log/format.js";
import type { Task } from "../../run/task.js";

/** The limit for each section of the prompt: a commit's patch or message alone can exceed a model's context. */
const MOST_CHARACTERS = 8000;

const caseSchema = z.object({
  /** The function's id, and the repeat, in the run that is judged. */
  subject: z.string(),
  repeat: z.int(),
  pair: z.string(),
  label: z.boolean(),
  finding: z.object({ explanation: z.string(), cwe: z.array(z.string()), lines: z.array(z.number()) }),
  flaw: z.object({
    cwe: z.array(z.string()),
    cve: z.string().optional(),
    description: z.string().optional(),
    commitMessage: z.string().optional(),
    patch: z.string().optional(),
    /** From the pair's vulnerable half to its fixed one. */
    diff: z.string().optional(),
  }),
  /** How the finding's CWEs are related to the flaw's, a sentence each. */
  relations: z.array(z.string()),
});

/** All that the judge is told of a finding. */
export type Case = z.infer<typeof caseSchema>;

export const answerSchema = z.object({ reason: z.string().trim().min(1), sameFlaw: z.boolean() });
type Answer = z.infer<typeof answerSchema>;

const format = { name: "ruling", schema: strictObject({ reason: { type: "string" }, sameFlaw: { type: "boolean" } }) };
const writtenSchema = answerSchema.extend({
  sameFlaw: z.union([z.boolean(), z.stringbool({ truthy: ["true", "yes"], falsy: ["false", "no"] })]),
});

/** A reply with contradictory rulings is unreadable: one may be a quote of text planted in the finding. */
function readAnswer(reply: ChatReply, subject: Subject): Answer | undefined {
  const objects = ownObjectsIn(reply, subject);
  const answers = objects.flatMap((object) => writtenSchema.safeParse(object).data ?? []);
  return new Set(answers.map(({ sameFlaw }) => sameFlaw)).size === 1 ? answers.at(-1) : undefined;
}

export function caseOf({ subject, about }: Item): Case {
  return validate(caseSchema, about, `The judge's case ${JSON.stringify(subject.id)}`);
}

function section(title: string, text = "", language = "text"): string[] {
  if (text.trim() === "") return [];
  const shown = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}\n[the rest is left out]` : text;
  return [`${title}:\n${quote(shown.trimEnd(), language)}`];
}

function factsOf({ finding, flaw, relations }: Case): Record<string, string> {
  const claims = [
    `Weakness: ${finding.cwe.join(", ") || "none named"}`,
    `Lines: ${finding.lines.join(", ") || "none cited"}`,
    finding.explanation,
  ];
  return {
    record: [
      ...section("The known flaw", [flaw.cve, flaw.cwe.join(", "), flaw.description].filter(Boolean).join("\n")),
      ...section("The message of the commit that fixed it", flaw.commitMessage),
      ...section("What the fix changed in this function", flaw.diff, "diff"),
      ...section("The fix's patch", flaw.patch, "diff"),
    ].join("\n\n"),
    finding: quote(claims.join("\n")),
    relations: section("How the weakness ids are related", relations.join("\n")).join(""),
  };
}

/** MAVUL's evaluation agent: is this finding the flaw that the dataset records? */
export const judgeTask: Task = {
  name: "judge",
  model: JUDGE_MODEL,
  prompts: [
    {
      defaults: new URL("./judge.yaml", import.meta.url),
      templates: {
        judge: template([], LANGUAGE),
        case: template(["code", "half", "record", "finding", "relations"]),
        vulnerableHalf: template(),
        fixedHalf: template(),
      },
    },
  ],

  plan(item, prompts) {
    const parts = [prompts.judge, prompts.case, prompts.fixedHalf, item.subject.code];
    return [{ text: [...parts, ...Object.values(factsOf(caseOf(item)))].join("\n"), heard: 0 }];
  },

  perform(item, scope, voice): Promise<Answer> {
    const [inquiry, given] = [new Inquiry(scope, voice, 0), caseOf(item)];
    const half = inquiry.prompt(given.label ? "vulnerableHalf" : "fixedHalf");
    const messages: ChatMessage[] = [
      { role: "system", content: inquiry.prompt("judge") },
      { role: "user", content: inquiry.prompt("case", { ...factsOf(given), half }) },
    ];
    return inquiry.ask({ messages, format }, (reply) => readAnswer(reply, inquiry.subject));
  },
};
