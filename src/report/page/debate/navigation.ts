import type { Turn } from "../../../../core/decision.js";
import { roundsOf } from "../../../../core/turns.js";

/** Where the reader is: at a turn or, as `undefined`, at the decision, which follows the last round. */
export type Selected = Turn | undefined;

export const agentsOf = (turns: readonly Turn[]): string[] => [...new Set(turns.map(({ agent }) => agent))];

/** One round on or back, with `agent` if it spoke then. */
export function stepRound(turns: readonly Turn[], from: Selected, by: 1 | -1, agent = from?.agent): Selected {
  const rounds = roundsOf(turns);
  const round = rounds[Math.max(0, (from ? rounds.indexOf(from.round) : rounds.length) + by)];
  const spoken = turns.filter((turn) => turn.round === round);
  return spoken.find((turn) => turn.agent === agent) ?? spoken[0];
}

/** The next or previous turn of the same round. */
export function stepAgent(turns: readonly Turn[], from: Selected, by: 1 | -1): Selected {
  const spoken = turns.filter(({ round }) => round === from?.round);
  return (from && spoken[spoken.indexOf(from) + by]) ?? from;
}
