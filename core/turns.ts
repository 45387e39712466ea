import type { Turn, Verdict } from "./decision.js";

/** An agent that came to the other verdict in `round`. */
export interface ChangeOfMind {
  readonly agent: string;
  readonly round: number;
  readonly to: Verdict;
}

export function changesOfMind(turns: readonly Turn[]): ChangeOfMind[] {
  const held = new Map<string, Verdict>();
  return turns.flatMap(({ agent, round, opinion }) => {
    const before = held.get(agent);
    if (opinion) held.set(agent, opinion.verdict);
    return opinion && before && before !== opinion.verdict ? [{ agent, round, to: opinion.verdict }] : [];
  });
}

/** Whether `turn`, which is one of `turns`, gives the other verdict than its agent's last opinion. */
export function changedMind(turns: readonly Turn[], turn: Turn): boolean {
  const before = turns.slice(0, turns.indexOf(turn)).findLast(({ agent, opinion }) => agent === turn.agent && opinion);
  return !!turn.opinion && !!before && before.opinion?.verdict !== turn.opinion.verdict;
}

/** Openings by agents who already had one in the graph's state, left there by an earlier invocation. */
export const reopenings = new WeakSet<Turn>();

export function roundsOf(turns: readonly Pick<Turn, "round">[]): number[] {
  return [...new Set(turns.map(({ round }) => round))];
}

export function lastRound(turns: readonly Turn[]): number {
  return turns.at(-1)?.round ?? 0;
}

export function turnsOfRound<Some extends Turn>(turns: readonly Some[], round: number): Some[] {
  return turns.filter((turn) => turn.round === round);
}
