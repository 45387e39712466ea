import { setMaxListeners } from "node:events";
import type { ChatModel } from "../../../core/chat.js";
import type { Failure } from "../../../core/errors.js";
import type { ModelStep } from "../../../core/seam.js";
import type { Layer } from "./layer.js";

/** So many calls in a row to one model that fail after all their retries mean that the service is down. */
const OUTAGE_CALLS = 30;

/** About 24 days. A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Whether a run may still send requests. An interrupt stops it, and so does a failure that every later call would share. */
export class Stopper {
  readonly #stopping = new AbortController();
  readonly #aborting = new AbortController();
  readonly #failuresInARow = new Map<ChatModel, number>();
  #stopped: Failure | undefined;

  constructor() {
    setMaxListeners(0, this.stopping, this.aborting);
  }

  /** Why nothing more is sent. */
  get stopped(): Failure | undefined {
    return this.#stopped;
  }

  /** Fires on `stop`. */
  get stopping(): AbortSignal {
    return this.#stopping.signal;
  }

  /** Fires on `abort`. */
  get aborting(): AbortSignal {
    return this.#aborting.signal;
  }

  /** Whether some model's last call failed after all its retries. */
  get failing(): boolean {
    return this.#failuresInARow.size > 0;
  }

  /** Sends nothing more. Calls in flight are paid for, so they may finish. */
  stop(cause: Failure): void {
    this.#stopped ??= cause;
    this.#stopping.abort();
  }

  /** Gives up on the calls in flight. */
  abort(): void {
    this.#aborting.abort();
  }

  /** Sends nothing more once `minutes` have passed, and gives up on the calls in flight. */
  abortAfter(minutes: number): void {
    const end = (): void => {
      this.stop({ reason: "interrupted", message: `The time of --max-minutes ${minutes} is up. Go on with --resume.` });
      this.abort();
    };
    if (minutes === 0) end();
    else setTimeout(end, Math.min(minutes * 60_000, LONGEST_TIMER_MS)).unref();
  }

  /** Lets no call by once the run has stopped, and stops it on a fatal failure or an outage. */
  readonly layer: Layer<ModelStep> = async (call, next) => {
    const { model } = call.step;
    const answer = this.#stopped ? { failure: this.#stopped, origin: "none" as const } : await next(call);
    if (!answer.failure) {
      this.#failuresInARow.delete(model);
      return answer;
    }
    const { failure, error } = answer;
    if (error?.fatal) this.stop(failure);
    if (error?.transient) {
      const failures = (this.#failuresInARow.get(model) ?? 0) + 1;
      this.#failuresInARow.set(model, failures);
      if (failures >= OUTAGE_CALLS)
        this.stop({ reason: "failed", message: `${OUTAGE_CALLS} calls in a row failed. The last: ${failure.message}` });
    }
    return failure.reason === "interrupted" && this.#stopped ? { ...answer, failure: this.#stopped } : answer;
  };
}
