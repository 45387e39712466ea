import { ASSUMED_REPLY_TOKENS, type ChatModel, type ChatRequest, estimateTokens } from "../../../core/chat.js";
import { CallError } from "../../../core/errors.js";
import { costOf } from "../log/spending.js";

/** An estimate takes three bytes for a token, but a token can be a single byte, as in a table of numbers. */
export const MOST_TOKENS_PER_ESTIMATED = 3;

/** The output limit that a request carries under a cap, and the most that it can then cost. */
export function reservationFor(
  model: Pick<ChatModel, "price" | "maxTokens" | "contextTokens">,
  { messages, tools, format }: ChatRequest,
  wanted = ASSUMED_REPLY_TOKENS,
): { maxTokens: number; cost: number } {
  const prompt = estimateTokens(messages, tools);
  // Some servers reject a request whose prompt and limit together exceed the window.
  const maxTokens = model.maxTokens ?? Math.max(1, Math.min(wanted, (model.contextTokens ?? Infinity) - prompt));
  const input = MOST_TOKENS_PER_ESTIMATED * prompt + (format ? Buffer.byteLength(JSON.stringify(format)) : 0);
  return { maxTokens, cost: costOf({ input, cachedInput: 0, output: maxTokens }, model.price) ?? 0 };
}

export interface Limits {
  /** Most requests to chat models, retries included. */
  readonly maxCalls?: number | undefined;
  /** Most US dollars. Every model needs a `price`. */
  readonly maxCost?: number | undefined;
}

/** The most that some work may take. */
export interface Allowance {
  readonly calls: number;
  readonly cost: number;
}

/** What a call asks of a budget, which may be kept on another machine. */
export interface Account extends Pick<Budget, "limitsCost" | "reserve"> {
  countCall(): void | Promise<void>;
}

/** What one invocation may still spend. A call in flight counts at the most that it could cost. */
export class Budget {
  readonly #maxCalls: number;
  readonly #maxCost: number;
  #calls = 0;
  #cost = 0;
  /** The highest cost of a call that exceeded its reservation. A service that did so once may do so again. */
  #overrun = 0;
  readonly #reservations = new Map<Promise<void>, number>();

  constructor({ maxCalls = Infinity, maxCost = Infinity }: Limits) {
    this.#maxCalls = maxCalls;
    this.#maxCost = maxCost;
  }

  get limitsCost(): boolean {
    return this.#maxCost < Infinity;
  }

  get isLimited(): boolean {
    return this.limitsCost || this.#maxCalls < Infinity;
  }

  hasRoomFor({ calls, cost }: Allowance): boolean {
    return this.#calls + calls <= this.#maxCalls && this.#cost + cost <= this.#maxCost;
  }

  /** Counts a request that is about to be sent, or forbids it. */
  countCall(): void {
    if (this.#calls >= this.#maxCalls) throw spent(`--max-calls ${this.#maxCalls} is spent`);
    this.#calls++;
  }

  /** Sets `most` aside, waiting for calls in flight if they may leave room. The result takes the real cost. */
  async reserve(most: number): Promise<(cost: number) => void> {
    if (!this.limitsCost) return () => {};
    const reserved = (): number =>
      [...this.#reservations.values()].reduce((sum, cost) => sum + Math.max(cost, this.#overrun), 0);
    while (this.#cost + reserved() + Math.max(most, this.#overrun) > this.#maxCost) {
      if (this.#reservations.size === 0) throw spent(`another call could exceed --max-cost ${this.#maxCost}`);
      await Promise.race(this.#reservations.keys());
    }
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    this.#reservations.set(ended, most);
    return (cost) => {
      this.#cost += cost;
      if (cost > most) this.#overrun = Math.max(this.#overrun, cost);
      this.#reservations.delete(ended);
      end();
    };
  }
}

function spent(cause: string): CallError {
  return new CallError("budget", `${cause}. Go on with --resume.`, { fatal: true });
}
