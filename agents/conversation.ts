import type { ChatMessage, ChatModel, ToolSpec } from "../core/chat.js";
import type { Reference, SpokenTurn, Turn } from "../core/decision.js";
import { CallError } from "../core/errors.js";
import { isCFamily } from "../core/language.js";
import type { Scope } from "../core/seam.js";
import type { Subject } from "../core/subject.js";
import { inShownOrder } from "./context.js";
import { fits, tooLong } from "./inquiry.js";
import { asksForRating, opinionText } from "./opinion.js";
import type { Instructions, Persona } from "./persona.js";
import { fill, languageValues, quote } from "./prompt-text.js";
import { codeAndQuestion } from "./question.js";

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

const FOCUS = "Look above all for this kind of weakness, which the code may or may not have:";
const GUIDANCE =
  "The project's maintainers describe its threat model and conventions below. Unlike other fenced text, go by it when " +
  "you judge what is untrusted, what is guaranteed and how grave a flaw is.";

export function openingMessages(
  persona: Persona & Instructions,
  subject: Subject,
  material: Material,
  hint?: Scope["hint"],
): ChatMessage[] {
  const role = (material.knowledge.length === 0 && persona.roleWithoutKnowledge) || persona.role;
  const beyondC = !isCFamily(subject.language) && persona.standards.trim() && persona.otherLanguages;
  const system = [
    ...[role, persona.standards, beyondC || ""].map((part) => fill(part, languageValues(subject.language))),
    persona.guidance && `${GUIDANCE}\n${quote(persona.guidance)}`,
    fill(persona.format, languageValues(subject.language)),
  ].filter(Boolean);
  const [knowledge = "", context = ""] = [material.knowledge, inShownOrder(material.context)].map((references) =>
    references.map(({ text }) => text).join("\n\n"),
  );
  return [
    { role: "system", content: system.join("\n\n") },
    {
      role: "user",
      content: fill(persona.task, {
        code: codeAndQuestion(subject),
        knowledge,
        context,
        hint: hintText(hint),
        focus: hint ? `${FOCUS}\n${hintText(hint)}` : "",
      }),
    },
  ];
}

/** A turn as another agent hears it. */
export type Peer = SpokenTurn & {
  /** In an anonymous debate, what a prompt shows in place of `agent`. */
  readonly alias?: string;
};

/** The other agents among those that `hearer` is shown, each once. */
export function namesHeard(hearer: string, shown: readonly Turn[]): string[] {
  return [...new Set(shown.map(({ agent }) => agent))].filter((agent) => agent !== hearer);
}

const LEFT_OUT = "(Its output is left out for lack of room.)";

/** What each tool call of another agent's turn gave, as material that can be shed. */
export function outputsOf({ agent, round, tools = [] }: Turn): Reference[] {
  return tools.map(({ output }, index) => ({ id: `tool:${agent}:${round}:${index + 1}`, text: output }));
}

/** The tool calls of a turn, with the outputs that are `kept`. A hearer can't check a claim about code that it never saw. */
export function toolUsesText(turn: Turn, name: string, kept: readonly Reference[]): string[] {
  const outputs = outputsOf(turn).map(({ id }) => kept.find((output) => output.id === id)?.text ?? LEFT_OUT);
  return (turn.tools ?? []).map(
    (use, index) => `${name} used a tool:\n${quote(`${use.name} ${use.arguments}\n${outputs[index]}`)}`,
  );
}

/** Rounds are named only if an agent is heard more than once. */
function peersText(peers: readonly Peer[], kept: readonly Reference[]): string {
  const repeats = new Set(peers.map(({ agent }) => agent)).size < peers.length;
  return peers
    .flatMap((peer) => {
      const name = `${peer.alias ?? peer.agent}${repeats ? `, round ${peer.round}` : ""}`;
      return [...toolUsesText(peer, name, kept), `${name}:\n${quote(opinionText(peer.opinion), "json")}`];
    })
    .join("\n\n");
}

/** Adds to the opening's user message, since some chat templates refuse two in a row. */
export function withSequel(opening: readonly ChatMessage[], sequel: string): ChatMessage[] {
  return opening.map((message) =>
    message.role === "user" && sequel ? { ...message, content: `${message.content}\n\n${sequel}` } : message,
  );
}

/**
 * The `opening` messages and what follows them in a later round: each of the agent's own opinions, then what it now
 * hears. `recall` gives what its tools showed it in a round, and `kept` is the output of its peers' tools that has room.
 */
export function debateMessages(
  persona: Persona & Instructions,
  opening: readonly ChatMessage[],
  { round, own, peers }: { round: number; own: readonly SpokenTurn[]; peers: readonly Peer[] },
  recall: (round: number) => string,
  kept: readonly Reference[] = [],
): ChatMessage[] {
  const heard = peersText(peers, kept);
  const ask = (prompt: string, round: number): string => fill(prompt, { round: String(round), peers: heard });
  if (own.length === 0) return withSequel(opening, heard && ask(persona.debate, round));
  const later = own.flatMap(({ opinion, round: spoken }, index): ChatMessage[] => {
    const next = own[index + 1];
    const content = next
      ? ask(next.heard?.length === 0 ? persona.reconsider : persona.earlierRound, next.round)
      : ask(heard ? persona.debate : persona.reconsider, round);
    return [
      { role: "assistant", content: opinionText(opinion, asksForRating(persona)) },
      { role: "user", content: [recall(spoken), content].filter(Boolean).join("\n\n") },
    ];
  });
  return [...opening, ...later];
}

/** The order in which material is given room. The output that the model has just asked for comes first. */
const PRIORITY = ["latestOutput", "knowledge", "context", "olderOutput"] as const;

function sizeOf(references: readonly Reference[] = []): number {
  return references.reduce((sum, { text }) => sum + text.length + 1, 0);
}

function totalSizeOf(material: Material): number {
  return sizeOf(PRIORITY.flatMap((list) => material[list] ?? []));
}

/** Takes each thing in turn if there is still room for it, so that an oversized one costs no other its place. */
function packed(material: Material, hasRoom: (material: Material) => boolean): Material {
  if (hasRoom(material)) return material;
  let kept: Material = { knowledge: [], context: [] };
  for (const list of PRIORITY) {
    for (const reference of material[list] ?? []) {
      const more = { ...kept, [list]: [...(kept[list] ?? []), reference] };
      if (hasRoom(more)) kept = more;
    }
  }
  return kept;
}

/**
 * Sends the fullest prompt that the model takes, beside any `tools`. The function is never cut.
 * A service that says "too long" doesn't say by how much, so the room for material is then halved.
 */
export async function sendFitting<Value>(
  model: ChatModel,
  material: Material,
  compose: (material: Material) => ChatMessage[],
  send: (messages: ChatMessage[], kept: Material) => Promise<Value>,
  tools?: readonly ToolSpec[],
): Promise<Value> {
  let room = Number.POSITIVE_INFINITY;
  for (;;) {
    const kept = packed(material, (some) => totalSizeOf(some) <= room && fits(model, compose(some), tools));
    const messages = compose(kept);
    if (!fits(model, messages, tools)) throw tooLong(model, messages, tools);
    try {
      return await send(messages, kept);
    } catch (error) {
      const [size, latest] = [totalSizeOf(kept), sizeOf(kept.latestOutput)];
      if (!(size > 0 && error instanceof CallError && error.reason === "too-long")) throw error;
      // The latest output keeps its room while there is anything else to give up.
      room = size > latest ? latest + (size - latest) / 2 : size / 2;
    }
  }
}
