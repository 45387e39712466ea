import { randomUUID } from "node:crypto";
import type { Callbacks } from "@langchain/core/callbacks/manager";
import { mostToolCallsOf } from "../../agents/agent.js";
import { type Decision, decisionSchema, unknownDecision } from "../../core/decision.js";
import { type Failure, InputError } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import type { Outcome, Scope, Seam } from "../../core/seam.js";
import type { Components } from "../config/setup/components.js";
import type { Protocol, ReviewRunnable } from "../config/setup/protocols.js";
import { validate } from "../io/files/validate.js";
import { watchReview } from "./clearance.js";
import type { Estimate } from "./estimate.js";
import { createEstimator } from "./estimator.js";
import type { DecisionEvent, Item } from "./log/format.js";

/** How a review ended. */
export type Conclusion = Pick<DecisionEvent, "decision" | "output"> & {
  /** The benign decision of a user's graph, where the run has made it `unknown`. */
  readonly overruled?: Decision;
};

/** What a run does with each item: review it by a graph, or perform a task on it. */
export interface Job {
  perform(item: Item, scope: Scope): Promise<Conclusion>;
  /** Gives the function that adds one item to an estimate. A user's own graph has none. */
  readonly estimator?: (() => Promise<(item: Item, into?: Estimate) => Estimate>) | undefined;
  readonly isTask?: boolean;
  /** The most model calls that one item takes, where that is known. */
  readonly mostCalls?: number | undefined;
  /** Most items open at once in this process, in place of the run's own limit. */
  readonly width?: number | undefined;
}

function decisionIn(state: unknown): Decision {
  return validate(decisionSchema, isRecord(state) ? state.decision : undefined, "The graph's decision");
}

/** Returns only when every step of `action` has ended, so no paid reply goes unlogged. */
export async function settled<Result>(
  scope: Scope,
  action: (scope: Scope) => Promise<Result>,
): Promise<{ result: Result; pending: Failure | undefined }> {
  const steps: Promise<Outcome>[] = [];
  const seam: Seam = (place, step) => {
    // LangGraph aborts a node when one beside it throws. Its call is paid for, so a run lets it end.
    const uncancelled = step.kind === "model" ? { ...step, config: { ...step.config, signal: undefined } } : step;
    const outcome = scope.seam(place, uncancelled);
    steps.push(outcome);
    return outcome;
  };
  const result = await action({ ...scope, seam }).finally(() => Promise.allSettled(steps));
  return { result, pending: (await Promise.all(steps)).find(({ failure }) => failure?.reason === "pending")?.failure };
}

async function review(graph: ReviewRunnable, scope: Scope, callbacks?: Callbacks): Promise<Decision> {
  const { code, language, startLine } = scope.subject;
  const { result, pending } = await settled(scope, async (watched) => {
    try {
      // A graph with a checkpointer needs a thread, and must not find another review's state in it.
      const configurable = { vulmoot: () => watched, thread_id: `${scope.subject.id}/${randomUUID()}` };
      return await graph.invoke({ code, language, startLine }, { configurable, callbacks });
    } catch (error) {
      // When parallel nodes fail together, LangGraph's wrapper names none of the causes.
      throw error instanceof AggregateError ? (error.errors[0] ?? error) : error;
    }
  });
  if (isRecord(result) && "__interrupt__" in result) {
    throw new InputError(
      "The graph paused at an interrupt, which a run can't answer. Invoke it yourself, with record().",
    );
  }
  const decision = decisionIn(result);
  // Even a step that the graph can do without, like the report, leaves the review open until its batch comes back.
  return pending ? unknownDecision(pending, decision.rounds) : decision;
}

async function checkedReview(graph: ReviewRunnable, scope: Scope, callbacks?: Callbacks): Promise<Conclusion> {
  const watch = watchReview(scope);
  const decision = await review(graph, watch.scope, callbacks);
  const unknown = watch.overrule(decision);
  return unknown ? { decision: unknown, overruled: decision } : { decision };
}

/** A graph is given only the scope, never the item, which may hold a label. */
export function reviewJob({ graph, calls, isOwn }: Protocol, components?: Components, callbacks?: Callbacks): Job {
  return {
    perform: async (_item, scope) =>
      isOwn ? checkedReview(graph, scope, callbacks) : { decision: await review(graph, scope, callbacks) },
    mostCalls: calls?.reduce(
      (sum, { role, prompt }) => sum + 1 + (prompt === undefined ? mostToolCallsOf(role) : 0),
      0,
    ),
    // An embedded model remembers one request for each agent. With two reviews open, each would push out the other's.
    width: calls?.every(({ role }) => role.model.identity.provider === "embedded") ? 1 : undefined,
    estimator:
      components &&
      calls &&
      (async () => {
        const add = await createEstimator(components, calls);
        return ({ subject }, into) => add(subject, into);
      }),
  };
}
