import { CallError, failureOf } from "../../../core/errors.js";
import type { Embedder, EmbeddingMeter } from "../../../knowledge-bases/knowledge-base.js";
import type { EmbeddingEvent } from "../log/format.js";
import { costOf } from "../log/spending.js";
import { type Account, MOST_TOKENS_PER_ESTIMATED } from "./budget.js";
import type { Stopper } from "./stopper.js";

/**
 * Pays for requests to an embedding service from the budget, and logs each. They are no steps of a review: an index is
 * built before the first review, and serves them all.
 */
export class EmbeddingBill {
  #account: Account;
  #stopper: Stopper;
  readonly #unlogged: EmbeddingEvent[] = [];
  #append: ((event: EmbeddingEvent) => void) | undefined;

  constructor(account: Account, stopper: Stopper) {
    this.#account = account;
    this.#stopper = stopper;
  }

  /** Changes who pays. A worker keeps its embedder from one lease to the next, and each lease has its own account. */
  chargeTo(account: Account, stopper: Stopper): void {
    this.#account = account;
    this.#stopper = stopper;
  }

  /** Requests made while there is no log, as when an index is built before a run starts, go to the next one. */
  logTo(append: ((event: EmbeddingEvent) => void) | undefined): void {
    this.#append = append;
    if (append) for (const event of this.#unlogged.splice(0)) append(event);
  }

  metered(embedder: Embedder, model: string): Embedder {
    const { maxCharacters, price } = embedder;
    const meter: EmbeddingMeter = {
      beforeSend: async (tokens) => {
        const most = costOf({ input: MOST_TOKENS_PER_ESTIMATED * tokens, cachedInput: 0, output: 0 }, price) ?? 0;
        const settle = await this.#reserve(most);
        return (answered, usage) => {
          const cost = costOf(usage, price);
          settle(cost ?? (answered ? most : 0));
          this.#unlogged.push({ type: "embedding", model, answered, usage, cost });
          this.logTo(this.#append);
        };
      },
    };
    const identity: Embedder["identity"] = () => embedder.identity();
    return { identity, maxCharacters, price, embed: (texts, purpose) => embedder.embed(texts, purpose, meter) };
  }

  async #reserve(most: number): Promise<(cost: number) => void> {
    const { stopped } = this.#stopper;
    if (stopped) throw new CallError(stopped.reason, stopped.message);
    try {
      return await this.#account.reserve(most);
    } catch (error) {
      this.#stopper.stop(failureOf(error));
      throw error;
    }
  }
}
