import type { ChatMessage, ChatModel } from "../core/chat.js";
import type { Reference, SpokenTurn } from "../core/decision.js";
import { CallError } from "../core/errors.js";
import type { Scope } from "../core/seam.js";
import type { Subject } from "../core/subject.js";
import { callersFirst } from "./context.js";
import { fits, tooLong } from "./inquiry.js";
import { opinionText } from "./opinion.js";
import type { Persona } from "./persona.js";
import { fill, numberedCode, quote } from "./prompt-text.js";

/** What stands beside the function in a prompt, each list with the most useful first. */
export interface Material {
  readonly knowledge: readonly Reference[];
  readonly context: readonly Reference[];
}

/** Without a hint it is empty, so that a paragraph of `{{hint}}` alone leaves no gap. */
function hintText(hint: Scope["hint"]): string {
  return hint ? quote(hint.description ? `${hint.cwe}: ${hint.description.trim()}` : hint.cwe) : "";
}

export function openingMessages(
  persona: Persona,
  subject: Subject,
  material: Material,
  hint?: Scope["hint"],
): ChatMessage[] {
  const system = [persona.role, persona.standards, persona.format].map((part) => part.trim()).filter(Boolean);
  const [knowledge = "", context = ""] = [material.knowledge, callersFirst(material.context)].map((references) =>
    references.map(({ text }) => text).join("\n\n"),
  );
  return [
    { role: "system", content: system.join("\n\n") },
    {
      role: "user",
      content: fill(persona.task, { code: numberedCode(subject), knowledge, context, hint: hintText(hint) }),
    },
  ];
}

/** What follows the opening messages in a later round: each of the agent's own opinions, then what it now hears. */
export function debateMessages(
  persona: Persona,
  round: number,
  own: readonly SpokenTurn[],
  peers: readonly SpokenTurn[],
): ChatMessage[] {
  const heard = peers.map(({ agent, opinion }) => `${agent}:\n${quote(opinionText(opinion), "json")}`).join("\n\n");
  return own.flatMap(({ opinion }, index): ChatMessage[] => {
    const next = own[index + 1];
    const content = next
      ? fill(persona.earlierRound, { round: String(next.round) })
      : fill(persona.debate, { round: String(round), peers: heard });
    return [
      { role: "assistant", content: opinionText(opinion) },
      { role: "user", content },
    ];
  });
}

/**
 * Sends the fullest prompt that the model takes. Context goes first, then knowledge; the function is never cut.
 * By our estimate they go one by one; when the service itself says "too long", a whole list at a time.
 */
export async function sendFitting<Value>(
  model: ChatModel,
  material: Material,
  compose: (material: Material) => ChatMessage[],
  send: (messages: ChatMessage[], kept: Material) => Promise<Value>,
): Promise<Value> {
  const messages = compose(material);
  const list = material.context.length > 0 ? "context" : "knowledge";
  const canShed = material[list].length > 0;
  if (!fits(model, messages)) {
    if (canShed) return sendFitting(model, { ...material, [list]: material[list].slice(0, -1) }, compose, send);
    throw tooLong(model, messages);
  }
  try {
    return await send(messages, material);
  } catch (error) {
    if (!(canShed && error instanceof CallError && error.reason === "too-long")) throw error;
    return sendFitting(model, { ...material, [list]: [] }, compose, send);
  }
}
