import { END, type LangGraphRunnableConfig, Send, START } from "@langchain/langgraph/web";
import type { Agent } from "../agents/agent.js";
import type { Reporter } from "../agents/reporter.js";
import { type Decision, decisionFrom, failedDecision, isSpoken, ratingOf, type Turn } from "../core/decision.js";
import { InputError } from "../core/errors.js";
import type { NodeConfig } from "../core/seam.js";
import { lastRound } from "../core/turns.js";
import { anonymise } from "./anonymity.js";
import { type DeadlockRule, type DeadlockRuleName, deadlockRuleOf } from "./deadlock.js";
import * as rules from "./debate-rules.js";
import { type DebateRules, seatPanel } from "./panel.js";
import {
  checkAgents,
  checkInvocation,
  checkRounds,
  protocolGraph,
  type Review,
  type ReviewGraph,
} from "./review-state.js";

/** The panel and the rules of a debate. */
export interface DebateOptions extends DebateRules {
  /** One or more, each with a name of its own. */
  readonly agents: readonly Agent[];
  /** Rounds after the opening opinions, 2 unless set. With 0, `onDeadlock` judges the openings: a vote. */
  readonly maxRounds?: number;
  /** `benign` unless set. */
  readonly onDeadlock?: DeadlockRuleName | DeadlockRule;
  /** Hides who said what, and shuffles the peers, as a guard against deference. Off unless set. */
  readonly anonymous?: boolean;
  /** Seeds that shuffle. 0 unless set. */
  readonly seed?: number;
  /** Rewrites the explanation of a vulnerable verdict. Without one, the agreeing explanations are listed. */
  readonly reporter?: Reporter | undefined;
}

/** The state, the name of the agent that speaks, and the round. */
type SpeakerState = Review & { readonly speaker: string; readonly round: number };

/**
 * ReasonVul's debate, as an uncompiled graph. The agents open in parallel, none seeing another. Until they are
 * unanimous they speak again, all at once, for at most `maxRounds` rounds; after that `onDeadlock` decides.
 * Each departure from that is a function of `debate-rules.ts`.
 */
export function createDebateGraph(options: DebateOptions): ReviewGraph<"open" | "debate" | "check" | "report"> {
  const { agents, maxRounds = 2, onDeadlock = "benign", anonymous = false, seed = 0, reporter } = options;
  checkPanel(agents);
  checkRounds(maxRounds, 0);
  if (!Number.isSafeInteger(seed)) throw new InputError(`seed must be a whole number, not ${seed}.`);
  const breakDeadlock = deadlockRuleOf(onDeadlock);
  const panel = seatPanel(agents, options);
  const { judge, threshold } = panel;
  if (typeof onDeadlock === "function" && (judge || threshold !== undefined)) {
    throw new InputError(`onDeadlock would never be called: the ${judge ? "judge" : "threshold"} decides a deadlock.`);
  }

  const agentNamed = (speaker: string): Agent => agents.find(({ name }) => name === speaker) as Agent;
  const ask = (speakers: readonly Agent[], round: number, state: Review): Send[] =>
    speakers.map(({ name }) => new Send(round === 0 ? "open" : "debate", { ...state, speaker: name, round }));

  function begin(state: Review, config: LangGraphRunnableConfig): Send[] {
    checkInvocation(state, config);
    return ask(rules.firstToOpen(panel), 0, state);
  }

  async function open({ speaker, round: _, ...state }: SpeakerState, config: NodeConfig): Promise<{ turns: Turn[] }> {
    return { turns: [await agentNamed(speaker).open(state, config)] };
  }

  /** An agent has all of its own opinions before it, and only the latest of its peers'. */
  async function debate({ speaker, turns, ...state }: SpeakerState, config: NodeConfig): Promise<{ turns: Turn[] }> {
    const { code, round } = state;
    const spoken = turns.filter(isSpoken);
    const own = spoken.filter(({ agent }) => agent === speaker);
    const others = rules.peersOf(speaker, round, spoken, panel);
    const peers = anonymous ? anonymise(others, spoken, { seed, code, round, hearer: speaker }) : others;
    return { turns: [await agentNamed(speaker).respond({ ...state, own, peers }, config)] };
  }

  /** Agreement ends the debate, as do the last round and an agent that couldn't answer. */
  function next(state: Review): Send[] | "report" {
    const { turns } = state;
    const round = lastRound(turns);
    if (!turns.every(isSpoken) || round > maxRounds || rules.isScreenedOut(turns, panel)) return "report";
    const waiting = rules.nextInRound(turns, panel);
    if (waiting.length > 0) return ask(waiting, round, state);
    if (rules.byAgreement(rules.votesIn(turns, panel), panel)) return "report";
    if (round < maxRounds) return ask(rules.firstToDebate(panel), round + 1, state);
    return judge ? ask([judge], round + 1, state) : "report";
  }

  async function decide(turns: readonly Turn[]): Promise<Decision> {
    const rounds = Math.min(lastRound(turns), maxRounds);
    if (!turns.every(isSpoken)) return failedDecision(turns, rounds);
    if (rules.isScreenedOut(turns, panel)) return decisionFrom({ verdict: "benign", basis: "screened", rounds }, turns);
    const votes = rules.votesIn(turns, panel);
    const ruling = turns.find(({ agent }) => agent === judge?.name);
    if (ruling) return rules.byJudge(ruling, votes);
    const agreed = rules.byAgreement(votes, panel);
    if (threshold !== undefined) return rules.byRisk(votes, threshold, agreed);
    return agreed ?? decisionFrom({ verdict: await breakDeadlock(votes), basis: "deadlock", rounds }, votes);
  }

  /** The reporter may reword the explanation. It can't touch the verdict. */
  async function report({ turns, ...state }: Review, config: NodeConfig): Promise<{ decision: Decision }> {
    const decision = ratedByAll(await decide(turns), turns);
    if (!reporter || decision.verdict !== "vulnerable" || decision.basis === "judge") return { decision };
    const agreeing = rules
      .votesIn(turns.filter(isSpoken), panel)
      .filter(({ opinion }) => opinion.verdict === "vulnerable");
    const explanation = agreeing.length > 0 ? await reporter({ ...state, turns: agreeing }, config) : undefined;
    return { decision: { ...decision, explanation: explanation ?? decision.explanation } };
  }

  // At most: a screen, the openings, each turn of each round and a judge, each with its check; then the report.
  return protocolGraph(2 * (maxRounds * (panel.order === "in-turn" ? agents.length : 1) + 3) + 1)
    .addNode("open", open)
    .addNode("debate", debate)
    .addNode("check", () => ({}))
    .addNode("report", report)
    .addConditionalEdges(START, begin, ["open"])
    .addEdge("open", "check")
    .addEdge("debate", "check")
    .addConditionalEdges("check", next, [...(panel.screen ? ["open" as const] : []), "debate", "report"])
    .addEdge("report", END);
}

function checkPanel(agents: readonly Agent[]): void {
  if (!Array.isArray(agents) || agents.length === 0) {
    throw new InputError("A debate needs a list of at least one agent, such as `await createPanel()` gives.");
  }
  checkAgents(Object.fromEntries(agents.map((agent, index) => [`agents[${index}]`, agent])));
}

/** A finding is rated by every agent that last held it, with a vote or without. */
function ratedByAll({ severity, fix, ...decision }: Decision, turns: readonly Turn[]): Decision {
  const latest = new Map(turns.filter(isSpoken).map(({ agent, opinion }) => [agent, opinion]));
  return { ...decision, ...(decision.verdict === "vulnerable" && ratingOf([...latest.values()])) };
}
