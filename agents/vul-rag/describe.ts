import type { ChatMessage, ChatReply } from "../../core/chat.js";
import type { Subject } from "../../core/subject.js";
import type { Inquiry } from "../inquiry.js";
import { strictObject } from "../opinion.js";
import { LANGUAGE, type PromptSet, template } from "../persona.js";
import { numberedCode } from "../prompt-text.js";
import { jsonObjectsIn } from "../reading/json-objects.js";
import { withoutThinking } from "../reading/thinking.js";

/** What a function is for, and what it does step by step. */
export interface Description {
  readonly purpose: string;
  readonly behaviour: string;
}

/** The prompts that `describeFunction` needs in its agent's persona. */
export const describePrompts: PromptSet = {
  defaults: new URL("./describe.yaml", import.meta.url),
  templates: { system: template([], LANGUAGE), purpose: template(["code"]), behaviour: template(["code"]) },
};

/** The named prompt, filled, behind the `system` prompt. */
export function question(inquiry: Inquiry, name: string, values: Readonly<Record<string, string>>): ChatMessage[] {
  return [
    { role: "system", content: inquiry.prompt("system") },
    { role: "user", content: inquiry.prompt(name, values) },
  ];
}

/** A description is only searched with, and decides nothing, so prose serves as well as the JSON that was asked for. */
function readAspect(aspect: keyof Description, reply: ChatReply): string | undefined {
  const text = withoutThinking(reply.text) ?? "";
  const given = jsonObjectsIn(text)
    .map((object) => object[aspect] ?? (aspect === "behaviour" ? object.behavior : undefined))
    .findLast((value) => value !== undefined);
  const parts = [given ?? text].flat().map((part) => (typeof part === "string" ? part : JSON.stringify(part)));
  return parts.join("\n").trim() || undefined;
}

/** Two calls, one for each aspect. Detection and distilling share them, so that like is compared with like. */
export async function describeFunction(inquiry: Inquiry, subject: Subject = inquiry.subject): Promise<Description> {
  const ask = (aspect: keyof Description): Promise<string> =>
    inquiry.ask(
      {
        messages: question(inquiry, aspect, { code: numberedCode(subject) }),
        format: { name: aspect, schema: strictObject({ [aspect]: { type: "string" } }) },
      },
      (reply) => readAspect(aspect, reply),
    );
  return { purpose: await ask("purpose"), behaviour: await ask("behaviour") };
}
