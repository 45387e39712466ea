import type { SpokenTurn, Verdict } from "../core/decision.js";
import { InputError } from "../core/errors.js";

/** Gives the verdict when the agents still disagree after the last round, from their votes in that round. */
export type DeadlockRule = (turns: readonly SpokenTurn[]) => Verdict | Promise<Verdict>;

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

/** The rule of that name, or the user's own with its answer checked. */
export function deadlockRuleOf(rule: DeadlockRuleName | DeadlockRule): DeadlockRule {
  if (typeof rule !== "function") {
    if (deadlockRuleNames.includes(rule))
      return (turns) => deadlockRules[rule](turns.map(({ opinion }) => opinion.verdict));
    throw new InputError(`onDeadlock must be a function or one of ${deadlockRuleNames.join(", ")}, not "${rule}".`);
  }
  return async (turns) => {
    const verdict = await rule(turns);
    if (verdict === "vulnerable" || verdict === "benign") return verdict;
    throw new InputError(`The onDeadlock function must return "vulnerable" or "benign", not ${verdict}.`);
  };
}

/** The verdict that has the `needed` votes, which are all of them unless set. Without one, the agents disagree. */
export function agreedVerdict(verdicts: readonly Verdict[], needed = verdicts.length): Verdict | undefined {
  return verdicts.find((verdict) => verdicts.filter((other) => other === verdict).length >= needed);
}
