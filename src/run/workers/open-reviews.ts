import { Queue } from "bullmq";
import type { Assignment } from "../execute.js";
import type { Conclusion } from "../review.js";
import { prefixOf, QUEUE } from "./announcements.js";
import { bestEffort, type RedisConnection } from "./redis-connection.js";

/** A review that no worker has decided yet. */
export interface OpenReview {
  readonly id: number;
  readonly assignment: Assignment;
  readonly resolve: (conclusion: Conclusion | undefined) => void;
  readonly reject: (error: unknown) => void;
  /** The lease of the worker that has claimed it. Messages about it from any other are refused. */
  holder?: object | undefined;
  begun: boolean;
  /** How often it failed in a way that wasn't plainly the worker's fault. */
  failures: number;
  /** The id of its latest job in the queue. */
  jobId?: string;
}

/** A run's open reviews. This list is the record, from which the queue in Redis can be rebuilt at any time. */
export class OpenReviews {
  readonly #connection: RedisConnection;
  readonly #queue: Queue;
  readonly #reviews = new Map<number, OpenReview>();
  #serial = 0;

  constructor(connection: RedisConnection, run: string) {
    this.#connection = connection;
    this.#queue = new Queue(QUEUE, {
      connection: connection.redis,
      prefix: prefixOf(run),
      streams: { events: { maxLen: 10 } },
    });
    this.#queue.on("error", connection.recordError);
  }

  get reviews(): OpenReview[] {
    return [...this.#reviews.values()];
  }

  get(id: number): OpenReview | undefined {
    return this.#reviews.get(id);
  }

  add(assignment: Assignment): Promise<Conclusion | undefined> {
    return new Promise((resolve, reject) => {
      const id = this.#serial++;
      const closing =
        <Value>(settle: (value: Value) => void) =>
        (value: Value): void => {
          this.#reviews.delete(id);
          settle(value);
        };
      const ends = { resolve: closing(resolve), reject: closing(reject) };
      const review = { id, assignment, ...ends, begun: false, failures: 0 };
      this.#reviews.set(id, review);
      this.enqueue(review);
    });
  }

  /**
   * Queues a review for any worker to claim. A debate that has begun goes to the front. One that a server has just
   * `failed` goes to the back: only the others can show whether the server or the review is at fault.
   */
  enqueue(review: OpenReview, failed = false): void {
    review.holder = undefined;
    review.jobId = `job-${this.#serial++}`;
    if (this.#connection.isUp) this.#addJob(review, review.begun && !failed);
  }

  /**
   * Restores the jobs that Redis has lost. BullMQ ignores an id that it still has, and its stall check brings back a job
   * whose worker died before claiming the review.
   */
  refillQueue(): void {
    for (const review of this.reviews) if (!review.holder) this.#addJob(review, false);
  }

  #addJob({ id, jobId }: OpenReview, lifo: boolean): void {
    const options = { jobId, lifo, removeOnComplete: true, removeOnFail: true };
    this.#queue.add("review", { reviewId: id }, options).catch(this.#connection.recordError);
  }

  close(): Promise<void> {
    return bestEffort(this.#queue.close());
  }
}
