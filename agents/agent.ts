import type { ChatMessage, ChatModel } from "../core/chat.js";
import type { Opinion, Reference, SpokenTurn, Turn } from "../core/decision.js";
import { attempt, type NodeConfig, type Scope, scopeOf } from "../core/seam.js";
import type { CodeInput } from "../core/subject.js";
import { contextReferences } from "./context.js";
import { debateMessages, type Material, openingMessages, sendFitting } from "./conversation.js";
import { Inquiry } from "./inquiry.js";
import { checkCitations, opinionFormat } from "./opinion.js";
import type { Persona } from "./persona.js";
import { readAnswer } from "./reading/answer.js";
import type { Briefing } from "./strategies.js";

/** What an agent goes by when it speaks again. */
export interface Hearing extends CodeInput {
  readonly round: number;
  /** Its own earlier turns, oldest first, from its opening on. */
  readonly own: readonly SpokenTurn[];
  /** The turns of others that it gets to hear. */
  readonly peers: readonly SpokenTurn[];
}

/**
 * One voice. Pass each method the `config` that LangGraph gave your node, which is how a run records and replays it.
 * A failed call gives a turn with a `failure`, not an exception, so it can't cancel the other agents' paid calls.
 */
export interface Agent {
  readonly name: string;
  /** Looks up its knowledge and gives an opinion alone. */
  open(input: CodeInput, config: NodeConfig): Promise<Turn>;
  /** Rebuts or revises. */
  respond(hearing: Hearing, config: NodeConfig): Promise<Turn>;
}

export interface AgentParts {
  readonly name: string;
  readonly persona: Persona;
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
}

/** What a later round adds to the opening request. */
interface Sequel {
  readonly messages: readonly ChatMessage[];
  /** Ids that the agent may cite although it didn't look them up. */
  readonly heardOf: readonly string[];
  /** What didn't fit before stays out: a longer prompt has no room for it, and the prefix stays the same. */
  readonly shed: readonly string[];
}

export function createAgent(parts: AgentParts): Agent {
  const { name, persona, model, brief } = parts;

  async function takeTurn(
    scope: Scope,
    round: number,
    speak: (inquiry: Inquiry, notes: Notes) => Promise<Opinion>,
  ): Promise<Turn> {
    const notes: Notes = {};
    const { value, failure } = await attempt(() => speak(new Inquiry(scope, parts, round), notes));
    const turn: Turn = { agent: name, round, ...(failure ? { failure } : { opinion: value }), ...notes };
    scope.record(turn);
    return turn;
  }

  function opine(inquiry: Inquiry, notes: Notes, knowledge: readonly Reference[], later: Sequel): Promise<Opinion> {
    const context = parts.context === false ? [] : contextReferences(inquiry.subject);
    const stays = ({ id }: Reference): boolean => !later.shed.includes(id);
    const material: Material = { knowledge: knowledge.filter(stays), context: context.filter(stays) };
    const compose = (kept: Material): ChatMessage[] => [
      ...openingMessages(persona, inquiry.subject, kept, inquiry.hint),
      ...later.messages,
    ];
    return sendFitting(model, material, compose, async (messages, kept) => {
      const shown = new Set([...kept.knowledge, ...kept.context]);
      const shed = [...knowledge, ...context].filter((reference) => !shown.has(reference));
      if (shed.length > 0) notes.shed = idsOf(shed);
      const answer = await inquiry.ask({ messages, format: opinionFormat }, readAnswer);
      return checkCitations(answer, inquiry.subject, [...idsOf(knowledge), ...later.heardOf]);
    });
  }

  return {
    name,
    open: async (input, config) =>
      takeTurn(scopeOf(input, config), 0, async (inquiry, notes) => {
        const { references, answer } = await brief(inquiry);
        if (references.length > 0) notes.references = [...references];
        if (answer) return checkCitations(answer, inquiry.subject, idsOf(references));
        return opine(inquiry, notes, references, { messages: [], heardOf: [], shed: [] });
      }),
    respond: async ({ round, own, peers, ...input }, config) =>
      takeTurn(scopeOf(input, config), round, (inquiry, notes) =>
        opine(inquiry, notes, own[0]?.references ?? [], {
          messages: debateMessages(persona, round, own, peers),
          heardOf: [...own, ...peers].flatMap(({ opinion }) => opinion.cites),
          shed: own.at(-1)?.shed ?? [],
        }),
      ),
  };
}

function idsOf(references: readonly Reference[]): string[] {
  return references.map(({ id }) => id);
}
