import type { Failure } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { PENDING } from "../batch/write.js";
import type { RunControls } from "../options.js";
import { Budget } from "./budget.js";
import { AnswerCache, type Answers } from "./cache.js";
import { Dispatcher } from "./dispatcher.js";

export const DEFAULT_CONCURRENCY = 8;

/** All that an invocation's calls go through. Runs that share one have one budget, and stop together. */
export interface CallLimits {
  readonly budget: Budget;
  readonly cache: Answers | undefined;
  readonly dispatcher: Dispatcher;
  readonly concurrency: number;
}

interface PurseOptions {
  /** Sends nothing, and ends each call that isn't cached with this. */
  readonly withheld?: Failure | undefined;
  /** Stands in for the cache if that is turned off. */
  readonly memory?: Answers;
}

export function openCallLimits(
  controls: RunControls,
  notify: Notify,
  { withheld, memory }: PurseOptions = {},
): CallLimits {
  const budget = new Budget(controls);
  const cache = controls.cache === false ? memory : new AnswerCache(notify);
  const concurrency = controls.concurrency ?? DEFAULT_CONCURRENCY;
  const dispatcher = new Dispatcher({ concurrency, budget, cache, withheld: controls.batch ? PENDING : withheld });
  return { budget, cache, dispatcher, concurrency };
}
