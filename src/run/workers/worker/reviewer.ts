import { z } from "zod";
import type { CodeMap } from "../../../../core/code-map.js";
import type { Turn } from "../../../../core/decision.js";
import { type Failure, messageOf } from "../../../../core/errors.js";
import type { Notify } from "../../../../core/notices.js";
import { withPublicFailure } from "../../../../core/public-failure.js";
import type { Seam } from "../../../../core/seam.js";
import { validate } from "../../../io/files/validate.js";
import { perform } from "../../execute.js";
import type { StepEvent } from "../../log/format.js";
import type { Job } from "../../review.js";
import type { Account } from "../../seam/budget.js";
import { sending } from "../../seam/call-limits.js";
import { type Handler, seamOf } from "../../seam/layer.js";
import { ownLog } from "../../seam/own-log.js";
import { Stopper } from "../../seam/stopper.js";
import { type ClaimedReview, claimedReviewSchema, codeAnswerSchema, type Request } from "../messages.js";
import type { AcceptedRun } from "./check-worker.js";
import type { CoordinatorClient } from "./coordinator-client.js";

const SENDER = "The coordinator's answer";

/** Shows the agents only a failure's kind, as the log does. Else its message would pass through Redis in their turns. */
function withPublicFailures(job: Job): Job {
  return {
    perform(item, scope) {
      const seam: Seam = async (place, step) => withPublicFailure(await scope.seam(place, step));
      return job.perform(item, { ...scope, seam });
    },
  };
}

/** Runs reviews as one process would, but asks the coordinator for the log, the budget and the code map. */
export class Reviewer {
  readonly stopper = new Stopper();
  /** How many reviews it has decided. */
  decided = 0;
  /** Whether the run itself has stopped. Any other stop is this worker's own, and is not the run's. */
  runStopped = false;
  readonly #coordinator: CoordinatorClient;
  readonly #accepted: AcceptedRun;
  readonly #handler: Handler;
  readonly #notify: Notify;
  readonly #unlogged = new Set<Promise<void>>();

  constructor(coordinator: CoordinatorClient, accepted: AcceptedRun, concurrency: number, notify: Notify) {
    this.#notify = notify;
    this.#coordinator = coordinator;
    this.#accepted = accepted;
    const account = this.#account();
    accepted.embeddings.chargeTo(account, this.stopper);
    this.#handler = sending(this.stopper, account, concurrency, accepted.answers);
    coordinator.onStopped = (cause) => {
      this.runStopped ||= !this.stopper.stopped;
      this.stopper.stop(cause);
    };
  }

  /** Opens the models and builds the indexes. Call it once the worker has joined, since the run pays for embeddings. */
  async prepare(): Promise<void> {
    const { embeddings, prepared } = this.#accepted;
    embeddings.logTo((event) => this.#log({ type: "embedding", event }));
    try {
      await prepared.components?.prepare({ models: true });
    } finally {
      await Promise.all(this.#unlogged);
    }
  }

  /** Claims a review and, if it gets it, decides it or hands it back. It never rejects. */
  async take(reviewId: number): Promise<void> {
    let ending: Request;
    try {
      const claimed = await this.#coordinator.request({ type: "claim", reviewId });
      if (claimed === undefined) return;
      ending = await this.#review(reviewId, validate(claimedReviewSchema, claimed, SENDER));
    } catch (error) {
      this.#notify({ kind: "warning", message: `A review ended in an error: ${messageOf(error)}` });
      ending = { type: "crash", reviewId, message: "a review ended in an error. The worker's terminal says why." };
    }
    await Promise.all(this.#unlogged);
    if (ending.type === "decide" && this.#coordinator.isOpen) this.decided++;
    await this.#coordinator.send(ending);
  }

  async #review(
    reviewId: number,
    { item, repeat, hint, hasCodeMap, history, lastTry }: ClaimedReview,
  ): Promise<Request> {
    const { stopper } = this;
    const { prepared, kind } = this.#accepted;
    let hadFailure = false;
    let failed = false;
    const append = (event: StepEvent): void => {
      if (event.failure && event.origin === "live")
        this.#notify({ kind: "warning", message: `${item.subject.id}: ${event.failure.message}` });
      this.#log({ type: "step", reviewId, event: withPublicFailure(event) });
      hadFailure ||= event.failure !== undefined;
      const fault = this.#serverFault(event);
      if (!fault || lastTry) return;
      failed ||= !stopper.stopped;
      stopper.stop(fault);
    };
    const record = (turn: Turn): void => this.#log({ type: "turn", reviewId, turn });
    const { decision } = await perform(
      withPublicFailures(prepared),
      { item, repeat, hint, codeMap: hasCodeMap ? this.#codeMap(reviewId) : undefined, record },
      seamOf([ownLog(history, append)], this.#handler),
      kind.exclusions,
    );
    const cutShort = hadFailure && stopper.stopped && !this.runStopped;
    return cutShort ? { type: "handBack", reviewId, failed } : { type: "decide", reviewId, decision };
  }

  /** A failure that another worker's server might not have had. A server that rejects one request is alive. */
  #serverFault({ kind, failure, origin }: StepEvent): Failure | undefined {
    if (failure?.reason !== "failed" || origin !== "live") return undefined;
    return kind === "retrieval" || (kind === "model" && this.stopper.failing) ? failure : undefined;
  }

  #log(request: Request): void {
    const logged: Promise<void> = this.#coordinator.send(request).then(() => void this.#unlogged.delete(logged));
    this.#unlogged.add(logged);
  }

  #codeMap(reviewId: number): CodeMap {
    const coordinator = this.#coordinator;
    return {
      digest: async () => validate(z.string(), await coordinator.request({ type: "digest", reviewId }), SENDER),
      lookUp: async (query) =>
        validate(codeAnswerSchema, await coordinator.request({ type: "lookUp", reviewId, query }), SENDER),
    };
  }

  /** The coordinator must allow each request, even in a run with no limit, so a worker that is cut off spends nothing. */
  #account(): Account {
    const { limitsCost } = this.#accepted;
    let serial = 0;
    return {
      limitsCost,
      countCall: async () => {
        // As in one process, a result is in the log before its slot goes to the next call.
        await Promise.all(this.#unlogged);
        await this.#coordinator.request({ type: "countCall" });
      },
      reserve: async (most) => {
        if (!limitsCost) return () => {};
        const reservation = serial++;
        await this.#coordinator.request({ type: "reserve", reservation, most });
        return (cost) => this.#log({ type: "settle", reservation, cost });
      },
    };
  }
}
