import { CallError } from "../../../core/errors.js";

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
    const reserved = (): number => [...this.#reservations.values()].reduce((sum, cost) => sum + cost, 0);
    while (this.#cost + reserved() + most > this.#maxCost) {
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
      this.#reservations.delete(ended);
      end();
    };
  }
}

function spent(cause: string): CallError {
  return new CallError("budget", `${cause}. Go on with --resume.`, { fatal: true });
}
