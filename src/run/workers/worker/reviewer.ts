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
import type { RunLog } from "../../log/log.js";
import type { Job } from "../../review.js";
import type { Account } from "../../seam/budget.js";
import { Dispatcher } from "../../seam/dispatcher.js";
import { type Brief, briefSchema, codeAnswerSchema, type Request } from "../messages.js";
import type { Engagement } from "./check-worker.js";
import type { Line } from "./coordinator-client.js";

const SENDER = "The coordinator's answer";

/** The agents see a failure as it is logged, so their turns and decision hold no more of it, and replay from the log. */
function withPublicFailures(job: Job): Job {
  return {
    perform(item, scope) {
      const seam: Seam = async (place, step) => withPublicFailure(await scope.seam(place, step));
      return job.perform(item, { ...scope, seam });
    },
  };
}

/** Runs reviews as one process would, but with the log, the budget and the code map at the other end of a line. */
export class Reviewer {
  readonly dispatcher: Dispatcher;
  /** Reviews that it saw through. */
  decided = 0;
  /** Whether the run itself has stopped. Any other stop of the dispatcher is this worker's own, and is not the run's. */
  runStopped = false;
  readonly #line: Line;
  readonly #engagement: Engagement;
  readonly #notify: Notify;
  readonly #unlogged = new Set<Promise<void>>();

  constructor(line: Line, engagement: Engagement, concurrency: number, notify: Notify) {
    this.#notify = notify;
    this.#line = line;
    this.#engagement = engagement;
    this.dispatcher = new Dispatcher({ concurrency, budget: this.#account(), cache: engagement.answers });
    line.onStopped = (cause) => {
      this.runStopped ||= !this.dispatcher.stopped;
      this.dispatcher.stop(cause);
    };
  }

  /** Claims a ticket and, if it gets it, decides it or hands it back. It never rejects. */
  async take(ticket: number): Promise<void> {
    let ending: Request;
    try {
      const claimed = await this.#line.ask({ type: "claim", ticket });
      if (claimed === undefined) return;
      ending = await this.#review(ticket, validate(briefSchema, claimed, SENDER));
    } catch (error) {
      this.#notify({ kind: "warning", message: `A review ended in an error: ${messageOf(error)}` });
      ending = { type: "crash", ticket, message: "a review ended in an error. The worker's terminal says why." };
    }
    await Promise.all(this.#unlogged);
    if (ending.type === "decide" && this.#line.isOpen) this.decided++;
    await this.#line.tell(ending);
  }

  async #review(ticket: number, { item, repeat, hint, hasCodeMap, history, lastTry }: Brief): Promise<Request> {
    const { dispatcher } = this;
    const { prepared, kind } = this.#engagement;
    let marred = false;
    let failed = false;
    const append = (event: StepEvent): void => {
      if (event.failure && event.origin === "live")
        this.#notify({ kind: "warning", message: `${item.subject.id}: ${event.failure.message}` });
      this.#log({ type: "step", ticket, event: withPublicFailure(event) });
      marred ||= event.failure !== undefined;
      const fault = this.#serverFault(event);
      if (!fault || lastTry) return;
      failed ||= !dispatcher.stopped;
      dispatcher.stop(fault);
    };
    const record = (turn: Turn): void => this.#log({ type: "turn", ticket, turn });
    const { decision } = await perform(
      withPublicFailures(prepared),
      { item, repeat, hint, codeMap: hasCodeMap ? this.#codeMap(ticket) : undefined, record },
      // A seam only appends to its log.
      { log: { append } as RunLog, dispatcher, own: history, borrowed: [], sameKnowledge: false, stands: () => false },
      kind.exclusions,
    );
    const cutShort = marred && dispatcher.stopped && !this.runStopped;
    return cutShort ? { type: "handBack", ticket, failed } : { type: "decide", ticket, decision };
  }

  /** A failure that another worker's server might not have had. A server that rejects one request is alive. */
  #serverFault({ kind, failure, origin }: StepEvent): Failure | undefined {
    if (failure?.reason !== "failed" || origin !== "live") return undefined;
    return kind === "retrieval" || (kind === "model" && this.dispatcher.failing) ? failure : undefined;
  }

  #log(request: Request): void {
    const logged: Promise<void> = this.#line.tell(request).then(() => void this.#unlogged.delete(logged));
    this.#unlogged.add(logged);
  }

  #codeMap(ticket: number): CodeMap {
    const line = this.#line;
    return {
      digest: async () => validate(z.string(), await line.ask({ type: "digest", ticket }), SENDER),
      lookUp: async (query) => validate(codeAnswerSchema, await line.ask({ type: "lookUp", ticket, query }), SENDER),
    };
  }

  /** Every request needs the coordinator's leave, even in a run with no limit: a worker that is cut off spends nothing. */
  #account(): Account {
    const { limitsCost } = this.#engagement;
    let serial = 0;
    return {
      limitsCost,
      countCall: async () => {
        // As in one process, a result is in the log before its slot goes to the next call.
        await Promise.all(this.#unlogged);
        await this.#line.ask({ type: "countCall" });
      },
      reserve: async (most) => {
        if (!limitsCost) return () => {};
        const reservation = serial++;
        await this.#line.ask({ type: "reserve", reservation, most });
        return (cost) => this.#log({ type: "settle", reservation, cost });
      },
    };
  }
}
