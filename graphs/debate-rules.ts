// The rules by which a debate can depart from the paper's. With none set, each function here gives the paper's answer.
import type { Agent } from "../agents/agent.js";
import {
  type Decision,
  decisionFrom,
  meanRisk,
  type SpokenTurn,
  unknownDecision,
  withAgeFrom,
} from "../core/decision.js";
import { lastRound } from "../core/turns.js";
import { agreedVerdict } from "./deadlock.js";
import { isSeatOf, type Panel, type Seat } from "./panel.js";

/** Who gives the first opening opinions: all, or the agent that screens. */
export function firstToOpen({ speakers, screen }: Panel): readonly Agent[] {
  return screen ? speakers.filter(({ name }) => name === screen.agent) : speakers;
}

/** Whether the screening agent has ended the review. Without a risk it can't. */
export function isScreenedOut(turns: readonly SpokenTurn[], { screen }: Panel): boolean {
  const { verdict, risk } = turns[0]?.opinion ?? {};
  return !!screen && turns.length === 1 && verdict === "benign" && risk !== undefined && risk < screen.below;
}

/** Who speaks next in a round after the openings: all, or one at a time. */
export function firstToDebate({ speakers, order }: Panel): readonly Agent[] {
  return order === "in-turn" ? speakers.slice(0, 1) : speakers;
}

/** Who goes on with a round that a screen, or speaking in turn, has left unfinished. */
export function nextInRound(turns: readonly SpokenTurn[], { speakers, screen, order }: Panel): readonly Agent[] {
  const round = lastRound(turns);
  const waiting = speakers.filter(({ name }) => !turns.some((turn) => turn.agent === name && turn.round === round));
  if (round === 0) return screen ? waiting : [];
  return order === "in-turn" ? waiting.slice(0, 1) : [];
}

/** Whether `hearer` gets the opinions of `speaker`. */
export function hears({ hears = "all" }: Panel<Seat>, hearer: string, speaker: string): boolean {
  if (hearer === speaker || hears === "none") return false;
  if (hears === "all") return true;
  return Object.entries(hears).some(
    ([name, heard]) => isSeatOf(hearer, name) && heard.some((other) => isSeatOf(speaker, other)),
  );
}

/** The latest turn of each agent since round `since`. The panel's order keeps requests alike with and without a screen. */
function latestTurns(turns: readonly SpokenTurn[], since: number, { speakers }: Panel): SpokenTurn[] {
  const latest = new Map<string, SpokenTurn | undefined>(speakers.map(({ name }) => [name, undefined]));
  for (const turn of turns) if (turn.round >= since) latest.set(turn.agent, turn);
  return [...latest.values()].filter((turn) => turn !== undefined);
}

/** What an agent hears in `round`: its peers' latest opinions or, for the judge, the whole debate. */
export function peersOf(hearer: string, round: number, turns: readonly SpokenTurn[], panel: Panel): SpokenTurn[] {
  if (hearer === panel.judge?.name) return [...turns];
  return latestTurns(turns, round - 1, panel).filter(({ agent }) => hears(panel, hearer, agent));
}

/** The turns of the last round that count as votes. */
export function votesIn(turns: readonly SpokenTurn[], panel: Panel): SpokenTurn[] {
  const debated = turns.filter(({ agent }) => agent !== panel.judge?.name);
  const hasNoVote = (name: string): boolean => panel.speakers.some((one) => one.name === name && one.votes === false);
  return latestTurns(debated, lastRound(debated), panel).filter(({ agent }) => !hasNoVote(agent));
}

/** The decision of votes that agree: all of them, or as many as `agree` asks for. */
export function byAgreement(votes: readonly SpokenTurn[], { agree }: Panel): Decision | undefined {
  const verdicts = votes.map(({ opinion }) => opinion.verdict);
  const verdict = agreedVerdict(verdicts, agree);
  const basis = agreedVerdict(verdicts) ? "consensus" : "majority";
  return verdict && decisionFrom({ verdict, basis, rounds: lastRound(votes) }, votes);
}

/** The judge's verdict and reasons, beside the risk and the dissent of the votes. */
export function byJudge(ruling: SpokenTurn, votes: readonly SpokenTurn[]): Decision {
  const outcome = { verdict: ruling.opinion.verdict, basis: "judge", rounds: lastRound(votes) };
  const { explanation, cwe, lines, cites } = decisionFrom(outcome, [ruling]);
  return withAgeFrom([...votes, ruling], { ...decisionFrom(outcome, votes), explanation, cwe, lines, cites });
}

/** The decision of the votes' mean risk. Where one is missing, an `agreed` finding stands, and nothing is cleared. */
export function byRisk(votes: readonly SpokenTurn[], threshold: number, agreed: Decision | undefined): Decision {
  const [risk, rounds] = [meanRisk(votes), lastRound(votes)];
  if (risk === undefined) {
    if (agreed?.verdict === "vulnerable") return agreed;
    const silent = votes.filter(({ opinion }) => opinion.risk === undefined).map(({ agent }) => agent);
    const message = `${silent.join(", ")}: no risk from 0 to 100 could be read, and the threshold needs one`;
    return unknownDecision({ reason: "unreadable", message }, rounds);
  }
  const decision = decisionFrom({ verdict: risk >= threshold ? "vulnerable" : "benign", basis: "risk", rounds }, votes);
  if (decision.dissent.length < votes.length) return decision;
  const reasons = votes.map(({ agent, opinion }) => `${agent}: ${opinion.explanation}`);
  const lead = `No agent said ${decision.verdict}, but their mean risk is ${risk >= threshold ? "at least" : "under"} ${threshold}.`;
  return { ...decision, explanation: [lead, ...reasons].join("\n\n") };
}
