import type { Decision } from "../../../core/decision.js";
import { agreedVerdict, type DeadlockRuleName, deadlockRules } from "../../../graphs/deadlock.js";
import { type DebateSummary, isSplit, truthOf, verdictsIn } from "./debate-summary.js";

/** Whether verdicts matched their labels. */
export interface RightAndWrong {
  rightly: number;
  wrongly: number;
}

/** Whose verdicts count, and how many of them must agree: all unless set. */
export interface Voting {
  readonly voters: readonly string[];
  readonly agree?: number | undefined;
}

/** What became of the reviews in which every voting agent opened. Each is right or wrong by the run's decision. */
export interface Conflicts {
  /** The openings agreed, so there was no debate. */
  readonly agreed: RightAndWrong;
  /** The openings disagreed: the sum of `resolved`, `deadlocked` and `unknown`. */
  total: number;
  readonly resolved: RightAndWrong;
  /** Never resolved, and decided by the run's deadlock rule, judge or threshold. */
  readonly deadlocked: RightAndWrong;
  /** The run got no verdict, as a later turn failed or a risk was missing. */
  unknown: number;
  /** The conflicts whose verdict is not that of the opening vote. */
  readonly overturned: RightAndWrong;
}

/** What a debate with `maxRounds: last` and that deadlock rule decides, given these replies. */
export function verdictAfter(
  { rounds, basis }: DebateSummary,
  { voters, agree }: Voting,
  last: number,
  rule: DeadlockRuleName,
): Decision["verdict"] {
  if (basis === "screened") return "benign";
  for (let round = 0; ; round++) {
    const verdicts = verdictsIn(rounds[round], voters);
    if (!verdicts || !verdictsIn(rounds[round], [...(rounds[round]?.keys() ?? [])])) return "unknown";
    const agreed = agreedVerdict(verdicts, agree);
    if (agreed) return agreed;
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

export function conflictsIn(summaries: readonly DebateSummary[], { voters, agree }: Voting): Conflicts {
  const none = (): RightAndWrong => ({ rightly: 0, wrongly: 0 });
  const sum = { agreed: none(), total: 0, resolved: none(), deadlocked: none(), unknown: 0, overturned: none() };
  for (const summary of summaries) {
    const openings = verdictsIn(summary.rounds[0], voters);
    if (!openings) continue;
    const { verdict } = summary.prediction;
    const how = (verdict: unknown): keyof RightAndWrong => (verdict === truthOf(summary) ? "rightly" : "wrongly");
    if (!isSplit(openings)) {
      sum.agreed[how(verdict === "unknown" ? openings[0] : verdict)]++;
      continue;
    }
    sum.total++;
    if (verdict === "unknown") sum.unknown++;
    else {
      const last = summary.rounds.map((round) => verdictsIn(round, voters)).findLast(Boolean) ?? [];
      sum[agreedVerdict(last, agree) ? "resolved" : "deadlocked"][how(verdict)]++;
      if (verdict !== deadlockRules.majority(openings)) sum.overturned[how(verdict)]++;
    }
  }
  return sum;
}
