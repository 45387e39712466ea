import type { Failure } from "../../../core/errors.js";
import { messageOf } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { publicFailure, withPublicFailure } from "../../../core/public-failure.js";
import { attempt } from "../../../core/seam.js";
import { channelOf } from "./announcements.js";
import { envelopeSchema, type Reply, type Request, requestSchema } from "./messages.js";
import { type RedisConnection, TIMEOUT_TICKS } from "./redis-connection.js";

/**
 * A worker's right to work on a run, which its heartbeats keep alive. A worker that comes back gets a new lease, so late
 * messages under the old one are ignored. BullMQ's job locks can't serve for this: they vanish when Redis restarts, and
 * only a living worker checks them, so a stopped run would wait for a dead one for ever.
 */
export interface Lease {
  readonly id: string;
  readonly name: string;
  readonly concurrency: number;
  /** Its server has answered a call. */
  answered: boolean;
  /** What it has set aside of the budget. */
  readonly reservations: Map<number, { readonly most: number; readonly settle: (cost: number) => void }>;
  /** By request id, so that a request that arrives twice takes effect once. */
  readonly replies: Map<number, Promise<Reply>>;
  floor: number;
  silentTicks: number;
}

export type WorkRequest = Exclude<Request, { type: "refuse" | "join" | "heartbeat" | "leave" }>;

export interface RegistryHooks {
  readonly notify: Notify;
  stopped(): Failure | undefined;
  /** Called once for a request, however often it arrives. A `CallError` goes back as its failure. */
  answer(lease: Lease, request: WorkRequest): unknown;
  onJoined(): void;
  onRevoked(lease: Lease): void;
  onError(error: unknown): void;
}

/** The workers of a run, by lease. It receives their requests and sends the replies. */
export class WorkerRegistry {
  readonly #connection: RedisConnection;
  readonly #run: string;
  readonly #hooks: RegistryHooks;
  readonly #leases = new Map<string, Lease>();
  readonly #ended = new Set<string>();

  constructor(connection: RedisConnection, run: string, hooks: RegistryHooks) {
    this.#connection = connection;
    this.#run = run;
    this.#hooks = hooks;
  }

  get leases(): Lease[] {
    return [...this.#leases.values()];
  }

  has(lease: Lease): boolean {
    return this.#leases.has(lease.id);
  }

  /** Revokes the leases whose heartbeats have stopped. Call it once a tick. */
  revokeSilent(): void {
    for (const lease of this.leases)
      if (++lease.silentTicks > TIMEOUT_TICKS) this.revoke(lease, "has gone silent. Its work is queued again.");
  }

  revoke(lease: Lease, warning?: string): void {
    if (!this.#leases.delete(lease.id)) return;
    this.#ended.add(lease.id);
    if (warning) this.#hooks.notify({ kind: "warning", message: `Worker ${lease.name} ${warning}` });
    this.#publish(lease.id, { revoked: true });
    this.#hooks.onRevoked(lease);
  }

  receive(message: unknown): void {
    const envelope = envelopeSchema.safeParse(message).data;
    if (!envelope) return;
    const request = requestSchema.safeParse(envelope.request).data;
    const lease = this.#leases.get(envelope.shift) ?? this.#admit(envelope.shift, request);
    if (!lease) this.#publish(envelope.shift, { revoked: true });
    else if (!request) this.revoke(lease, "sent a request that can't be read, and is removed from the run.");
    else this.#reply(lease, request, envelope);
  }

  #reply(lease: Lease, request: Request, { id, floor }: { readonly id: number; readonly floor: number }): void {
    lease.silentTicks = 0;
    for (const known of lease.replies.keys()) if (known < floor) lease.replies.delete(known);
    lease.floor = Math.max(lease.floor, floor);
    if (id < lease.floor) return;
    const reply = lease.replies.get(id) ?? attempt(async () => this.#answer(lease, request));
    lease.replies.set(id, reply);
    reply.then(
      (outcome) => this.#publish(lease.id, { id, ...outcome, stopped: this.#hooks.stopped() }),
      (error: unknown) => {
        this.#hooks.onError(error);
        this.#publish(lease.id, { id, failure: { reason: "failed", message: messageOf(error) } });
      },
    );
  }

  #admit(id: string, request: Request | undefined): Lease | undefined {
    if (this.#ended.has(id)) return undefined;
    if (request?.type === "refuse") {
      this.#ended.add(id);
      this.#hooks.notify({ kind: "warning", message: `Worker ${request.name} refuses the run: ${request.reason}` });
    }
    if (request?.type !== "join") return undefined;
    const { name, concurrency } = request;
    const fresh = { answered: false, reservations: new Map(), replies: new Map(), floor: 0, silentTicks: 0 };
    this.#leases.set(id, { id, name, concurrency, ...fresh });
    this.#hooks.notify({ kind: "info", message: `Worker ${name} has joined.` });
    this.#hooks.onJoined();
    return this.#leases.get(id);
  }

  #answer(lease: Lease, request: Request): unknown {
    if (request.type === "join" || request.type === "refuse" || request.type === "heartbeat") return undefined;
    if (request.type !== "leave") return this.#hooks.answer(lease, request);
    if (request.fault === undefined) this.#hooks.notify({ kind: "info", message: `Worker ${lease.name} has left.` });
    return this.revoke(lease, request.fault && `has handed its work back, and will try again: ${request.fault}`);
  }

  #publish(lease: string, reply: Reply): void {
    const stopped = reply.stopped && publicFailure(reply.stopped);
    this.#connection.publish(channelOf(this.#run, lease), { ...withPublicFailure(reply), stopped });
  }
}
