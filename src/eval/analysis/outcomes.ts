import type { Decision } from "../../../core/decision.js";
import { type DeadlockRuleName, deadlockRules } from "../../../graphs/deadlock.js";
import { type DebateSummary, isSplit, truthOf, verdictsIn } from "./debate-summary.js";

/** Whether verdicts matched their labels. */
export interface RightAndWrong {
  rightly: number;
  wrongly: number;
}

/** What became of the reviews in which every agent opened. */
export interface Conflicts {
  /** The openings agreed, so there was no debate. */
  readonly agreed: RightAndWrong;
  /** The openings disagreed: the sum of `resolved`, `deadlocked` and `unknown`. */
  total: number;
  readonly resolved: RightAndWrong;
  /** Never resolved, and decided by the run's deadlock rule. */
  readonly deadlocked: RightAndWrong;
  /** A later turn failed. */
  unknown: number;
  /** The conflicts whose verdict is not that of the opening vote. */
  readonly overturned: RightAndWrong;
}

/** What a debate with `maxRounds: last` and that deadlock rule decides, given these replies. */
export function verdictAfter(
  { rounds }: DebateSummary,
  agents: readonly string[],
  last: number,
  rule: DeadlockRuleName,
): Decision["verdict"] {
  for (let round = 0; ; round++) {
    const verdicts = verdictsIn(rounds[round], agents);
    if (!verdicts) return "unknown";
    if (!isSplit(verdicts)) return verdicts[0] ?? "unknown";
    if (round === last) return deadlockRules[rule](verdicts);
  }
}

/** Whether a review went as the debate's do: all speak in each round, and only a split leads to another. */
export function followsDebate({ rounds, basis, prediction }: DebateSummary, agents: readonly string[]): boolean {
  if (prediction.verdict === "unknown") return true;
  const last = verdictsIn(rounds.at(-1), agents);
  if (!last || !rounds.slice(0, -1).every((round) => isSplit(verdictsIn(round, agents)))) return false;
  return isSplit(last) ? basis === "deadlock" : basis === "consensus" && last[0] === prediction.verdict;
}

export function conflictsIn(summaries: readonly DebateSummary[], agents: readonly string[]): Conflicts {
  const none = (): RightAndWrong => ({ rightly: 0, wrongly: 0 });
  const sum = { agreed: none(), total: 0, resolved: none(), deadlocked: none(), unknown: 0, overturned: none() };
  for (const summary of summaries) {
    const openings = verdictsIn(summary.rounds[0], agents);
    if (!openings) continue;
    const how = (verdict: unknown): keyof RightAndWrong => (verdict === truthOf(summary) ? "rightly" : "wrongly");
    if (!isSplit(openings)) {
      sum.agreed[how(openings[0])]++;
      continue;
    }
    sum.total++;
    const { verdict } = summary.prediction;
    if (verdict === "unknown") sum.unknown++;
    else {
      sum[summary.basis === "consensus" ? "resolved" : "deadlocked"][how(verdict)]++;
      if (verdict !== deadlockRules.majority(openings)) sum.overturned[how(verdict)]++;
    }
  }
  return sum;
}
