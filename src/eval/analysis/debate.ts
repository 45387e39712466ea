import type { Decision } from "../../../core/decision.js";
import { type DeadlockRuleName, deadlockRuleNames } from "../../../graphs/deadlock.js";
import type { LoggedReview, Run } from "../../run/log/run.js";
import { type Figures, type MetricOptions, scorePredictions } from "../metrics/score.js";
import { type Changes, changesIn, type Influence } from "./changes.js";
import { type DebateSummary, debateSummaryOf } from "./debate-summary.js";
import { type Conflicts, conflictsIn, followsDebate, verdictAfter } from "./outcomes.js";
import { overlapIn, type Region } from "./overlap.js";
import { sumTokens, TokenCounter, type Tokens, type TurnTokens } from "./tokens.js";

/** The score of one way to decide, and the tokens that it takes. */
export interface Scored {
  readonly score: Figures;
  readonly tokens: Tokens;
}

/** Figures that apply only to the debate protocol: agents open alone, then speak again until they agree. */
export interface DebateBreakdown {
  /** Each agent's opening, as if it were the only one. */
  readonly openings: readonly (Scored & { readonly agent: string })[];
  /** The majority of the openings. A tie is benign. */
  readonly vote: Scored;
  /** The debate as if it had ended with `round`, from 0 to the last that any review reached, under each rule. */
  readonly rounds: readonly (Scored & { readonly round: number; readonly onDeadlock: DeadlockRuleName })[];
  readonly conflicts: Conflicts;
  readonly overlap: readonly Region[];
  /** Reviews that `conflicts` and `overlap` leave out, because an opening is missing. */
  readonly unopened: number;
}

/** What the agents' exchange bought. Counts take each repeat of a function as a review of its own. */
export interface DebateAnalysis {
  /** Those that had a turn, in the panel's order. */
  readonly agents: readonly string[];
  readonly reviews: number;
  /** The run's own decisions. */
  readonly final: Scored;
  /** Absent for a protocol with other rules. */
  readonly debate?: DebateBreakdown;
  readonly changes: readonly Changes[];
  readonly influence: readonly Influence[];
  readonly tokens: readonly TurnTokens[];
}

type Scorer = (
  verdictOf: (summary: DebateSummary) => Decision["verdict"],
  counts: (cell: TurnTokens) => boolean,
) => Scored;

function breakdownOf(summaries: readonly DebateSummary[], agents: readonly string[], scored: Scorer): DebateBreakdown {
  const after = (last: number, rule: DeadlockRuleName): Scored =>
    scored(
      (summary) => verdictAfter(summary, agents, last, rule),
      ({ agent, round }) => round <= last && agents.includes(agent),
    );
  const reached = summaries.reduce((most, { rounds }) => Math.max(most, rounds.length), 0);
  const conflicts = conflictsIn(summaries, agents);
  return {
    openings: agents.map((agent) => ({
      agent,
      ...scored(
        ({ rounds }) => rounds[0]?.get(agent) ?? "unknown",
        (cell) => cell.agent === agent && cell.round === 0,
      ),
    })),
    vote: after(0, "majority"),
    rounds: Array.from({ length: reached }, (_, round) =>
      deadlockRuleNames.map((onDeadlock) => ({ round, onDeadlock, ...after(round, onDeadlock) })),
    ).flat(),
    conflicts,
    overlap: overlapIn(summaries, agents),
    unopened: summaries.length - conflicts.total - conflicts.agreed.rightly - conflicts.agreed.wrongly,
  };
}

/** A graph of the user's own has no config to name its protocol, so its log has to show it. */
function isDebate(
  { manifest: { config } }: Run,
  summaries: readonly DebateSummary[],
  agents: readonly string[],
): boolean {
  if (config) return config.protocol === "debate";
  const decided = summaries.filter(({ prediction }) => prediction.verdict !== "unknown");
  return decided.length > 0 && decided.every((summary) => followsDebate(summary, agents));
}

/**
 * What the debate bought, from one pass over a benchmark's log: no graph is run and no call is made. It is `undefined`
 * for a run without labels, and for one in which fewer than two agents had a turn. A caller that has its own use for
 * the `reviews` can share that pass.
 */
export function analyseDebate(
  run: Run,
  options: MetricOptions = {},
  reviews: Iterable<LoggedReview> = run.reviews(),
): DebateAnalysis | undefined {
  if (run.manifest.command !== "eval") return undefined;
  const summaries: DebateSummary[] = [];
  const speakers = new Set<string>();
  const counter = new TokenCounter();
  const knownRounds = new Map<string, DebateSummary["rounds"]>();
  for (const review of reviews) {
    summaries.push(debateSummaryOf(review, knownRounds));
    for (const { agent } of review.turns) speakers.add(agent);
    for (const step of review.steps) counter.add(step);
  }
  if (speakers.size < 2) return undefined;

  const configured = run.manifest.roles.map(({ name }) => name).filter((name) => speakers.has(name));
  const agents = [...new Set([...configured, ...[...speakers].sort()])];
  const tokens = counter.cells(agents);
  const scored: Scorer = (verdictOf, counts) => {
    // The CWE is dropped, or each way to decide would run a bootstrap for every CWE.
    const predictions = summaries.map((summary) => ({
      ...summary.prediction,
      cwe: undefined,
      verdict: verdictOf(summary),
    }));
    const { coin, byCwe, unknownAsBenign, seed, ...score } = scorePredictions(predictions, options);
    return { score, tokens: sumTokens(tokens.filter(counts)) };
  };
  return {
    agents,
    reviews: summaries.length,
    final: scored(
      ({ prediction }) => prediction.verdict,
      () => true,
    ),
    ...(isDebate(run, summaries, agents) && { debate: breakdownOf(summaries, agents, scored) }),
    ...changesIn(summaries, agents),
    tokens,
  };
}
