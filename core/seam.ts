import type { RunnableConfig } from "@langchain/core/runnables";
import type { ChatModel, ChatReply, ChatRequest } from "./chat.js";
import type { CodeMap } from "./code-map.js";
import type { Turn } from "./decision.js";
import { CallError, type Failure, failureOf } from "./errors.js";
import type { JsonObject } from "./json.js";
import { type Place, type TurnId, turnKey } from "./place.js";
import type { CodeInput, Subject } from "./subject.js";

export interface ModelStep {
  readonly kind: "model";
  readonly request: ChatRequest;
  readonly model: ChatModel;
  /** A reply that fails this is never cached. */
  readonly readable: (reply: ChatReply) => boolean;
  /** The config of the node that takes the step. Its callbacks see the call, and its `signal` cancels it. */
  readonly config?: RunnableConfig | undefined;
}

export interface LookupStep<Value> {
  readonly kind: "retrieval" | "tool";
  readonly request: JsonObject;
  /** The digest, settings and exclusions of what is searched. A replay never asks, so it needs no knowledge base. */
  readonly source: () => Promise<JsonObject>;
  /** The value must survive JSON. */
  readonly perform: () => Promise<Value>;
}

export type Step = ModelStep | LookupStep<unknown>;

export type Outcome<Value = unknown> =
  { readonly value: Value; readonly failure?: undefined } | { readonly failure: Failure; readonly value?: undefined };

/**
 * Everything slow, paid for or unrepeatable passes through here. Replay, resume, fork, cache and batch are each
 * another answer to this one function. A step that fails, or waits for a batch, resolves with a failure.
 */
export type Seam = (place: Place, step: Step) => Promise<Outcome>;

/** The kind of weakness to look for. Agents get one only if the config's `hint` asks for it. */
export interface Hint {
  readonly cwe: string;
  readonly description?: string | undefined;
}

/** One review of one function, as its agents see it. */
export interface Scope {
  readonly subject: Subject;
  readonly repeat: number;
  readonly seam: Seam;
  readonly hint?: Hint | undefined;
  /** What tools answer from. A replay has none, and never asks. */
  readonly codeMap?: CodeMap | undefined;
  /** The identity of the next turn that `agent` takes in `round`. */
  nextTurn(agent: string, round: number): TurnId;
  /** The place of the next step of a turn. */
  nextPlace(turn: TurnId): Place;
  /** What a person put in the place of this turn, if anything. Its agent is then not asked. */
  readonly editOf?: ((turn: TurnId) => Turn | undefined) | undefined;
  /** The ids to leave out of a search, for reasons that agents don't get to know. */
  excluded(base: ListedBase): Promise<readonly string[]>;
  record(turn: Turn): void;
}

export interface ListedBase {
  readonly name: string;
  entries?(): Promise<readonly { readonly id: string }[]>;
  /** For a base that can't list its entries: what the search at hand would find without these ids. */
  preview?(exclude: ReadonlySet<string>): Promise<readonly unknown[]>;
}

/** The part of a LangGraph node's second argument that carries the run. Pass that argument on as it is. */
export interface NodeConfig {
  readonly configurable?: { readonly vulmoot?: (input: CodeInput) => Scope; readonly thread_id?: unknown } | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly callbacks?: unknown;
}

/** Gives 0, 1, 2 and so on, for each key. */
function counter(): (key: string) => number {
  const counts = new Map<string, number>();
  return (key) => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count;
  };
}

export function createScope(parts: Pick<Scope, "subject" | "seam"> & Partial<Scope>): Scope {
  const { subject, repeat = 0 } = parts;
  const [nextSample, nextStep] = [counter(), counter()];
  return {
    repeat,
    excluded: async () => [],
    record: () => {},
    nextTurn(agent, round) {
      const sample = nextSample(turnKey({ agent, round }));
      return { agent, round, ...(sample > 0 && { sample }) };
    },
    nextPlace: (turn) => ({ subject: subject.id, repeat, ...turn, step: nextStep(turnKey(turn)) }),
    ...parts,
  };
}

/** Turns a failed call into an outcome. Any other error is a bug or bad input, and is thrown on. */
export async function attempt<Value>(action: () => Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { value: await action() };
  } catch (error) {
    if (error instanceof CallError) return { failure: failureOf(error) };
    throw error;
  }
}
