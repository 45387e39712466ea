import type { SpokenTurn, Verdict } from "../core/decision.js";

/** Gives the verdict when the agents still disagree after the last round, from their turns in that round. */
export type DeadlockRule = (turns: readonly SpokenTurn[]) => Verdict;

export const deadlockRules = {
  /** The paper's rule: without unanimity there is no finding. */
  benign: () => "benign",
  /** A tie is benign. */
  majority: (turns) =>
    turns.filter(({ opinion }) => opinion.verdict === "vulnerable").length * 2 > turns.length ? "vulnerable" : "benign",
  vulnerable: () => "vulnerable",
} as const satisfies Record<string, DeadlockRule>;

export type DeadlockRuleName = keyof typeof deadlockRules;

export const deadlockRuleNames = Object.keys(deadlockRules) as DeadlockRuleName[];

export function isUnanimous(turns: readonly SpokenTurn[]): boolean {
  return new Set(turns.map(({ opinion }) => opinion.verdict)).size === 1;
}
