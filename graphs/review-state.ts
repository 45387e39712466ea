import { Overwrite, ReducedValue, StateGraph, StateSchema } from "@langchain/langgraph/web";
import { z } from "zod";
import { type Decision, type Turn, turnSchema } from "../core/decision.js";
import { InputError } from "../core/errors.js";
import { isRecord } from "../core/json.js";
import { turnKey } from "../core/place.js";
import { type CodeInput, subjectOf } from "../core/subject.js";
import { reopenings } from "../core/turns.js";

/** A turn replaces the one of the same agent, round and sample. Any other is added. */
function mergeTurns(turns: Turn[], added: Turn[]): Turn[] {
  const merged = new Map(turns.map((turn) => [turnKey(turn), turn]));
  for (const turn of added) {
    const problem = merged.has(turnKey(turn)) && turnSchema.safeParse(turn).error;
    if (problem) {
      throw new InputError(
        `The new turn of ${turn.agent} in round ${turn.round} needs a whole opinion, with the verdict "vulnerable" or "benign", or a failure. Copy the old turn, and change that.`,
        { cause: problem },
      );
    }
    merged.set(turnKey(turn), turn);
  }
  return [...merged.values()];
}

function fieldsWith(reducer: typeof mergeTurns) {
  return {
    code: z.string(),
    language: z.string().optional(),
    startLine: z.int().positive().optional(),
    turns: new ReducedValue(
      z.custom<Turn[]>().default(() => []),
      { reducer },
    ),
    decision: z.custom<Decision>(),
  };
}

type Fields = ReturnType<typeof fieldsWith>;

/** A state in which an input with `code` starts a new review, even on a checkpointed thread that holds an old one. */
class ReviewSchema extends StateSchema<Fields> {
  readonly #takesTurns: boolean;

  /** `takesTurns`: the new review starts with the input's turns, as a subgraph that judges them needs. */
  constructor(takesTurns: boolean) {
    // A schema that copies `fields` lacks `validateInput`, so there an agent's second opening drops the old turns.
    super(fieldsWith((turns, added) => mergeTurns(added.some((turn) => reopenings.has(turn)) ? [] : turns, added)));
    this.#takesTurns = takesTurns;
  }

  override getChannels(): ReturnType<StateSchema<Fields>["getChannels"]> {
    return new StateSchema(fieldsWith(mergeTurns)).getChannels();
  }

  /** LangGraph checks a node's update here too, but takes only the keys that the node wrote. */
  override async validateInput<Input>(data: Input): Promise<Input> {
    const input = await super.validateInput(data);
    if (!isRecord(input) || !("code" in input)) return input;
    const given = this.#takesTurns ? (input.turns ?? []) : [];
    const turns = Array.isArray(given) ? new Overwrite(given) : given;
    return { language: undefined, startLine: undefined, decision: undefined, ...input, turns };
  }
}

/** The state of every protocol: `{ code }` goes in, `{ decision, turns }` comes out. Use it for a graph of your own. */
export const ReviewState: StateSchema<Fields> = new ReviewSchema(true);

export type Review = typeof ReviewState.State;

/** An uncompiled graph over `ReviewState` with the nodes `Node`. */
export type ReviewGraph<Node extends string> = StateGraph<
  typeof ReviewState,
  Review,
  typeof ReviewState.Update,
  Node | "__start__"
>;

/** LangGraph's own limit, which is left free for the nodes that a user adds. */
const SPARE_STEPS = 25;

/** An empty graph over `ReviewState`, whose plain `compile()` allows `steps` more steps than LangGraph's 25. */
export function reviewGraph(steps = 0): ReviewGraph<never> {
  return graphOver(ReviewState, steps);
}

/** The same for a built-in protocol, which hears no turn that it was invoked with. */
export function protocolGraph(steps: number): ReviewGraph<never> {
  return graphOver(new ReviewSchema(false), steps);
}

function graphOver(state: typeof ReviewState, steps: number): ReviewGraph<never> {
  if (!Number.isSafeInteger(steps) || steps < 0) {
    throw new InputError(`steps must be a whole number from 0 up, not ${steps}.`);
  }
  const graph = new StateGraph(state);
  const compile = graph.compile.bind(graph);
  graph.compile = ((options) => compile(options).withConfig({ recursionLimit: steps + SPARE_STEPS })) as typeof compile;
  return graph;
}

/** Call it before a fan-out: after one, LangGraph would bury each branch's error in an `AggregateError`. */
export function checkInvocation(input: CodeInput, { maxConcurrency }: { maxConcurrency?: number | undefined }): void {
  subjectOf(input);
  if (maxConcurrency === 1) {
    throw new InputError(
      "With maxConcurrency: 1, LangGraph drops parallel nodes. For one call at a time, use scan() with concurrency: 1.",
    );
  }
}

export function checkRounds(maxRounds: number, least: number): void {
  if (!Number.isSafeInteger(maxRounds) || maxRounds < least) {
    throw new InputError(`maxRounds must be a whole number from ${least} up, not ${maxRounds}.`);
  }
}

/** Each of these options must hold an agent, and each agent a name of its own. */
export function checkAgents(options: Readonly<Record<string, { readonly name: string } | undefined>>): void {
  const names = new Set<string>();
  for (const [option, agent] of Object.entries(options)) {
    if (typeof agent?.name !== "string") {
      throw new InputError(`${option} must be an agent, such as \`await createPanel()\` gives.`);
    }
    if (names.has(agent.name))
      throw new InputError(`Two agents are named "${agent.name}". Give each a name of its own.`);
    names.add(agent.name);
  }
}
