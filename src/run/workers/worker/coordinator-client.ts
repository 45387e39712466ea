import { randomUUID } from "node:crypto";
import { CallError, type Failure } from "../../../../core/errors.js";
import { channelOf } from "../announcements.js";
import { type Request, replySchema } from "../messages.js";
import { type Link, PATIENCE_TICKS } from "../redis-connection.js";

const RESEND_TICKS = 2;

interface Pending {
  readonly request: Request;
  readonly resolve: (value: unknown) => void;
  readonly reject: (error: CallError) => void;
  ticks: number;
}

/**
 * A worker's line to a run's coordinator, for one shift. A request is sent until it is answered and takes effect once,
 * so what was paid for while Redis was away still reaches the log.
 */
export class Line {
  /** Gives why: the coordinator ended the shift or went `silent`, or this end `left`. */
  readonly closed: Promise<"dismissed" | "silent" | "left">;
  /** Called when the run has stopped, before the request that brought the news is answered. */
  onStopped: ((cause: Failure) => void) | undefined;
  readonly #link: Link;
  readonly #run: string;
  readonly #shift = randomUUID();
  readonly #pending = new Map<number, Pending>();
  readonly #stopTicking: () => void;
  readonly #listening: Promise<void>;
  #onClosed: ((why: Awaited<Line["closed"]>) => void) | undefined;
  #serial = 0;
  #silentTicks = 0;

  constructor(link: Link, run: string) {
    this.#link = link;
    this.#run = run;
    this.closed = new Promise((resolve) => {
      this.#onClosed = resolve;
    });
    this.#listening = link.listen(channelOf(run, this.#shift), (message) => this.#receive(message)).catch(link.note);
    this.#stopTicking = link.onTick(() => this.#tick());
  }

  get isOpen(): boolean {
    return this.#onClosed !== undefined;
  }

  /** Rejects with a `CallError` if the coordinator forbids it, or the line closes first. */
  ask(request: Request): Promise<unknown> {
    if (!this.isOpen) return Promise.reject(hungUp());
    const id = this.#serial++;
    return new Promise((resolve, reject) => {
      this.#pending.set(id, { request, resolve, reject, ticks: 0 });
      void this.#listening.then(() => this.#send(id, request));
    });
  }

  /** `ask`, for a request whose answer doesn't matter. It never rejects. */
  async tell(request: Request): Promise<void> {
    await this.ask(request).catch(() => {});
  }

  close(why: Awaited<Line["closed"]> = "left"): void {
    if (!this.#onClosed) return;
    this.#onClosed(why);
    this.#onClosed = undefined;
    this.#stopTicking();
    this.#link.ignore(channelOf(this.#run, this.#shift));
    for (const { reject } of this.#pending.values()) reject(hungUp());
    this.#pending.clear();
  }

  #send(id: number, request: Request): void {
    const [floor] = this.#pending.keys();
    if (this.#pending.has(id)) this.#link.publish(channelOf(this.#run), { shift: this.#shift, id, floor, request });
  }

  #tick(): void {
    if (++this.#silentTicks > PATIENCE_TICKS) this.close("silent");
    for (const [id, pending] of this.#pending)
      if (++pending.ticks % RESEND_TICKS === 0) this.#send(id, pending.request);
    // Before the first answer, the coordinator doesn't know this shift, and would dismiss it.
    if (!this.#pending.has(0)) void this.tell({ type: "beat" });
  }

  #receive(message: unknown): void {
    const reply = replySchema.safeParse(message).data;
    if (!reply) return;
    this.#silentTicks = 0;
    if (reply.dismissed) this.close("dismissed");
    if (reply.stopped) this.onStopped?.(reply.stopped);
    const { id = -1, value, failure } = reply;
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (failure) pending?.reject(new CallError(failure.reason, failure.message));
    else pending?.resolve(value);
  }
}

function hungUp(): CallError {
  return new CallError("interrupted", "The line to the coordinator is closed.");
}
