import type { ChatMessage, ChatModel, ToolSpec } from "../core/chat.js";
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
  /** What tools gave before their latest calls, and in them. */
  readonly olderOutput?: readonly Reference[];
  readonly latestOutput?: readonly Reference[];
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

/**
 * What follows the opening messages in a later round: each of the agent's own opinions, then what it now hears.
 * `recall` gives what its tools showed it in a round.
 */
export function debateMessages(
  persona: Persona,
  round: number,
  own: readonly SpokenTurn[],
  peers: readonly SpokenTurn[],
  recall: (round: number) => string = () => "",
): ChatMessage[] {
  const heard = peers.map(({ agent, opinion }) => `${agent}:\n${quote(opinionText(opinion), "json")}`).join("\n\n");
  return own.flatMap(({ opinion, round: spoken }, index): ChatMessage[] => {
    const next = own[index + 1];
    const content = next
      ? fill(persona.earlierRound, { round: String(next.round) })
      : fill(persona.debate, { round: String(round), peers: heard });
    return [
      { role: "assistant", content: opinionText(opinion) },
      { role: "user", content: [recall(spoken), content].filter(Boolean).join("\n\n") },
    ];
  });
}

/** The order in which material is given up. The output that the model has just asked for is the last to go. */
const SHEDDING = ["olderOutput", "context", "knowledge", "latestOutput"] as const;

/**
 * Sends the fullest prompt that the model takes, beside any `tools`. The function is never cut.
 * By our estimate things go one by one; when the service itself says "too long", a whole list at a time.
 */
export async function sendFitting<Value>(
  model: ChatModel,
  material: Material,
  compose: (material: Material) => ChatMessage[],
  send: (messages: ChatMessage[], kept: Material) => Promise<Value>,
  tools?: readonly ToolSpec[],
): Promise<Value> {
  const messages = compose(material);
  const list = SHEDDING.find((name) => material[name]?.length);
  if (!fits(model, messages, tools)) {
    if (!list) throw tooLong(model, messages, tools);
    return sendFitting(model, { ...material, [list]: material[list]?.slice(0, -1) }, compose, send, tools);
  }
  try {
    return await send(messages, material);
  } catch (error) {
    if (!(list && error instanceof CallError && error.reason === "too-long")) throw error;
    return sendFitting(model, { ...material, [list]: [] }, compose, send, tools);
  }
}
