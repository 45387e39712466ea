/** Says whether the entry at a position may be returned. */
export type Filter = (position: number) => boolean;

/** Finds the positions of at most `top` allowed entries that match `query`, best first. */
export type Ranker = (query: string, top: number, allowed: Filter) => Promise<number[]>;

/** The `top` allowed positions with the highest scores. Of equal scores, the earlier position comes first. */
export function bestPositions(scores: Float64Array, top: number, allowed: Filter): number[] {
  const best: number[] = [];
  let floor = Number.NEGATIVE_INFINITY;
  for (let position = 0; position < scores.length; position++) {
    const score = scores[position] as number;
    if (score <= floor || !allowed(position)) continue;
    let slot = best.length;
    while (slot > 0 && (scores[best[slot - 1] as number] as number) < score) slot--;
    best.splice(slot, 0, position);
    if (best.length > top) best.pop();
    if (best.length === top) floor = scores[best[top - 1] as number] as number;
  }
  return best;
}

/** The positions of a score table, highest score first, then earliest position. */
export function byScore(scores: Iterable<readonly [position: number, score: number]>): number[] {
  return [...scores].sort(([a, scoreA], [b, scoreB]) => scoreB - scoreA || a - b).map(([position]) => position);
}

/** Reciprocal rank fusion: each list adds `1 / (constant + rank)` to its members, with ranks from 1. */
export function fuseRanks(rankings: readonly (readonly number[])[], constant: number): number[] {
  const scores = new Map<number, number>();
  for (const ranking of rankings) {
    for (const [index, position] of ranking.entries()) {
      scores.set(position, (scores.get(position) ?? 0) + 1 / (constant + index + 1));
    }
  }
  return byScore(scores);
}
