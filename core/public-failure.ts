import type { Decision } from "./decision.js";
import type { Failure } from "./errors.js";

/** Failures of these kinds come from the run itself, so their messages hold nothing of a service. */
const OWN_REASONS = ["budget", "pending", "interrupted", "not-run"];

const DESCRIPTIONS = new Map([
  ["failed", "A request failed."],
  ["refused", "The model or its service refused a request."],
  ["unreadable", "A reply held no readable answer."],
  ["too-long", "A request was too long for the model."],
]);

/** All that may be said of a failure that is not the run's own. */
export function failureKindText(reason: string): string {
  return DESCRIPTIONS.get(reason) ?? "No answer could be had.";
}

function publicMessage(reason: string, message: string): string {
  if (OWN_REASONS.includes(reason)) return message;
  return `${failureKindText(reason)} The details are in the run's log or, with workers, on the worker's terminal.`;
}

/** A failure as others may see it: its kind, without the address of a service or anything that the service said. */
export function publicFailure({ reason, message }: Failure): Failure {
  return { reason, message: publicMessage(reason, message) };
}

/** The same for a step, a turn or anything else that may have a `failure`. */
export function withPublicFailure<Holder extends { readonly failure?: Failure | undefined }>(holder: Holder): Holder {
  return holder.failure ? { ...holder, failure: publicFailure(holder.failure) } : holder;
}

/** The same for a decision. The explanation of an `unknown` one is the message of its failure. */
export function publicDecision<Decided extends Decision>(decision: Decided): Decided {
  const { verdict, basis, explanation } = decision;
  return verdict === "unknown" ? { ...decision, explanation: publicMessage(basis, explanation) } : decision;
}
