/** Where in a run a step happens. A replay finds each answer by it. */
export interface Place {
  readonly subject: string;
  readonly repeat: number;
  readonly agent: string;
  /** 0 for the opening opinions. */
  readonly round: number;
  /** Counts from 0 within one agent's round, in the order that the steps are issued. */
  readonly step: number;
}

export function describePlace({ subject, repeat, agent, round, step }: Place): string {
  return `${subject}${repeat > 0 ? `, repeat ${repeat}` : ""}, agent ${agent}, round ${round}, step ${step}`;
}
