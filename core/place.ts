/** Where in a run a step happens. A replay finds each answer by it. */
export interface Place {
  readonly subject: string;
  readonly repeat: number;
  readonly agent: string;
  /** 0 for the opening opinions. */
  readonly round: number;
  /** 1 for an agent's second turn in a round, and so on. Absent for its first. */
  readonly sample?: number | undefined;
  /** Counts from 0 within one turn, in the order that the steps are issued. */
  readonly step: number;
}

/** What tells a turn from the others of its review. */
export type TurnId = Pick<Place, "agent" | "round" | "sample">;

/** Equal for a turn, a corrected copy of it, and the places of its steps. */
export function turnKey({ agent, round, sample = 0 }: TurnId): string {
  return `${round} ${sample} ${agent}`;
}

/** What tells a step from the others of its review. */
export function placeKey(place: Place): string {
  return `${place.step} ${turnKey(place)}`;
}

export function describePlace({ subject, repeat, agent, round, sample, step }: Place): string {
  const turn = `agent ${agent}, round ${round}${sample ? `, sample ${sample}` : ""}`;
  return `${subject}${repeat > 0 ? `, repeat ${repeat}` : ""}, ${turn}, step ${step}`;
}
