import { type CallError, type Failure, failureOf } from "../../../core/errors.js";
import { digest, type JsonObject } from "../../../core/json.js";
import type { Place } from "../../../core/place.js";
import type { Outcome, Seam, Step } from "../../../core/seam.js";
import type { StepEvent } from "../log/format.js";

/** A step on its way through the layers. */
export interface Call<Kind extends Step = Step> {
  readonly place: Place;
  readonly step: Kind;
  /** Logs the answer at once, for a layer that must not go on before it is logged. */
  readonly logNow?: (answer: Answer) => void;
  /** This run has paid for a bad answer to the step already, and wants a new one. */
  readonly isRetry?: boolean;
  /** Cancels this call alone. */
  readonly signal?: AbortSignal | undefined;
  /** The output limit that the budget has reserved money for. */
  readonly maxTokens?: number | undefined;
}

/** A step's outcome, where it came from, and what it cost. `error` is for the layers, and is not logged. */
export type Answer = Outcome &
  Pick<StepEvent, "origin" | "sent" | "ms" | "cost" | "failedUsage"> & { readonly error?: CallError };

export type Handler<Kind extends Step = Step> = (call: Call<Kind>) => Promise<Answer>;

/** Answers a call, or hands it on to `next`. */
export type Layer<Kind extends Step = Step> = (call: Call<Kind>, next: Handler<Kind>) => Promise<Answer>;

/** Puts `layers` in front of `last`. The first of them sees a call first. */
export function chain<Kind extends Step>(layers: readonly Layer<Kind>[], last: Handler<Kind>): Handler<Kind> {
  return layers.reduceRight<Handler<Kind>>((next, layer) => (call) => layer(call, next), last);
}

/** A chain as agents see it. */
export function seamOf(layers: readonly Layer[], last: Handler): Seam {
  const handle = chain(layers, last);
  return async (place, step) => outcomeOf(await handle({ place, step }));
}

export function outcomeOf({ value, failure }: { value?: unknown; failure?: Failure | undefined }): Outcome {
  return failure ? { failure } : { value };
}

/** The answer to a call that was refused before anything was sent. */
export function unsent(error: CallError): Answer {
  return { failure: failureOf(error), error, origin: "none" };
}

type Identity = Pick<StepEvent, "source" | "key">;

const identities = new WeakMap<Step, Promise<Identity>>();

async function identify(step: Step): Promise<Identity> {
  const source: JsonObject =
    step.kind === "model" ? { model: step.model.label, identity: step.model.identity } : await step.source();
  return { source, key: digest([step.kind, step.request, source]) };
}

/** Whom a step asks, and the digest of that and its request. It is worked out once, however many layers ask. */
export function identityOf(step: Step): Promise<Identity> {
  const identity = identities.get(step) ?? identify(step);
  identities.set(step, identity);
  return identity;
}
