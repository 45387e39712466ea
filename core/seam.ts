import type { ChatModel, ChatReply, ChatRequest } from "./chat.js";
import type { CodeMap } from "./code-map.js";
import type { Turn } from "./decision.js";
import { CallError, type Failure, failureOf } from "./errors.js";
import type { JsonObject } from "./json.js";
import type { Place } from "./place.js";
import { type CodeInput, type Subject, subjectOf } from "./subject.js";

export interface ModelStep {
  readonly kind: "model";
  readonly request: ChatRequest;
  readonly model: ChatModel;
  /** A reply that fails this is never cached. */
  readonly readable: (reply: ChatReply) => boolean;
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
  /** The place of the next step that `agent` takes in `round`. */
  nextPlace(agent: string, round: number): Place;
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
  readonly configurable?: { readonly vulmoot?: (input: CodeInput) => Scope } | undefined;
  readonly signal?: AbortSignal | undefined;
}

export function createScope(parts: Pick<Scope, "subject" | "seam"> & Partial<Scope>): Scope {
  const { subject, repeat = 0 } = parts;
  const issued = new Map<string, number>();
  return {
    repeat,
    excluded: async () => [],
    record: () => {},
    nextPlace(agent, round) {
      const voice = `${round} ${agent}`;
      const step = issued.get(voice) ?? 0;
      issued.set(voice, step + 1);
      return { subject: subject.id, repeat, agent, round, step };
    },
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

/** The scope of the run that invoked the graph or, outside a run, one that does each step and keeps nothing. */
export function scopeOf(input: CodeInput, config: NodeConfig | undefined): Scope {
  const scope = config?.configurable?.vulmoot?.(input);
  if (scope)
    return scope.subject.code === input.code ? scope : { ...scope, subject: { ...scope.subject, code: input.code } };
  const seam: Seam = (place, step) =>
    attempt(() =>
      step.kind === "model" ? step.model.complete(step.request, { place, signal: config?.signal }) : step.perform(),
    );
  return createScope({ subject: subjectOf(input), seam });
}
