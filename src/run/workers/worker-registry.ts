import type { Failure } from "../../../core/errors.js";
import { messageOf } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { publicFailure, withPublicFailure } from "../../../core/public-failure.js";
import { attempt } from "../../../core/seam.js";
import { channelOf } from "./announcements.js";
import { envelopeSchema, type Reply, type Request, requestSchema } from "./messages.js";
import { type Link, PATIENCE_TICKS } from "./redis-connection.js";

/** One worker's stay with a run. A worker that comes back begins a new shift, so its old one stays fenced off. */
export interface Shift {
  readonly id: string;
  readonly name: string;
  readonly concurrency: number;
  /** Its server has answered a call. */
  answered: boolean;
  /** What it has set aside of the budget. */
  readonly reservations: Map<number, { readonly most: number; readonly settle: (cost: number) => void }>;
  readonly replies: Map<number, Promise<Reply>>;
  floor: number;
  silentTicks: number;
}

export type WorkRequest = Exclude<Request, { type: "refuse" | "join" | "beat" | "leave" }>;

export interface RosterHooks {
  readonly notify: Notify;
  stopped(): Failure | undefined;
  /** Called once for a request, however often it arrives. A `CallError` goes back as its failure. */
  answer(shift: Shift, request: WorkRequest): unknown;
  onJoined(): void;
  onDismissed(shift: Shift): void;
  onError(error: unknown): void;
}

/** The workers of a run, and the coordinator's end of their lines. */
export class WorkerRegistry {
  readonly #link: Link;
  readonly #run: string;
  readonly #hooks: RosterHooks;
  readonly #shifts = new Map<string, Shift>();
  readonly #ended = new Set<string>();

  constructor(link: Link, run: string, hooks: RosterHooks) {
    this.#link = link;
    this.#run = run;
    this.#hooks = hooks;
  }

  get shifts(): Shift[] {
    return [...this.#shifts.values()];
  }

  has(shift: Shift): boolean {
    return this.#shifts.has(shift.id);
  }

  /** Call it once a tick. */
  dismissSilent(): void {
    for (const shift of this.shifts)
      if (++shift.silentTicks > PATIENCE_TICKS) this.dismiss(shift, "has gone silent. Its work is queued again.");
  }

  dismiss(shift: Shift, warning?: string): void {
    if (!this.#shifts.delete(shift.id)) return;
    this.#ended.add(shift.id);
    if (warning) this.#hooks.notify({ kind: "warning", message: `Worker ${shift.name} ${warning}` });
    this.#send(shift.id, { dismissed: true });
    this.#hooks.onDismissed(shift);
  }

  receive(message: unknown): void {
    const envelope = envelopeSchema.safeParse(message).data;
    if (!envelope) return;
    const request = requestSchema.safeParse(envelope.request).data;
    const shift = this.#shifts.get(envelope.shift) ?? this.#admit(envelope.shift, request);
    if (!shift) this.#send(envelope.shift, { dismissed: true });
    else if (!request) this.dismiss(shift, "sent a request that can't be read, and is dismissed.");
    else this.#reply(shift, request, envelope);
  }

  #reply(shift: Shift, request: Request, { id, floor }: { readonly id: number; readonly floor: number }): void {
    shift.silentTicks = 0;
    for (const known of shift.replies.keys()) if (known < floor) shift.replies.delete(known);
    shift.floor = Math.max(shift.floor, floor);
    if (id < shift.floor) return;
    const reply = shift.replies.get(id) ?? attempt(async () => this.#answer(shift, request));
    shift.replies.set(id, reply);
    reply.then(
      (outcome) => this.#send(shift.id, { id, ...outcome, stopped: this.#hooks.stopped() }),
      (error: unknown) => {
        this.#hooks.onError(error);
        this.#send(shift.id, { id, failure: { reason: "failed", message: messageOf(error) } });
      },
    );
  }

  #admit(id: string, request: Request | undefined): Shift | undefined {
    if (this.#ended.has(id)) return undefined;
    if (request?.type === "refuse") {
      this.#ended.add(id);
      this.#hooks.notify({ kind: "warning", message: `Worker ${request.name} refuses the run: ${request.reason}` });
    }
    if (request?.type !== "join") return undefined;
    const { name, concurrency } = request;
    const fresh = { answered: false, reservations: new Map(), replies: new Map(), floor: 0, silentTicks: 0 };
    this.#shifts.set(id, { id, name, concurrency, ...fresh });
    this.#hooks.notify({ kind: "info", message: `Worker ${name} has joined.` });
    this.#hooks.onJoined();
    return this.#shifts.get(id);
  }

  #answer(shift: Shift, request: Request): unknown {
    if (request.type === "join" || request.type === "refuse" || request.type === "beat") return undefined;
    if (request.type !== "leave") return this.#hooks.answer(shift, request);
    if (request.fault === undefined) this.#hooks.notify({ kind: "info", message: `Worker ${shift.name} has left.` });
    return this.dismiss(shift, request.fault && `has handed its work back, and will try again: ${request.fault}`);
  }

  #send(shift: string, reply: Reply): void {
    const stopped = reply.stopped && publicFailure(reply.stopped);
    this.#link.publish(channelOf(this.#run, shift), { ...withPublicFailure(reply), stopped });
  }
}
