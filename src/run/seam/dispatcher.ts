import pLimit, { type LimitFunction } from "p-limit";
import { type ChatModel, type ChatReply, estimateTokens } from "../../../core/chat.js";
import { CallError, type Failure, failureOf, InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import type { Place } from "../../../core/place.js";
import type { ModelStep, Outcome } from "../../../core/seam.js";
import { longestReply } from "../estimate.js";
import { replySchema, type StepEvent } from "../log/format.js";
import { costOf } from "../log/spending.js";
import type { Account } from "./budget.js";
import type { Answers } from "./cache.js";
import { yieldToIo } from "./yield-to-io.js";

/** So many calls in a row to one model that fail after all their retries mean that the service is down, and the run stops. */
const OUTAGE_CALLS = 30;

/** How a step was answered. */
export type Answer = Outcome & Pick<StepEvent, "origin" | "sent" | "ms" | "cost">;

export interface DispatchOptions {
  readonly concurrency: number;
  readonly budget: Account;
  readonly cache?: Answers | undefined;
  /** If set, nothing is sent: a call that isn't cached ends with this. */
  readonly withheld?: Failure | undefined;
}

/** Answers a run's model calls: from the cache, from an identical call in flight, or by a call within the limits. */
export class Dispatcher {
  readonly #options: DispatchOptions;
  readonly #slots: LimitFunction;
  readonly #modelSlots = new Map<ChatModel, LimitFunction>();
  readonly #inFlight = new Map<string, Promise<Outcome>>();
  readonly #controllers = new Set<AbortController>();
  readonly #failuresInARow = new Map<ChatModel, number>();
  readonly #stopping = new AbortController();
  #stopped: Failure | undefined;

  constructor(options: DispatchOptions) {
    this.#options = options;
    this.#slots = pLimit(options.concurrency);
  }

  /** Why nothing more is sent. */
  get stopped(): Failure | undefined {
    return this.#stopped;
  }

  /** Fires on `stop`, for calls that are made elsewhere. */
  get stopping(): AbortSignal {
    return this.#stopping.signal;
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
    for (const controller of this.#controllers) controller.abort();
  }

  /** `log` gets the answer before the call's slot goes to another. `key` is the digest of the request and the model. */
  async call(place: Place, step: ModelStep, key: string, log: (answer: Answer) => Outcome): Promise<Outcome> {
    const { cache, withheld } = this.#options;
    // A model passed from code has no scope, even with an endpoint: two such may differ in ways that we can't see.
    const address = step.model.cacheScope;
    if (address === undefined)
      return withheld ? log({ failure: withheld, origin: "none" }) : this.#queue(place, step, log);
    const shared = digest([address, key, place.agent, place.repeat]);
    const cached = replySchema.safeParse(cache?.get(shared)).data;
    if (cached && step.readable(cached)) return log({ value: cached, origin: "cache" });
    if (withheld) return log({ failure: withheld, origin: "none" });
    const twin = this.#inFlight.get(shared);
    if (twin) return log({ ...(await twin), origin: "cache" });
    let reply: ChatReply | undefined;
    const outcome = this.#queue(place, step, (answer) => {
      reply = answer.value as ChatReply | undefined;
      return log(answer);
    });
    this.#inFlight.set(shared, outcome);
    try {
      return await outcome;
    } finally {
      await yieldToIo();
      // Even if the log couldn't take the reply: it is paid for, and the cache may lie on another disk.
      if (reply && step.readable(reply)) await cache?.put(shared, reply);
      this.#inFlight.delete(shared);
    }
  }

  /** The model's own limit comes first, so that calls waiting for a slow model don't hold the others' slots. */
  #queue(place: Place, step: ModelStep, log: (answer: Answer) => Outcome): Promise<Outcome> {
    const { model } = step;
    const send = (): Promise<Outcome> => this.#slots(async () => log(await this.#send(place, step)));
    if (model.concurrency === undefined) return send();
    const slots = this.#modelSlots.get(model) ?? pLimit(model.concurrency);
    this.#modelSlots.set(model, slots);
    return slots(send);
  }

  async #send(place: Place, { model, request }: ModelStep): Promise<Answer> {
    const { budget } = this.#options;
    if (budget.limitsCost && !model.price) throw new InputError(`--max-cost needs a price for ${model.label}.`);
    const controller = new AbortController();
    const started = performance.now();
    let sent = 0;
    let settle = (_cost: number): void => {};
    const checkRunning = (): void => {
      if (this.#stopped) throw new CallError(this.#stopped.reason, this.#stopped.message);
    };
    const beforeSend = async (): Promise<void> => {
      checkRunning();
      await budget.countCall();
      sent++;
    };
    this.#controllers.add(controller);
    try {
      checkRunning();
      const worst = {
        input: budget.limitsCost ? estimateTokens(request.messages, request.tools) : 0,
        cachedInput: 0,
        output: longestReply(model),
      };
      const most = costOf(worst, model.price) ?? 0;
      settle = await budget.reserve(most);
      const value = await model.complete(request, {
        place,
        signal: controller.signal,
        stopping: this.#stopping.signal,
        beforeSend,
      });
      const cost = costOf(value.usage, model.price);
      settle(cost ?? most);
      this.#failuresInARow.delete(model);
      return { value, origin: "live", sent, cost, ms: Math.round(performance.now() - started) };
    } catch (error) {
      settle(0);
      if (!(error instanceof CallError)) throw error;
      const failure = error.reason === "interrupted" && this.#stopped ? this.#stopped : failureOf(error);
      this.#note(model, error);
      return sent > 0
        ? { failure, origin: "live", sent, ms: Math.round(performance.now() - started) }
        : { failure, origin: "none" };
    } finally {
      this.#controllers.delete(controller);
    }
  }

  #note(model: ChatModel, error: CallError): void {
    if (error.fatal) this.stop(failureOf(error));
    if (!error.transient) return;
    const failures = (this.#failuresInARow.get(model) ?? 0) + 1;
    this.#failuresInARow.set(model, failures);
    if (failures >= OUTAGE_CALLS) {
      this.stop({ reason: "failed", message: `${OUTAGE_CALLS} calls in a row failed. The last: ${error.message}` });
    }
  }
}
