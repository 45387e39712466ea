import { randomUUID } from "node:crypto";
import { CallError, type Failure } from "../../../../core/errors.js";
import { channelOf } from "../announcements.js";
import { type Request, replySchema } from "../messages.js";
import { type RedisConnection, TIMEOUT_TICKS } from "../redis-connection.js";

const RESEND_TICKS = 2;

interface Pending {
  readonly request: Request;
  readonly resolve: (value: unknown) => void;
  readonly reject: (error: CallError) => void;
  ticks: number;
}

/**
 * Sends a worker's requests to a run's coordinator, under one lease. A request is sent until it is answered and takes effect once,
 * so what was paid for while Redis was away still reaches the log.
 */
export class CoordinatorClient {
  /** Resolves with the reason: the coordinator `revoked` the lease or went `silent`, or this worker `left`. */
  readonly closed: Promise<"revoked" | "silent" | "left">;
  /** Called when the run has stopped, before the request that brought the news is answered. */
  onStopped: ((cause: Failure) => void) | undefined;
  readonly #connection: RedisConnection;
  readonly #run: string;
  readonly #lease = randomUUID();
  readonly #pending = new Map<number, Pending>();
  readonly #stopTicking: () => void;
  readonly #listening: Promise<void>;
  #onClosed: ((why: Awaited<CoordinatorClient["closed"]>) => void) | undefined;
  #serial = 0;
  #silentTicks = 0;

  constructor(connection: RedisConnection, run: string) {
    this.#connection = connection;
    this.#run = run;
    this.closed = new Promise((resolve) => {
      this.#onClosed = resolve;
    });
    this.#listening = connection
      .subscribe(channelOf(run, this.#lease), (message) => this.#receive(message))
      .catch(connection.recordError);
    this.#stopTicking = connection.onTick(() => this.#tick());
  }

  get isOpen(): boolean {
    return this.#onClosed !== undefined;
  }

  /** Rejects with a `CallError` if the coordinator forbids it, or this client closes first. */
  request(request: Request): Promise<unknown> {
    if (!this.isOpen) return Promise.reject(closedError());
    const id = this.#serial++;
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { request, resolve, reject, ticks: 0 });
      void this.#listening.then(() => this.#publish(id, request));
    });
  }

  /** Like `request`, for a request whose answer doesn't matter. It never rejects. */
  async send(request: Request): Promise<void> {
    await this.request(request).catch(() => {});
  }

  close(why: Awaited<CoordinatorClient["closed"]> = "left"): void {
    if (!this.#onClosed) return;
    this.#onClosed(why);
    this.#onClosed = undefined;
    this.#stopTicking();
    this.#connection.unsubscribe(channelOf(this.#run, this.#lease));
    for (const { reject } of this.#pending.values()) reject(closedError());
    this.#pending.clear();
  }

  #publish(id: number, request: Request): void {
    const [floor] = this.#pending.keys();
    if (this.#pending.has(id))
      this.#connection.publish(channelOf(this.#run), { shift: this.#lease, id, floor, request });
  }

  #tick(): void {
    if (++this.#silentTicks > TIMEOUT_TICKS) this.close("silent");
    for (const [id, pending] of this.#pending)
      if (++pending.ticks % RESEND_TICKS === 0) this.#publish(id, pending.request);
    // Before the first answer, the coordinator doesn't know this lease, and would refuse it.
    if (!this.#pending.has(0)) void this.send({ type: "heartbeat" });
  }

  #receive(message: unknown): void {
    const reply = replySchema.safeParse(message).data;
    if (!reply) return;
    this.#silentTicks = 0;
    if (reply.revoked) this.close("revoked");
    if (reply.stopped) this.onStopped?.(reply.stopped);
    const { id = -1, value, failure } = reply;
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (failure) pending?.reject(new CallError(failure.reason, failure.message));
    else pending?.resolve(value);
  }
}

function closedError(): CallError {
  return new CallError("interrupted", "The connection to the coordinator is closed.");
}
