import type { Failure } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import type { ModelStep } from "../../../core/seam.js";
import { PENDING } from "../batch/write.js";
import type { RunControls } from "../options.js";
import { type Account, Budget } from "./budget.js";
import { budgeted } from "./budgeted.js";
import { AnswerCache, type Answers } from "./cache.js";
import { cached } from "./cached.js";
import { EmbeddingBill } from "./embedding-bill.js";
import { identicalInFlight } from "./in-flight.js";
import { chain, type Handler } from "./layer.js";
import { live, sendToModel } from "./live.js";
import { outputLimit } from "./output-limit.js";
import { retries } from "./retries.js";
import { slots } from "./slots.js";
import { Stopper } from "./stopper.js";

export const DEFAULT_CONCURRENCY = 8;

/** All that an invocation's calls go through. Runs that share one have one budget, and stop together. */
export interface CallLimits {
  readonly budget: Budget;
  readonly cache: Answers | undefined;
  readonly stopper: Stopper;
  readonly embeddings: EmbeddingBill;
  readonly concurrency: number;
  /** Answers the steps that no log has answered. */
  readonly handler: Handler;
}

/** The layers after the logs, for a run or a worker that calls models. */
export function sending(stopper: Stopper, account: Account, concurrency: number, cache?: Answers): Handler {
  const layers = [
    ...(cache ? [cached(cache)] : []),
    identicalInFlight(),
    slots(concurrency),
    stopper.layer,
    retries(stopper.stopping),
    ...(account.limitsCost ? [outputLimit()] : []),
    budgeted(account),
  ];
  return live(chain(layers, sendToModel(stopper)));
}

/** The layers after the logs, for a run that calls no model: a call that isn't cached ends with `failure`. */
function notSending(failure: Failure, cache?: Answers): Handler {
  const layers = cache ? [cached(cache, { offline: true })] : [];
  return live(chain<ModelStep>(layers, async () => ({ failure, origin: "none" })));
}

interface CallLimitsOptions {
  /** Sends nothing, and ends each call that isn't cached with this. */
  readonly withheld?: Failure | undefined;
  /** Stands in for the cache if that is turned off. */
  readonly memory?: Answers;
}

export function openCallLimits(controls: RunControls, notify: Notify, options: CallLimitsOptions = {}): CallLimits {
  const budget = new Budget(controls);
  const stopper = new Stopper();
  if (controls.maxMinutes !== undefined) stopper.abortAfter(controls.maxMinutes);
  const cache = controls.cache === false ? options.memory : new AnswerCache(notify);
  const concurrency = controls.concurrency ?? DEFAULT_CONCURRENCY;
  const withheld = controls.batch ? PENDING : options.withheld;
  const handler = withheld ? notSending(withheld, cache) : sending(stopper, budget, concurrency, cache);
  return { budget, cache, stopper, embeddings: new EmbeddingBill(budget, stopper), concurrency, handler };
}
