import type { ChatMessage, ChatReply } from "../core/chat.js";
import type { Opinion, Reference, Turn } from "../core/decision.js";
import { InputError } from "../core/errors.js";
import type { JsonObject } from "../core/json.js";
import { scopeOf } from "../core/node-scope.js";
import { attempt, type NodeConfig } from "../core/seam.js";
import type { CodeInput, Subject } from "../core/subject.js";
import { type Agent, type AgentParts, createAgent } from "./agent.js";
import { contextReferences } from "./context.js";
import {
  type Material,
  namesHeard,
  openingMessages,
  outputsOf,
  type Peer,
  sendFitting,
  toolUsesText,
  withSequel,
} from "./conversation.js";
import { endTurn } from "./end-turn.js";
import { Inquiry } from "./inquiry.js";
import { checkCitations, opinionText, strictObject } from "./opinion.js";
import { fill, quote } from "./prompt-text.js";
import { ownObjectsIn } from "./reading/reply.js";

/** What a reply amounts to. It becomes the turn's opinion, so that logs and reports need not know its shape. */
export type Gist = Pick<Opinion, "verdict" | "explanation"> & Partial<Pick<Opinion, "risk" | "cwe" | "lines">>;

/** The JSON that a role answers with in place of an opinion. Its persona's `format` says the same in words. */
export interface Shape<Answer extends Gist = Gist> {
  /** Letters, digits, `-` and `_`. */
  readonly name: string;
  /** The JSON Schema of each key, in the order in which the model should write them. */
  readonly keys: Readonly<Record<string, JsonObject>>;
  /** Gives `undefined` for a reply that is no answer: the model is then asked once more, and after that the turn fails. */
  read(reply: Readonly<Record<string, unknown>>): Answer | undefined;
}

/** What a speaker goes by. */
export interface Cue extends CodeInput {
  /** A second turn by one agent in a round is another sample. */
  readonly round: number;
  /** Turns that it is shown, with their tool calls, through its persona's `debate` prompt. */
  readonly heard?: readonly (Turn & Pick<Peer, "alias">)[];
  /** Shown after them, as fenced JSON. */
  readonly exhibit?: unknown;
}

/** An agent that can also take a part of another kind, such as a critic's or a chair's. */
export interface Speaker extends Agent {
  /** One turn whose reply has the given shape. It runs no strategy and calls no tool. */
  speak<Answer extends Gist>(shape: Shape<Answer>, cue: Cue, config: NodeConfig): Promise<Turn>;
}

/** All that its shape read from a turn of `speak`. A stored run has it as JSON. */
export function answerOf<Answer extends Gist>(turn: Turn | undefined): Answer | undefined {
  return turn?.answer as Answer | undefined;
}

const lowerCased = (object: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key.toLowerCase(), value]));

/** Objects that come to different verdicts are no answer. */
function readShaped<Answer extends Gist>(shape: Shape<Answer>, reply: ChatReply, subject: Subject): Answer | undefined {
  const answers = ownObjectsIn(reply, subject).flatMap((object) => shape.read(lowerCased(object)) || []);
  for (const { verdict, explanation } of answers) {
    if ((verdict === "vulnerable" || verdict === "benign") && typeof explanation === "string") continue;
    throw new InputError(
      `The shape ${shape.name} must read a reply as undefined, or as an explanation and the verdict "vulnerable" or "benign".`,
    );
  }
  return new Set(answers.map(({ verdict }) => verdict)).size === 1 ? answers.at(-1) : undefined;
}

function transcriptOf({ heard = [], exhibit }: Cue, kept: readonly Reference[]): string {
  const entries = heard.flatMap((turn) => {
    const name = turn.alias ?? turn.agent;
    const said = turn.opinion ? [`${name}:\n${quote(opinionText(turn.opinion), "json")}`] : [];
    return [...toolUsesText(turn, name, kept), ...said];
  });
  return [...entries, ...(exhibit === undefined ? [] : [quote(JSON.stringify(exhibit), "json")])].join("\n\n");
}

export function createSpeaker(parts: AgentParts): Speaker {
  const { model } = parts;
  const persona = { ...parts.persona, guidance: parts.instructions?.guidance };

  async function speak<Answer extends Gist>(shape: Shape<Answer>, cue: Cue, config: NodeConfig): Promise<Turn> {
    const scope = scopeOf(cue, config);
    const { subject, hint } = scope;
    const { round } = cue;
    const inquiry = new Inquiry(scope, parts, round);
    const edited = scope.editOf?.(inquiry.turn);
    if (edited) return endTurn(scope, cue, edited);
    const compose = (kept: Material): ChatMessage[] => {
      const peers = transcriptOf(cue, kept.olderOutput ?? []);
      const sequel = peers && fill(persona.debate, { peers, round: String(round) });
      return withSequel(openingMessages(persona, subject, kept, hint), sequel);
    };
    const context = parts.context === false ? [] : contextReferences(subject);
    const olderOutput = (cue.heard ?? []).flatMap(outputsOf).reverse();
    const format = { name: shape.name, schema: strictObject(shape.keys) };
    let shed: string[] = [];
    const { value: answer, failure } = await attempt(() =>
      sendFitting(model, { knowledge: [], context, olderOutput }, compose, (messages, kept) => {
        const shown = new Set([...kept.context, ...(kept.olderOutput ?? [])]);
        shed = [...context, ...olderOutput].filter((one) => !shown.has(one)).map(({ id }) => id);
        return inquiry.ask({ messages, format }, (reply) => readShaped(shape, reply, subject));
      }),
    );
    const outcome = failure ? { failure } : { opinion: checkCitations(answer, subject, []) };
    const heard = namesHeard(parts.name, cue.heard ?? []);
    const turn: Turn = { ...inquiry.turn, ...inquiry.served, heard, ...outcome, ...(shed.length > 0 && { shed }) };
    return endTurn(scope, cue, answer ? { ...turn, answer } : turn);
  }

  return { ...createAgent(parts), speak };
}
