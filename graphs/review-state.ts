import { ReducedValue, StateGraph, StateSchema } from "@langchain/langgraph/web";
import { z } from "zod";
import type { Decision, Turn } from "../core/decision.js";
import { InputError } from "../core/errors.js";
import { type CodeInput, subjectOf } from "../core/subject.js";

/** A second opening by the same agent means that a checkpointed thread was reused, so the old review is dropped. */
function addTurns(turns: Turn[], added: Turn[]): Turn[] {
  const reopened = added.some(({ agent, round }) => round === 0 && turns.some((turn) => turn.agent === agent));
  return reopened ? added : [...turns, ...added];
}

/** The state of every protocol: `{ code }` goes in, `{ decision, turns }` comes out. Use it for a graph of your own. */
export const ReviewState = new StateSchema({
  code: z.string(),
  language: z.enum(["c", "cpp"]).optional(),
  startLine: z.int().positive().optional(),
  turns: new ReducedValue(
    z.custom<Turn[]>().default(() => []),
    { reducer: addTurns },
  ),
  decision: z.custom<Decision>(),
});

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
  if (!Number.isSafeInteger(steps) || steps < 0) {
    throw new InputError(`steps must be a whole number from 0 up, not ${steps}.`);
  }
  const graph = new StateGraph(ReviewState);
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

/** Each seat, by the name of its option, must have an agent, and each agent a name of its own. */
export function checkSeats(seats: Readonly<Record<string, { readonly name: string } | undefined>>): void {
  const names = new Set<string>();
  for (const [seat, agent] of Object.entries(seats)) {
    if (typeof agent?.name !== "string") {
      throw new InputError(`${seat} must be an agent, such as \`await createPanel()\` gives.`);
    }
    if (names.has(agent.name))
      throw new InputError(`Two agents are named "${agent.name}". Give each a name of its own.`);
    names.add(agent.name);
  }
}
