import type { ChatReply, Price, Usage } from "../../../core/chat.js";
import type { StepEvent } from "./format.js";

/** What some calls cost. Tokens are those of the paid calls. */
export interface Spending {
  /** Replies that were paid for. */
  calls: number;
  /** Requests that brought no reply: retries and failures. */
  failedRequests: number;
  /** Replies that came from the cache or from another run. */
  reused: number;
  inputTokens: number;
  /** The part of `inputTokens` that the service had cached. */
  cachedTokens: number;
  outputTokens: number;
  /** US dollars, or `null` if a price or a call's usage is unknown. */
  cost: number | null;
}

/** A run's spending, and its share for each agent and model. */
export interface SpendingReport extends Spending {
  readonly byAgent: (Spending & { readonly agent: string; readonly model: string })[];
}

export function costOf(usage: Usage | undefined, price: Price | undefined): number | undefined {
  if (!usage || !price) return undefined;
  const { input, cachedInput, output } = usage;
  return (
    ((input - cachedInput) * price.input + cachedInput * (price.cachedInput ?? price.input) + output * price.output) /
    1e6
  );
}

function nothing(): Spending {
  return { calls: 0, failedRequests: 0, reused: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0, cost: 0 };
}

function add(sum: Spending, { origin, value, sent = 1, cost }: StepEvent): void {
  const reply = value as ChatReply | undefined;
  const paid = origin === "live" || origin === "batch";
  if (paid) sum.failedRequests += Math.max(0, sent - (reply ? 1 : 0));
  if (!reply) return;
  if (!paid) {
    sum.reused++;
    return;
  }
  sum.calls++;
  sum.inputTokens += reply.usage?.input ?? 0;
  sum.cachedTokens += reply.usage?.cachedInput ?? 0;
  sum.outputTokens += reply.usage?.output ?? 0;
  sum.cost = sum.cost === null || cost === undefined ? null : sum.cost + cost;
}

/** Adds up model calls as they are logged. */
export class Ledger {
  readonly #total = nothing();
  readonly #rows = new Map<string, SpendingReport["byAgent"][number]>();

  add(event: StepEvent): void {
    if (event.kind !== "model") return;
    const [agent, model] = [event.place.agent, String(event.source.model)];
    const key = `${agent} ${model}`;
    const row = this.#rows.get(key) ?? { agent, model, ...nothing() };
    this.#rows.set(key, row);
    add(row, event);
    add(this.#total, event);
  }

  report(): SpendingReport {
    const byAgent = [...this.#rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => ({ ...row }));
    return { ...this.#total, byAgent };
  }
}
