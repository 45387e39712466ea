import type { SpokenTurn, Verdict } from "../core/decision.js";

/** Gives the verdict when the agents still disagree after the last round, from their turns in that round. */
export type DeadlockRule = (turns: readonly SpokenTurn[]) => Verdict;

/** The built-in rules. They go by the verdicts alone, so a log is enough to apply any of them afterwards. */
export const deadlockRules = {
  /** The paper's rule: without unanimity there is no finding. */
  benign: () => "benign",
  /** A tie is benign. */
  majority: (verdicts) =>
    verdicts.filter((verdict) => verdict === "vulnerable").length * 2 > verdicts.length ? "vulnerable" : "benign",
  vulnerable: () => "vulnerable",
} as const satisfies Record<string, (verdicts: readonly Verdict[]) => Verdict>;

export type DeadlockRuleName = keyof typeof deadlockRules;

export const deadlockRuleNames = Object.keys(deadlockRules) as DeadlockRuleName[];

export function isUnanimous(turns: readonly SpokenTurn[]): boolean {
  return new Set(turns.map(({ opinion }) => opinion.verdict)).size === 1;
}
