import { ASSUMED_REPLY_TOKENS, type ChatModel, estimateTokens } from "../../core/chat.js";
import { costOf } from "./log/spending.js";

/** The shortest reply that holds an opinion. */
const LEAST_REPLY_TOKENS = 20;

export interface Amounts {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** US dollars, or `null` if a model has no price. */
  cost: number | null;
}

/** What a run would take with an empty cache. Retries, and the one call that an unreadable reply adds, are not in it. */
export interface Estimate {
  readonly least: Amounts;
  readonly most: Amounts;
}

export type Bound = keyof Estimate;
export const BOUNDS = ["least", "most"] as const;

export function longestReply(model: ChatModel): number {
  return model.maxTokens ?? ASSUMED_REPLY_TOKENS;
}

/** Adds a call to one bound. A prompt may hold earlier replies, so `promptFor` gives its tokens from those of a reply. */
export function addCall(
  estimate: Estimate,
  bound: Bound,
  model: ChatModel,
  promptFor: (reply: number) => number,
): void {
  const sum = estimate[bound];
  const output = bound === "most" ? longestReply(model) : LEAST_REPLY_TOKENS;
  const input = Math.min(promptFor(output), model.contextTokens ?? Infinity);
  const cost = costOf({ input, cachedInput: 0, output }, model.price);
  sum.calls++;
  sum.inputTokens += input;
  sum.outputTokens += output;
  sum.cost = sum.cost === null || cost === undefined ? null : sum.cost + cost;
}

export function tokensOf(content: string): number {
  return estimateTokens([{ role: "user", content }]);
}

export function emptyEstimate(): Estimate {
  const [least, most] = BOUNDS.map(() => ({ calls: 0, inputTokens: 0, outputTokens: 0, cost: 0 }));
  return { least, most } as Estimate;
}
