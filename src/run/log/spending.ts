import type { ChatReply, Price, Usage } from "../../../core/chat.js";
import type { EmbeddingEvent, StepEvent } from "./format.js";

/** What some calls cost. Tokens and cost are those of every attempt that was billed, with or without a reply. */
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

/** A run's spending, and its share for each agent and model. Embeddings have a row, and add only their cost to the total. */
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

/** Stands for the agent in the row of an embedding model. */
export const EMBEDDINGS = "embeddings";

function nothing(): Spending {
  return { calls: 0, failedRequests: 0, reused: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0, cost: 0 };
}

/** Adds one step's attempts. `reply` is absent if they all failed. */
function addAttempts(
  sum: Spending,
  reply: Pick<ChatReply, "usage"> | undefined,
  { sent = 1, cost, failedUsage }: Pick<StepEvent, "sent" | "cost" | "failedUsage">,
): void {
  sum.failedRequests += Math.max(0, sent - (reply ? 1 : 0));
  if (reply) sum.calls++;
  for (const usage of [reply?.usage, failedUsage]) {
    sum.inputTokens += usage?.input ?? 0;
    sum.cachedTokens += usage?.cachedInput ?? 0;
    sum.outputTokens += usage?.output ?? 0;
  }
  if (reply || failedUsage) addCost(sum, cost);
}

function addCost(sum: Spending, cost: number | undefined): void {
  sum.cost = sum.cost === null || cost === undefined ? null : sum.cost + cost;
}

/** Adds up model calls and embedding requests as they are logged. */
export class SpendingTally {
  readonly #total = nothing();
  readonly #rows = new Map<string, SpendingReport["byAgent"][number]>();

  add(event: StepEvent | EmbeddingEvent): void {
    if (event.type === "embedding") {
      const { model, answered, usage, cost } = event;
      const row = this.#row(EMBEDDINGS, model);
      addAttempts(row, answered ? { usage } : undefined, { cost, failedUsage: answered ? undefined : usage });
      if (answered || usage) addCost(this.#total, cost);
    } else if (event.kind === "model") {
      const reply = event.value as ChatReply | undefined;
      for (const sum of [this.#row(event.place.agent, String(event.source.model)), this.#total]) {
        if (event.origin === "live" || event.origin === "batch") addAttempts(sum, reply, event);
        else if (reply) sum.reused++;
      }
    }
  }

  #row(agent: string, model: string): Spending {
    const key = `${agent} ${model}`;
    const row = this.#rows.get(key) ?? { agent, model, ...nothing() };
    this.#rows.set(key, row);
    return row;
  }

  report(): SpendingReport {
    const byAgent = [...this.#rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => ({ ...row }));
    return { ...this.#total, byAgent };
  }
}
