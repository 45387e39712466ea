import { randomUUID } from "node:crypto";
import { CallError, failureOf } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { withPublicFailure } from "../../../core/public-failure.js";
import type { Assignment, Crew } from "../execute.js";
import type { RunLog } from "../log/log.js";
import type { StoredRun } from "../log/run.js";
import type { Conclusion } from "../review.js";
import type { Budget } from "../seam/budget.js";
import type { Dispatcher } from "../seam/dispatcher.js";
import { announce, channelOf, liveRuns, sweep, withdraw } from "./announcements.js";
import type { Announcement, Brief } from "./messages.js";
import { Board, type Ticket } from "./open-reviews.js";
import { briefly, Link } from "./redis-connection.js";
import { type Shift, WorkerRegistry, type WorkRequest } from "./worker-registry.js";

/** Reviews that wait in the queue beyond those that the workers have room for. */
const BACKLOG = 16;
/** After so many, a review that keeps failing is taken to be at fault itself. */
const STRIKES = 2;

interface Parts {
  readonly budget: Budget;
  /** It makes no call here, but it is what stops the run. */
  readonly dispatcher: Dispatcher;
  readonly notify: Notify;
}

/** The run's manifest without its addresses, paths and names of key variables, for which workers have their own. */
function announcementOf({ manifest }: StoredRun, terms: Omit<Announcement, "manifest">): Announcement {
  const { models, embeddings, knowledge, ...config } = manifest.config ?? {};
  return { manifest: { ...manifest, config, details: {}, forkOf: undefined }, ...terms };
}

/** Hands a run's reviews to workers, and keeps its log and its budget for them. */
export class Coordinator implements Crew {
  onWidened: (() => void) | undefined;
  /** Each invocation has its own, so a resumed run hears nothing of the attempt before it. */
  readonly #run = randomUUID();
  readonly #link: Link;
  readonly #parts: Parts;
  readonly #board: Board;
  readonly #registry: WorkerRegistry;
  #log!: RunLog;
  #begin: (() => void) | undefined;
  #stopTicking = (): void => {};

  private constructor(link: Link, parts: Parts) {
    const { dispatcher, notify } = parts;
    this.#link = link;
    this.#parts = parts;
    this.#board = new Board(link, this.#run);
    this.#registry = new WorkerRegistry(link, this.#run, {
      notify,
      stopped: () => dispatcher.stopped,
      answer: (shift, request) => this.#answer(shift, request),
      onJoined: () => this.onWidened?.(),
      onDismissed: (shift) => this.#release(shift),
      onError: (error) => dispatcher.stop(failureOf(error)),
    });
    dispatcher.stopping.addEventListener("abort", () => {
      for (const ticket of this.#board.tickets) if (!ticket.holder) ticket.resolve(undefined);
    });
  }

  static async connect(address: string, parts: Parts): Promise<Coordinator> {
    const link = await Link.open(address, parts.notify);
    const coordinator = new Coordinator(link, parts);
    try {
      await link.listen(channelOf(coordinator.#run), (message) => coordinator.#registry.receive(message));
    } catch (error) {
      await coordinator.close();
      throw link.unusable(error);
    }
    return coordinator;
  }

  /** The run is announced with its first open review. */
  hireFor(run: StoredRun, { cache }: Pick<Announcement, "cache">): Crew {
    const { redis, note, shown } = this.#link;
    const text = JSON.stringify(announcementOf(run, { cache, limitsCost: this.#parts.budget.limitsCost }));
    const began = Date.now();
    const renew = (): void => void announce(redis, this.#run, began, text).catch(note);
    this.#log = run.log;
    this.#begin = () => {
      this.#parts.notify({ kind: "info", message: `Waiting for workers: vulmoot worker --redis ${shown}` });
      renew();
      this.#stopTicking = this.#link.onTick(() => {
        renew();
        this.#registry.dismissSilent();
        this.#board.mend().catch(note);
      });
    };
    return this;
  }

  get width(): number {
    return this.#registry.shifts.reduce((sum, { concurrency }) => sum + concurrency, BACKLOG);
  }

  review(assignment: Assignment): Promise<Conclusion | undefined> {
    this.#begin?.();
    this.#begin = undefined;
    return this.#board.post(assignment);
  }

  /** Sends the workers away, and removes the run from Redis. */
  async close(): Promise<void> {
    const { redis } = this.#link;
    this.#stopTicking();
    this.#link.ignore(channelOf(this.#run));
    const withdrawn = withdraw(redis, this.#run);
    for (const shift of this.#registry.shifts) this.#registry.dismiss(shift);
    await briefly(Promise.all([withdrawn, sweep(redis, this.#run), liveRuns(redis)]));
    await this.#board.close();
    this.#link.close();
  }

  #release(shift: Shift): void {
    // Its calls in flight may have been paid for in full.
    for (const { settle, most } of shift.reservations.values()) settle(most);
    for (const ticket of this.#board.tickets) if (ticket.holder === shift) this.#requeue(ticket);
  }

  #requeue(ticket: Ticket, failed = false): void {
    if (this.#parts.dispatcher.stopped) ticket.resolve(undefined);
    else this.#board.offer(ticket, failed);
  }

  /** Whether a failure at this worker says something about the review: its server works, or no one else can be asked. */
  #isWitness(shift: Shift): boolean {
    return shift.answered || (this.#registry.shifts.length === 1 && this.#board.tickets.every(({ begun }) => begun));
  }

  #claim(shift: Shift, ticket: Ticket | undefined): Brief | undefined {
    if (!ticket || ticket.holder) return undefined;
    Object.assign(ticket, { holder: shift, begun: true });
    const { item, repeat, hint, codeMap } = ticket.assignment;
    const { steps, turns } = this.#log.history(item.subject.id, repeat);
    const history = { steps: steps.map(withPublicFailure), turns: turns.map(withPublicFailure) };
    const lastTry = ticket.strikes >= STRIKES && (shift.answered || this.#registry.shifts.length === 1);
    return { item, repeat, hint, hasCodeMap: !!codeMap, history, lastTry };
  }

  async #spend(shift: Shift, request: Exclude<WorkRequest, { ticket: number }>): Promise<void> {
    const { budget, dispatcher } = this.#parts;
    if (request.type === "settle") {
      shift.reservations.get(request.reservation)?.settle(request.cost);
      shift.reservations.delete(request.reservation);
      return;
    }
    if (dispatcher.stopped) throw new CallError(dispatcher.stopped.reason, dispatcher.stopped.message);
    try {
      if (request.type === "countCall") return budget.countCall();
      const settle = await budget.reserve(request.most);
      if (this.#registry.has(shift)) shift.reservations.set(request.reservation, { most: request.most, settle });
      else settle(0);
    } catch (error) {
      dispatcher.stop(failureOf(error));
      throw error;
    }
  }

  async #answer(shift: Shift, request: WorkRequest): Promise<unknown> {
    if (!("ticket" in request)) return this.#spend(shift, request);
    const ticket = this.#board.get(request.ticket);
    if (request.type === "claim") return this.#claim(shift, ticket);
    if (ticket?.holder !== shift) throw new CallError("interrupted", "The review is no longer this worker's.");
    try {
      return await this.#assist(shift, ticket, request);
    } catch (error) {
      if (!(error instanceof CallError)) ticket.reject(error);
      throw error;
    }
  }

  #assist(shift: Shift, ticket: Ticket, request: WorkRequest): unknown {
    const { item, repeat, codeMap, record } = ticket.assignment;
    switch (request.type) {
      case "step": {
        const { place, kind, origin, failure } = request.event;
        if (place.subject !== item.subject.id || place.repeat !== repeat)
          return this.#registry.dismiss(shift, "sent a step of another review, and is dismissed.");
        shift.answered ||= kind === "model" && origin === "live" && !failure;
        return this.#log.append(request.event);
      }
      case "turn":
        return record(request.turn);
      case "digest":
        return codeMap?.digest();
      case "lookUp":
        return codeMap?.lookUp(request.query);
      case "decide":
        return ticket.resolve({ decision: request.decision });
      case "handBack":
        if (request.failed && this.#isWitness(shift)) ticket.strikes++;
        return this.#requeue(ticket, request.failed);
      case "crash":
        throw new Error(`Worker ${shift.name}: ${request.message}`);
      default:
        return undefined;
    }
  }
}
