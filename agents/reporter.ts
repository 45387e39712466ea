import type { ChatReply } from "../core/chat.js";
import type { SpokenTurn } from "../core/decision.js";
import { scopeOf } from "../core/node-scope.js";
import { attempt, type NodeConfig } from "../core/seam.js";
import type { CodeInput, Subject } from "../core/subject.js";
import type { AgentParts } from "./agent.js";
import { openingMessages } from "./conversation.js";
import { fits, Inquiry } from "./inquiry.js";
import { opinionText, strictObject } from "./opinion.js";
import { quote } from "./prompt-text.js";
import { readAnswer } from "./reading/answer.js";
import { ownObjectsIn } from "./reading/reply.js";

/** Merges agreeing turns into one explanation, or gives `undefined` if it can't. */
export type Reporter = (
  input: CodeInput & { readonly turns: readonly SpokenTurn[] },
  config: NodeConfig,
) => Promise<string | undefined>;

const format = { name: "report", schema: strictObject({ explanation: { type: "string" } }) };

/** A reply that disputes the verdict is of no use as its report. */
function readReport(reply: ChatReply, subject: Subject): string | undefined {
  if (readAnswer(reply, subject)?.verdict === "benign") return undefined;
  const explanation = ownObjectsIn(reply, subject).at(-1)?.explanation;
  return (typeof explanation === "string" && explanation.trim()) || undefined;
}

export function createReporter(parts: Omit<AgentParts, "brief">): Reporter {
  return async ({ turns, ...input }, config) => {
    const inquiry = new Inquiry(scopeOf(input, config), parts, turns.at(-1)?.round ?? 0);
    const knowledge = turns.map(({ agent, opinion }) => ({ id: agent, text: quote(opinionText(opinion), "json") }));
    const messages = openingMessages(parts.persona, inquiry.subject, { knowledge, context: [] });
    if (!fits(parts.model, messages)) return undefined;
    const { value } = await attempt(() =>
      inquiry.askOnce({ messages, format }, (reply) => readReport(reply, inquiry.subject)),
    );
    return value;
  };
}
