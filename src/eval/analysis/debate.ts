import type { Decision } from "../../../core/decision.js";
import { isRecord } from "../../../core/json.js";
import { type DeadlockRuleName, deadlockRuleNames } from "../../../graphs/deadlock.js";
import { seatPanel } from "../../../graphs/panel.js";
import { configSchema, storedRoleSchema } from "../../config/schema.js";
import type { LoggedReview, Run } from "../../run/log/run.js";
import { type Figures, type MetricOptions, scorePredictions } from "../metrics/score.js";
import { type Changes, changesIn, type Influence } from "./changes.js";
import { type DebateSummary, debateSummaryOf } from "./debate-summary.js";
import { type Conflicts, conflictsIn, followsDebate, type Voting, verdictAfter } from "./outcomes.js";
import { overlapIn, type Region } from "./overlap.js";
import { sumTokens, TokenCounter, type Tokens, type TurnTokens } from "./tokens.js";

/** The score of one way to decide, and the tokens that it takes. */
export interface Scored {
  readonly score: Figures;
  readonly tokens: Tokens;
}

/** Figures that apply only to the debate protocol: agents open alone, then speak again until they agree. */
export interface DebateBreakdown {
  /** Each agent's opening, as if it were the only one. Behind a screen, only the screen's: no other sees every function. */
  readonly openings: readonly (Scored & { readonly agent: string })[];
  /** The majority of the voters' openings. A tie is benign. Here and in `rounds`, what a screen cleared stays benign. */
  readonly vote: Scored;
  /** The debate as if it had ended with `round`, from 0 to the last that any review reached, under each rule. */
  readonly rounds: readonly (Scored & { readonly round: number; readonly onDeadlock: DeadlockRuleName })[];
  readonly conflicts: Conflicts;
  readonly overlap: readonly Region[];
  /** Reviews that `conflicts` and `overlap` leave out, because an opening is missing. */
  readonly unopened: number;
  /** Reviews that a screen ended, which they leave out too. Absent without a screen. */
  readonly screened?: number;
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

/** The parts that a run's agents had, by name. */
interface Parts extends Voting {
  readonly speakers: readonly string[];
  readonly screener?: string | undefined;
  readonly inTurn?: boolean;
}

/** By the stored config. A graph of the user's own has none, and all of its `agents` are taken to vote. */
function partsOf({ manifest: { config, extraRoles, roles } }: Run, agents: readonly string[]): Parts {
  const rules = config?.protocol === "debate" && configSchema.shape.debate.safeParse(config.debate).data;
  if (!rules) return { speakers: agents, voters: agents };
  const settings = { ...(isRecord(config.agents) && config.agents), ...extraRoles };
  const seats = roles.map(({ name }) => ({ name, votes: storedRoleSchema.safeParse(settings[name]).data?.votes }));
  const { speakers, voters, agree, screen, order } = seatPanel(seats, rules);
  const names = (some: typeof speakers): string[] => some.map(({ name }) => name);
  return {
    speakers: names(speakers),
    voters: names(voters),
    agree,
    screener: screen?.agent,
    inTurn: order === "in-turn",
  };
}

function breakdownOf(summaries: readonly DebateSummary[], parts: Parts, scored: Scorer): DebateBreakdown {
  const { speakers, voters, screener } = parts;
  const after = (last: number, rule: DeadlockRuleName): Scored =>
    scored(
      (summary) => verdictAfter(summary, parts, last, rule),
      ({ agent, round }) => round <= last && speakers.includes(agent),
    );
  const reached = summaries.reduce(
    (most, { rounds }) => Math.max(most, rounds.findLastIndex((round) => speakers.some((one) => round.has(one))) + 1),
    0,
  );
  const unscreened = summaries.filter(({ basis }) => basis !== "screened");
  const conflicts = conflictsIn(unscreened, parts);
  return {
    openings: (screener ? [screener] : speakers).map((agent) => ({
      agent,
      ...scored(
        ({ rounds }) => rounds[0]?.get(agent)?.verdict ?? "unknown",
        (cell) => cell.agent === agent && cell.round === 0,
      ),
    })),
    vote: after(0, "majority"),
    rounds: Array.from({ length: reached }, (_, round) =>
      deadlockRuleNames.map((onDeadlock) => ({ round, onDeadlock, ...after(round, onDeadlock) })),
    ).flat(),
    conflicts,
    overlap: overlapIn(unscreened, voters),
    unopened: unscreened.length - conflicts.total - conflicts.agreed.rightly - conflicts.agreed.wrongly,
    ...(screener && { screened: summaries.length - unscreened.length }),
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
  const parts = partsOf(run, agents);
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
    ...(isDebate(run, summaries, agents) && { debate: breakdownOf(summaries, parts, scored) }),
    ...changesIn(summaries, agents, parts.inTurn),
    tokens,
  };
}
