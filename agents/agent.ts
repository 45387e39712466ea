import type { ChatMessage, ChatModel, ChatReply } from "../core/chat.js";
import type { Opinion, Reference, SpokenTurn, ToolUse, Turn } from "../core/decision.js";
import { scopeOf } from "../core/node-scope.js";
import { attempt, type NodeConfig } from "../core/seam.js";
import type { CodeInput, Subject } from "../core/subject.js";
import { contextReferences } from "./context.js";
import {
  debateMessages,
  type Material,
  namesHeard,
  openingMessages,
  outputsOf,
  type Peer,
  sendFitting,
} from "./conversation.js";
import { endTurn } from "./end-turn.js";
import { Inquiry } from "./inquiry.js";
import { asksForRating, checkCitations, opinionFormat } from "./opinion.js";
import type { Instructions, Persona } from "./persona.js";
import { wordingOf } from "./question.js";
import { type Answer, readAnswer } from "./reading/answer.js";
import type { Briefing } from "./strategies.js";
import { DEFAULT_MAX_TOOL_CALLS, toolSpecs } from "./tools.js";
import { type Shown, ToolTrail, withToolAdvice } from "./tools-trail.js";

/** What an agent goes by when it speaks again. */
export interface Hearing extends CodeInput {
  readonly round: number;
  /** Its own earlier turns, oldest first, from its opening on. A judge has none. */
  readonly own: readonly SpokenTurn[];
  /** The turns of others that it gets to hear. */
  readonly peers: readonly Peer[];
}

/**
 * One voice. Pass each method the `config` that LangGraph gave your node, which is how a run records and replays it.
 * A failed call gives a turn with a `failure`, not an exception, so it can't cancel the other agents' paid calls.
 */
export interface Agent {
  readonly name: string;
  /** With `false`, it argues in a debate and has no vote. */
  readonly votes?: boolean | undefined;
  /** Looks up its knowledge and gives an opinion alone. */
  open(input: CodeInput, config: NodeConfig): Promise<Turn>;
  /** Rebuts or revises. */
  respond(hearing: Hearing, config: NodeConfig): Promise<Turn>;
}

export interface AgentParts {
  readonly name: string;
  readonly votes?: boolean | undefined;
  readonly persona: Persona;
  readonly instructions?: Instructions | undefined;
  readonly model: ChatModel;
  readonly brief: (inquiry: Inquiry) => Promise<Briefing>;
  /** Whether it is shown the subject's callers and callees. True unless set. */
  readonly context?: boolean;
  /** Whether it may look up callers, callees and function bodies before it answers. */
  readonly tools?: boolean | undefined;
  /** The most tools that it calls in one turn. 8 unless set. */
  readonly maxToolCalls?: number | undefined;
}

/** What a turn keeps even if it then fails. */
interface Notes {
  references?: Reference[];
  shed?: string[];
  tools?: ToolUse[];
}

/** What a later round adds to the opening request. */
type Sequel = Pick<Hearing, "round" | "own" | "peers">;

const OPENING: Sequel = { round: 0, own: [], peers: [] };

/** An answer, or a reply that calls tools. */
type Move = Answer | ChatReply;

function readMove(reply: ChatReply, subject: Subject): Move | undefined {
  // A copy, as the trail tells replies apart by identity and a cache in memory may give the same one twice.
  return reply.toolCalls?.length ? { ...reply } : readAnswer(reply, subject);
}

function shownIn({ knowledge, context, olderOutput = [], latestOutput = [] }: Material): Shown {
  const shown = new Set([...knowledge, ...context, ...olderOutput, ...latestOutput]);
  return (reference) => shown.has(reference);
}

/** The most tools that an agent calls in one turn: 0 if it has none. */
export function mostToolCallsOf({ tools, maxToolCalls = DEFAULT_MAX_TOOL_CALLS }: AgentParts): number {
  return tools ? maxToolCalls : 0;
}

/** The persona that an agent gives its opinions with. */
export function personaOf(parts: AgentParts): Persona & Instructions {
  const most = mostToolCallsOf(parts);
  const persona = { ...(most > 0 ? withToolAdvice(parts.persona, most) : parts.persona), ...parts.instructions };
  return asksForRating(persona) ? { ...persona, format: `${persona.format.trim()}\n${persona.rating}` } : persona;
}

export function createAgent(parts: AgentParts): Agent {
  const { name, model, brief } = parts;
  const mostToolCalls = mostToolCallsOf(parts);
  const persona = personaOf(parts);

  async function takeTurn(
    input: CodeInput,
    config: NodeConfig,
    { round, peers }: Sequel,
    speak: (inquiry: Inquiry, notes: Notes) => Promise<Opinion>,
  ): Promise<Turn> {
    const notes: Notes = {};
    const scope = scopeOf(input, config);
    const inquiry = new Inquiry(scope, parts, round);
    const edited = scope.editOf?.(inquiry.turn);
    if (edited) return endTurn(scope, input, edited);
    const { value, failure } = await attempt(() => speak(inquiry, notes));
    const outcome = failure ? { failure } : { opinion: value };
    return endTurn(scope, input, {
      ...inquiry.turn,
      ...inquiry.served,
      heard: namesHeard(name, peers),
      ...outcome,
      ...notes,
    });
  }

  async function opine(
    inquiry: Inquiry,
    notes: Notes,
    knowledge: readonly Reference[],
    sequel: Sequel,
  ): Promise<Opinion> {
    const { round, own, peers } = sequel;
    const context = parts.context === false ? [] : contextReferences(inquiry.subject);
    const { question } = inquiry.subject;
    const format = opinionFormat(persona, question);
    const asked = question
      ? { ...persona, format: `${persona.format.trim()}\n${wordingOf(question).format}` }
      : persona;
    const trail = new ToolTrail(own, round);
    const conversation = (kept: Material): ChatMessage[] =>
      debateMessages(
        persona,
        openingMessages(asked, inquiry.subject, kept, inquiry.hint),
        sequel,
        (earlier) => trail.recollection(earlier, shownIn(kept)),
        kept.olderOutput,
      );
    const closing = (kept: Material): ChatMessage[] => [...conversation(kept), ...trail.closingMessages(shownIn(kept))];
    const calling = (kept: Material): ChatMessage[] => [...conversation(kept), ...trail.messages(shownIn(kept))];

    for (;;) {
      const { latestOutput } = trail.outputs;
      const olderOutput = [...trail.outputs.olderOutput, ...peers.flatMap(outputsOf)];
      // What didn't fit before stays out: a longer prompt has no room for it, and the prefix stays the same.
      const out = notes.shed ?? own.at(-1)?.shed ?? [];
      const staying = (list: readonly Reference[]): Reference[] => list.filter(({ id }) => !out.includes(id));
      const material = {
        knowledge: staying(knowledge),
        context: staying(context),
        olderOutput: staying(olderOutput),
        latestOutput,
      };
      const callsLeft = mostToolCalls - trail.uses.length;
      const tools = callsLeft > 0 ? toolSpecs : undefined;
      const send = (messages: ChatMessage[], kept: Material): Promise<Move> => {
        const shown = shownIn(kept);
        const shed = [...knowledge, ...context, ...olderOutput, ...latestOutput].filter((one) => !shown(one));
        if (shed.length > 0) notes.shed = idsOf(shed);
        const last = { messages: tools ? closing(kept) : messages, format };
        const read = (reply: ChatReply): Move | undefined => readMove(reply, inquiry.subject);
        return inquiry.ask(tools ? { messages, format, tools } : last, read, last);
      };
      const move = await sendFitting(model, material, tools ? calling : closing, send, tools);
      if ("verdict" in move) {
        const heardOf = [...own, ...peers].flatMap(({ opinion }) => opinion.cites);
        return checkCitations(move, inquiry.subject, [...idsOf(knowledge), ...heardOf]);
      }
      for (const call of move.toolCalls?.slice(0, callsLeft) ?? []) {
        trail.add(move, call, await inquiry.useTool(call));
        notes.tools = trail.uses;
      }
    }
  }

  async function lookUp(inquiry: Inquiry, notes: Notes): Promise<Briefing> {
    const briefing = await brief(inquiry);
    const { references, shed = [] } = briefing;
    if (references.length > 0) notes.references = [...references];
    if (shed.length > 0) notes.shed = [...shed];
    return briefing;
  }

  return {
    name,
    ...(parts.votes === false && { votes: false }),
    open: async (input, config) =>
      takeTurn(input, config, OPENING, async (inquiry, notes) => {
        const { references, answer } = await lookUp(inquiry, notes);
        if (answer) return checkCitations(answer, inquiry.subject, idsOf(references));
        return opine(inquiry, notes, references, OPENING);
      }),
    respond: async ({ round, own, peers, ...input }, config) =>
      takeTurn(input, config, { round, own, peers }, async (inquiry, notes) => {
        const { references = [] } = own[0] ?? (await lookUp(inquiry, notes));
        return opine(inquiry, notes, references, { round, own, peers });
      }),
  };
}

function idsOf(references: readonly Reference[]): string[] {
  return references.map(({ id }) => id);
}
