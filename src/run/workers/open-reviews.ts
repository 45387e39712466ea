import { Queue } from "bullmq";
import type { Assignment } from "../execute.js";
import type { Conclusion } from "../review.js";
import { prefixOf, QUEUE } from "./announcements.js";
import { briefly, type Link } from "./redis-connection.js";

/** A job that has left the queue and is still unclaimed after so many ticks is lost. */
const LOST_TICKS = 2;

/** An open review. */
export interface Ticket {
  readonly id: number;
  readonly assignment: Assignment;
  readonly resolve: (conclusion: Conclusion | undefined) => void;
  readonly reject: (error: unknown) => void;
  /** The one shift whose word on this review counts. */
  holder?: object | undefined;
  begun: boolean;
  /** How often it failed in a way that wasn't plainly the worker's fault. */
  strikes: number;
  job?: string;
  missedTicks: number;
}

/** A run's open reviews. They live here, and the queue in Redis is kept in step with them. */
export class Board {
  readonly #link: Link;
  readonly #queue: Queue;
  readonly #tickets = new Map<number, Ticket>();
  #serial = 0;

  constructor(link: Link, run: string) {
    this.#link = link;
    this.#queue = new Queue(QUEUE, {
      connection: link.redis,
      prefix: prefixOf(run),
      streams: { events: { maxLen: 10 } },
    });
    this.#queue.on("error", link.note);
  }

  get tickets(): Ticket[] {
    return [...this.#tickets.values()];
  }

  get(id: number): Ticket | undefined {
    return this.#tickets.get(id);
  }

  post(assignment: Assignment): Promise<Conclusion | undefined> {
    return new Promise((resolve, reject) => {
      const id = this.#serial++;
      const closing =
        <Value>(settle: (value: Value) => void) =>
        (value: Value): void => {
          this.#tickets.delete(id);
          settle(value);
        };
      const ends = { resolve: closing(resolve), reject: closing(reject) };
      const ticket = { id, assignment, ...ends, begun: false, strikes: 0, missedTicks: 0 };
      this.#tickets.set(id, ticket);
      this.offer(ticket);
    });
  }

  /**
   * Queues a ticket for any worker to claim. A debate that has begun goes to the front. One that a server has just
   * `failed` goes to the back: only the others can show whether the server or the review is at fault.
   */
  offer(ticket: Ticket, failed = false): void {
    const jobId = `job-${this.#serial++}`;
    Object.assign(ticket, { holder: undefined, job: jobId, missedTicks: 0 });
    if (!this.#link.isUp) return;
    const options = { jobId, lifo: ticket.begun && !failed, removeOnComplete: true, removeOnFail: true };
    this.#queue.add("review", { ticket: ticket.id }, options).catch(this.#link.note);
  }

  /** Queues again whatever Redis has lost, or a worker took and never claimed. Call it once a tick. */
  async mend(): Promise<void> {
    const waiting = new Set(await this.#queue.getRanges(["waiting"], 0, -1));
    for (const ticket of this.tickets) {
      if (ticket.holder || waiting.has(ticket.job ?? "")) ticket.missedTicks = 0;
      else if (++ticket.missedTicks >= LOST_TICKS) this.offer(ticket);
    }
  }

  close(): Promise<void> {
    return briefly(this.#queue.close());
  }
}
