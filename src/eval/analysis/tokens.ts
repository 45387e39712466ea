import type { ChatReply } from "../../../core/chat.js";
import type { StepEvent } from "../../run/log/format.js";

/** What some replies take, whether this run paid for them or had them from the cache or another run. */
export interface Tokens {
  replies: number;
  input: number;
  output: number;
  /** Replies whose service reported no usage, and which the sums therefore lack. */
  unmetered: number;
}

/** One agent's tokens in one round. */
export interface TurnTokens extends Tokens {
  readonly agent: string;
  readonly round: number;
}

export class TokenCounter {
  readonly #cells = new Map<string, TurnTokens>();

  add(step: StepEvent): void {
    if (step.kind !== "model" || step.value === undefined) return;
    const { agent, round } = step.place;
    const key = `${round} ${agent}`;
    const cell = this.#cells.get(key) ?? { agent, round, replies: 0, input: 0, output: 0, unmetered: 0 };
    this.#cells.set(key, cell);
    const { usage } = step.value as ChatReply;
    cell.replies++;
    cell.input += usage?.input ?? 0;
    cell.output += usage?.output ?? 0;
    if (!usage) cell.unmetered++;
  }

  /** By round, then in the order of `agents`. */
  cells(agents: readonly string[]): TurnTokens[] {
    const position = ({ agent }: TurnTokens): number =>
      agents.includes(agent) ? agents.indexOf(agent) : agents.length;
    return [...this.#cells.values()].sort((a, b) => a.round - b.round || position(a) - position(b));
  }
}

export function sumTokens(cells: readonly Tokens[]): Tokens {
  const sum = (key: keyof Tokens): number => cells.reduce((total, cell) => total + cell[key], 0);
  return { replies: sum("replies"), input: sum("input"), output: sum("output"), unmetered: sum("unmetered") };
}
