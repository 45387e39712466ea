import { END, type LangGraphRunnableConfig, Send, START } from "@langchain/langgraph/web";
import type { Agent } from "../agents/agent.js";
import type { Reporter } from "../agents/reporter.js";
import { type Decision, decisionFrom, failedDecision, isSpoken, type Turn } from "../core/decision.js";
import { InputError } from "../core/errors.js";
import type { NodeConfig } from "../core/seam.js";
import { lastRound, turnsOfRound } from "../core/turns.js";
import { anonymise } from "./anonymity.js";
import { type DeadlockRule, type DeadlockRuleName, deadlockRuleNames, deadlockRules, isUnanimous } from "./deadlock.js";
import {
  checkAgents,
  checkInvocation,
  checkRounds,
  protocolGraph,
  type Review,
  type ReviewGraph,
} from "./review-state.js";

/** The panel and the rules of a debate. */
export interface DebateOptions {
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

/** The state, and the index of the agent that speaks. */
type SpeakerState = Review & { readonly speaker: number };

/**
 * ReasonVul's debate, as an uncompiled graph. The agents open in parallel, none seeing another. Until they are
 * unanimous they speak again, all at once, for at most `maxRounds` rounds; after that `onDeadlock` decides.
 */
export function createDebateGraph(options: DebateOptions): ReviewGraph<"open" | "debate" | "check" | "report"> {
  const { agents, maxRounds = 2, onDeadlock = "benign", anonymous = false, seed = 0, reporter } = options;
  checkPanel(agents);
  checkRounds(maxRounds, 0);
  if (!Number.isSafeInteger(seed)) throw new InputError(`seed must be a whole number, not ${seed}.`);
  const breakDeadlock = deadlockRuleOf(onDeadlock);

  const everyone = (node: string, state: Review): Send[] =>
    agents.map((_, speaker) => new Send(node, { ...state, speaker }));

  function begin(state: Review, config: LangGraphRunnableConfig): Send[] {
    checkInvocation(state, config);
    return everyone("open", state);
  }

  async function open({ speaker, ...state }: SpeakerState, config: NodeConfig): Promise<{ turns: Turn[] }> {
    return { turns: [await (agents[speaker] as Agent).open(state, config)] };
  }

  /** An agent has all of its own opinions before it, and only the last round of its peers'. */
  async function debate({ speaker, turns, ...state }: SpeakerState, config: NodeConfig): Promise<{ turns: Turn[] }> {
    const agent = agents[speaker] as Agent;
    const round = lastRound(turns) + 1;
    const spoken = turns.filter(isSpoken);
    const own = spoken.filter((turn) => turn.agent === agent.name);
    const others = spoken.filter((turn) => turn.agent !== agent.name && turn.round === round - 1);
    const peers = anonymous ? anonymise(others, spoken, { seed, code: state.code, round, hearer: agent.name }) : others;
    return { turns: [await agent.respond({ ...state, round, own, peers }, config)] };
  }

  /** Unanimity ends the debate, as do the last round and an agent that couldn't answer. A majority does not. */
  function isOver({ turns }: Review): boolean {
    const latest = turnsOfRound(turns, lastRound(turns));
    return !latest.every(isSpoken) || isUnanimous(latest) || lastRound(turns) >= maxRounds;
  }

  function decide(turns: readonly Turn[]): Decision {
    const rounds = lastRound(turns);
    const latest = turnsOfRound(turns, rounds);
    if (!latest.every(isSpoken)) return failedDecision(latest, rounds);
    const agreed = isUnanimous(latest) ? latest[0]?.opinion.verdict : undefined;
    return decisionFrom(
      { verdict: agreed ?? breakDeadlock(latest), basis: agreed ? "consensus" : "deadlock", rounds },
      latest,
    );
  }

  /** The reporter may reword the explanation. It can't touch the verdict. */
  async function report({ turns, ...state }: Review, config: NodeConfig): Promise<{ decision: Decision }> {
    const decision = decide(turns);
    if (!reporter || decision.verdict !== "vulnerable") return { decision };
    const agreeing = turnsOfRound(turns, decision.rounds)
      .filter(isSpoken)
      .filter(({ opinion }) => opinion.verdict === "vulnerable");
    const explanation = await reporter({ ...state, turns: agreeing }, config);
    return { decision: { ...decision, explanation: explanation ?? decision.explanation } };
  }

  return protocolGraph(2 * (maxRounds + 1) + 1)
    .addNode("open", open)
    .addNode("debate", debate)
    .addNode("check", () => ({}))
    .addNode("report", report)
    .addConditionalEdges(START, begin, ["open"])
    .addEdge("open", "check")
    .addEdge("debate", "check")
    .addConditionalEdges("check", (state) => (isOver(state) ? "report" : everyone("debate", state)), [
      "debate",
      "report",
    ])
    .addEdge("report", END);
}

function checkPanel(agents: readonly Agent[]): void {
  if (!Array.isArray(agents) || agents.length === 0) {
    throw new InputError("A debate needs a list of at least one agent, such as `await createPanel()` gives.");
  }
  checkAgents(Object.fromEntries(agents.map((agent, index) => [`agents[${index}]`, agent])));
}

function deadlockRuleOf(rule: DeadlockRuleName | DeadlockRule): DeadlockRule {
  if (typeof rule !== "function") {
    if (deadlockRuleNames.includes(rule))
      return (turns) => deadlockRules[rule](turns.map(({ opinion }) => opinion.verdict));
    throw new InputError(`onDeadlock must be a function or one of ${deadlockRuleNames.join(", ")}, not "${rule}".`);
  }
  return (turns) => {
    const verdict = rule(turns);
    if (verdict === "vulnerable" || verdict === "benign") return verdict;
    throw new InputError(`The onDeadlock function must return "vulnerable" or "benign", not ${verdict}.`);
  };
}
