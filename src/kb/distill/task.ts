import { z } from "zod";
import { Inquiry } from "../../../agents/inquiry.js";
import { strictObject } from "../../../agents/opinion.js";
import { LANGUAGE, type PromptSet, template } from "../../../agents/persona.js";
import { quote } from "../../../agents/prompt-text.js";
import { jsonObjectsIn } from "../../../agents/reading/json-objects.js";
import { withoutThinking } from "../../../agents/reading/thinking.js";
import { describeFunction, describePrompts } from "../../../agents/vul-rag/describe.js";
import type { ChatMessage, ChatReply } from "../../../core/chat.js";
import { type Lesson, type Pair, pairSchema } from "../../../knowledge-bases/entries.js";
import { patchOf } from "../../inputs/source/patch.js";
import { validate } from "../../io/files/validate.js";
import type { Item } from "../../run/log/format.js";
import type { Task } from "../../run/task.js";

const lessonPrompts: PromptSet = {
  defaults: new URL("./distill.yaml", import.meta.url),
  templates: {
    teacher: template([], LANGUAGE),
    explain: template(["vulnerable", "report", "patch", "fixed"]),
    extract: template(),
    generalise: template(["lesson"]),
  },
};

const text = z.string().trim().min(1);
const flawSchema = z.object({ trigger: text, abstract: text, detail: text, fix: text });
type Flaw = z.infer<typeof flawSchema>;

const format = {
  name: "lesson",
  schema: strictObject(Object.fromEntries(Object.keys(flawSchema.shape).map((key) => [key, { type: "string" }]))),
};

function readFlaw(reply: ChatReply): Flaw | undefined {
  return jsonObjectsIn(withoutThinking(reply.text) ?? "")
    .map((object) => flawSchema.safeParse(object).data)
    .findLast(Boolean);
}

function readProse(reply: ChatReply): string | undefined {
  return withoutThinking(reply.text)?.trim() || undefined;
}

/** The pair that an item of a `distill` run stands for. */
export function pairOf({ subject, about }: Item): Pair {
  return validate(pairSchema, { ...about, vulnerable: subject.code }, `The run's pair ${JSON.stringify(subject.id)}`);
}

function factsOf(pair: Pair): Record<string, string> {
  const report = [pair.cve, pair.cwe.join(", "), pair.description?.trim()].filter(Boolean).join("\n");
  return {
    vulnerable: quote(pair.vulnerable.trimEnd(), pair.language ?? "c"),
    report: report && quote(report),
    patch: quote(patchOf(pair), "diff"),
    fixed: quote(pair.fixed.trimEnd(), pair.language ?? "c"),
  };
}

/** Why the patch was needed; from that, cause and fix; then the same without the program's names. */
async function flawOf(inquiry: Inquiry, pair: Pair): Promise<Flaw> {
  const system: ChatMessage = { role: "system", content: inquiry.prompt("teacher") };
  const user = (name: string, values?: Record<string, string>): ChatMessage => ({
    role: "user",
    content: inquiry.prompt(name, values),
  });
  const opening = [system, user("explain", factsOf(pair))];
  const why: ChatMessage = { role: "assistant", content: await inquiry.ask({ messages: opening }, readProse) };
  const concrete = await inquiry.ask({ messages: [...opening, why, user("extract")], format }, readFlaw);
  const lesson = quote(JSON.stringify(concrete, null, 2), "json");
  return inquiry.ask({ messages: [system, user("generalise", { lesson })], format }, readFlaw);
}

/** Vul-RAG's extraction of knowledge from one pair. */
export const distillTask: Task = {
  name: "distiller",
  model: "default",
  prompts: [describePrompts, lessonPrompts],

  plan(item, { system, purpose, behaviour, teacher, explain, extract, generalise }) {
    const opening = [teacher, explain, ...Object.values(factsOf(pairOf(item)))];
    const call = (heard: number, ...parts: (string | undefined)[]) => ({ text: parts.join("\n"), heard });
    return [
      call(0, system, purpose, item.subject.code),
      call(0, system, behaviour, item.subject.code),
      call(0, ...opening),
      call(1, ...opening, extract),
      call(1, teacher, generalise),
    ];
  },

  async perform(item, scope, voice): Promise<Lesson> {
    const pair = pairOf(item);
    // Side by side, so that a batch takes three trips and not five. Each has a round, in which its steps are counted.
    const chains = [
      describeFunction(new Inquiry(scope, voice, 0)),
      flawOf(new Inquiry(scope, voice, 1), pair),
    ] as const;
    await Promise.allSettled(chains);
    const [description, { fix, ...cause }] = await Promise.all(chains);
    return { ...description, cause, fix };
  },
};
