import { randomUUID } from "node:crypto";
import { CallError, failureOf } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { withPublicFailure } from "../../../core/public-failure.js";
import type { Assignment, WorkerPool } from "../execute.js";
import type { RunLog } from "../log/log.js";
import type { StoredRun } from "../log/run.js";
import type { Conclusion } from "../review.js";
import type { Budget } from "../seam/budget.js";
import type { Stopper } from "../seam/stopper.js";
import { announce, channelOf, liveRuns, removeRunKeys, withdraw } from "./announcements.js";
import type { Announcement, ClaimedReview } from "./messages.js";
import { type OpenReview, OpenReviews } from "./open-reviews.js";
import { bestEffort, RedisConnection } from "./redis-connection.js";
import { type Lease, WorkerRegistry, type WorkRequest } from "./worker-registry.js";

/** Reviews that wait in the queue beyond those that the workers have room for. */
const BACKLOG = 16;
/** After so many failures, the review is taken to be their cause, and not the workers' servers. */
const MOST_FAILURES = 2;

interface Parts {
  readonly budget: Budget;
  /** Used only to stop the run, and to learn that it has stopped: the coordinator calls no model. */
  readonly stopper: Stopper;
  readonly notify: Notify;
}

/** The run's manifest without its addresses, paths and names of key variables, for which workers have their own. */
function publicAnnouncement({ manifest }: StoredRun, terms: Omit<Announcement, "manifest">): Announcement {
  const { models, embeddings, knowledge, ...config } = manifest.config ?? {};
  const { price } = (embeddings ?? {}) as { price?: Announcement["embeddingPrice"] };
  return { embeddingPrice: price, manifest: { ...manifest, config, details: {}, forkOf: undefined }, ...terms };
}

/** Hands a run's reviews to workers, and keeps its log and its budget for them. */
export class Coordinator implements WorkerPool {
  onWorkerJoined: (() => void) | undefined;
  /** New in each invocation, so that a resumed run gets no message that was meant for the earlier one. */
  readonly #run = randomUUID();
  readonly #connection: RedisConnection;
  readonly #parts: Parts;
  readonly #open: OpenReviews;
  readonly #registry: WorkerRegistry;
  #log!: RunLog;
  #begin: (() => void) | undefined;
  #stopTicking = (): void => {};

  private constructor(connection: RedisConnection, parts: Parts) {
    const { stopper, notify } = parts;
    this.#connection = connection;
    this.#parts = parts;
    this.#open = new OpenReviews(connection, this.#run);
    this.#registry = new WorkerRegistry(connection, this.#run, {
      notify,
      stopped: () => stopper.stopped,
      answer: (lease, request) => this.#answer(lease, request),
      onJoined: () => this.onWorkerJoined?.(),
      onRevoked: (lease) => this.#release(lease),
      onError: (error) => stopper.stop(failureOf(error)),
    });
    stopper.stopping.addEventListener("abort", () => {
      for (const review of this.#open.reviews) if (!review.holder) review.resolve(undefined);
    });
    stopper.aborting.addEventListener("abort", () => {
      for (const review of this.#open.reviews) review.resolve(undefined);
    });
  }

  static async connect(address: string, parts: Parts): Promise<Coordinator> {
    const connection = await RedisConnection.open(address, parts.notify);
    const coordinator = new Coordinator(connection, parts);
    try {
      await connection.subscribe(channelOf(coordinator.#run), (message) => coordinator.#registry.receive(message));
    } catch (error) {
      await coordinator.close();
      throw connection.unusable(error);
    }
    return coordinator;
  }

  /** The run is announced with its first open review. */
  poolFor(run: StoredRun, { cache }: Pick<Announcement, "cache">): WorkerPool {
    const { redis, recordError, shown } = this.#connection;
    const text = JSON.stringify(publicAnnouncement(run, { cache, limitsCost: this.#parts.budget.limitsCost }));
    const began = Date.now();
    const renew = (): void => void announce(redis, this.#run, began, text).catch(recordError);
    this.#log = run.log;
    this.#begin = () => {
      this.#parts.notify({ kind: "info", message: `Waiting for workers: vulmoot worker --redis ${shown}` });
      renew();
      this.#stopTicking = this.#connection.onTick(() => {
        renew();
        this.#registry.revokeSilent();
        this.#open.refillQueue();
      });
    };
    return this;
  }

  get width(): number {
    return this.#registry.leases.reduce((sum, { concurrency }) => sum + concurrency, BACKLOG);
  }

  review(assignment: Assignment): Promise<Conclusion | undefined> {
    this.#begin?.();
    this.#begin = undefined;
    return this.#open.add(assignment);
  }

  /** Revokes every lease, and removes the run from Redis. */
  async close(): Promise<void> {
    const { redis } = this.#connection;
    this.#stopTicking();
    this.#connection.unsubscribe(channelOf(this.#run));
    const withdrawn = withdraw(redis, this.#run);
    for (const lease of this.#registry.leases) this.#registry.revoke(lease);
    await bestEffort(Promise.all([withdrawn, removeRunKeys(redis, this.#run), liveRuns(redis)]));
    await this.#open.close();
    this.#connection.close();
  }

  #release(lease: Lease): void {
    // Its calls in flight may have been paid for in full.
    for (const { settle, most } of lease.reservations.values()) settle(most);
    for (const review of this.#open.reviews) if (review.holder === lease) this.#requeue(review);
  }

  #requeue(review: OpenReview, failed = false): void {
    if (this.#parts.stopper.stopped) review.resolve(undefined);
    else this.#open.enqueue(review, failed);
  }

  /** A failure counts against the review if this worker's server has answered before, or nothing else is left to try. */
  #canBlameReview(lease: Lease): boolean {
    return lease.answered || (this.#registry.leases.length === 1 && this.#open.reviews.every(({ begun }) => begun));
  }

  #claim(lease: Lease, review: OpenReview | undefined): ClaimedReview | undefined {
    if (!review || review.holder) return undefined;
    Object.assign(review, { holder: lease, begun: true });
    const { item, repeat, hint, codeMap } = review.assignment;
    const { steps, turns } = this.#log.history(item.subject.id, repeat);
    const history = { steps: steps.map(withPublicFailure), turns: turns.map(withPublicFailure) };
    const lastTry = review.failures >= MOST_FAILURES && (lease.answered || this.#registry.leases.length === 1);
    return { item, repeat, hint, hasCodeMap: !!codeMap, history, lastTry };
  }

  async #spend(lease: Lease, request: Exclude<WorkRequest, { reviewId: number }>): Promise<void> {
    const { budget, stopper } = this.#parts;
    if (request.type === "embedding") return this.#log.append(request.event);
    if (request.type === "settle") {
      lease.reservations.get(request.reservation)?.settle(request.cost);
      lease.reservations.delete(request.reservation);
      return;
    }
    if (stopper.stopped) throw new CallError(stopper.stopped.reason, stopper.stopped.message);
    try {
      if (request.type === "countCall") return budget.countCall();
      const settle = await budget.reserve(request.most);
      if (this.#registry.has(lease)) lease.reservations.set(request.reservation, { most: request.most, settle });
      else settle(0);
    } catch (error) {
      stopper.stop(failureOf(error));
      throw error;
    }
  }

  async #answer(lease: Lease, request: WorkRequest): Promise<unknown> {
    if (!("reviewId" in request)) return this.#spend(lease, request);
    const review = this.#open.get(request.reviewId);
    if (request.type === "claim") return this.#claim(lease, review);
    if (review?.holder !== lease) throw new CallError("interrupted", "The review is no longer this worker's.");
    try {
      return await this.#answerHolder(lease, review, request);
    } catch (error) {
      if (!(error instanceof CallError)) review.reject(error);
      throw error;
    }
  }

  #answerHolder(lease: Lease, review: OpenReview, request: WorkRequest): unknown {
    const { item, repeat, codeMap, record } = review.assignment;
    switch (request.type) {
      case "step": {
        const { place, kind, origin, failure } = request.event;
        if (place.subject !== item.subject.id || place.repeat !== repeat)
          return this.#registry.revoke(lease, "sent a step of another review, and is removed from the run.");
        lease.answered ||= kind === "model" && origin === "live" && !failure;
        return this.#log.append(request.event);
      }
      case "turn":
        return record(request.turn);
      case "digest":
        return codeMap?.digest();
      case "lookUp":
        return codeMap?.lookUp(request.query);
      case "decide":
        return review.resolve({ decision: request.decision });
      case "handBack":
        if (request.failed && this.#canBlameReview(lease)) review.failures++;
        return this.#requeue(review, request.failed);
      case "crash":
        throw new Error(`Worker ${lease.name}: ${request.message}`);
      default:
        return undefined;
    }
  }
}
