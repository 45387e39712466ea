import { type Decision, decisionSchema, unknownDecision } from "../../core/decision.js";
import type { Failure } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import type { Outcome, Scope, Seam } from "../../core/seam.js";
import { validate } from "../files/validate.js";
import type { ReviewRunnable } from "../setup/protocols.js";

export function decisionIn(state: unknown): Decision {
  return validate(decisionSchema, isRecord(state) ? state.decision : undefined, "The graph's decision");
}

/** Runs the graph on one function. It returns only when every step has ended, so no paid reply goes unlogged. */
export async function review(graph: ReviewRunnable, scope: Scope): Promise<Decision> {
  const steps: Promise<Outcome>[] = [];
  const seam: Seam = (place, step) => {
    const outcome = scope.seam(place, step);
    steps.push(outcome);
    return outcome;
  };
  const watched: Scope = { ...scope, seam };
  const { code, language, startLine } = scope.subject;
  let state: unknown;
  try {
    state = await graph.invoke({ code, language, startLine }, { configurable: { vulmoot: () => watched } });
  } catch (error) {
    // When parallel nodes fail together, LangGraph's wrapper names none of the causes.
    throw error instanceof AggregateError ? (error.errors[0] ?? error) : error;
  } finally {
    await Promise.allSettled(steps);
  }
  const decision = decisionIn(state);
  // Even a step that the graph can do without, like the report, leaves the review open until its batch comes back.
  const pending = (await Promise.all(steps)).find(({ failure }) => failure?.reason === "pending");
  return pending ? unknownDecision(pending.failure as Failure, decision.rounds) : decision;
}
