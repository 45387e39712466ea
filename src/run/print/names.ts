// The words for a review's rounds, agents and basis, in the terminal and the report. A method that is no debate gets
// its own paper's terms.

import type { ChatRequest } from "../../../core/chat.js";
import type { Decision } from "../../../core/decision.js";
import { roundsOf } from "../../../core/turns.js";
import { isSeatOf } from "../../../graphs/panel.js";
import type { Config } from "../../config/schema.js";
import { basisText, count, riskText } from "../../io/wording.js";
import type { StepEvent } from "../log/format.js";
import type { LoggedReview } from "../log/run.js";

/** The words for the parts of one review, which depend on its method. */
export interface Names {
  readonly title: string;
  readonly rounds: Readonly<Record<number, string>>;
  /** For an agent whose turns have another name than their rounds. */
  readonly turnsOf?: Readonly<Record<string, string>>;
  /** The round in which only a judge spoke. */
  readonly ruling?: number | undefined;
  /** What sets an agent apart from the others, such as "no vote". */
  readonly agents: Readonly<Record<string, string | undefined>>;
  /** How the decision came about, such as "consensus after 1 round, risk 85". */
  readonly basis: string;
  /** The rule that decided, as a sentence. */
  readonly rule?: string | undefined;
}

/** The parts of a stored config that name things. A user's own graph has none. */
export interface Method {
  readonly protocol?: string;
  readonly debate?: Partial<Config["debate"]>;
  readonly agents?: Readonly<Record<string, { readonly votes?: boolean }>>;
}

/** The name of the answer that a model call asks for. */
export function askedIn({ kind, request }: StepEvent): string | undefined {
  return kind === "model" ? (request as unknown as ChatRequest).format?.name : undefined;
}

/** What a basis means, where its one word doesn't say. */
function debateRule({ basis }: Decision, { screen, judge, threshold }: Method["debate"] = {}): string | undefined {
  if (basis === "screened" && screen)
    return `${screen.agent} opened alone and said benign with a risk under ${screen.below}, so no other agent was asked.`;
  if (basis === "judge" && judge) return `The votes stayed divided, so ${judge} heard the whole debate and decided.`;
  if (basis === "risk" && threshold !== undefined)
    return `The votes' mean risk decided, at a threshold of ${threshold}.`;
  if (basis === "majority") return "Enough votes agreed to end the debate, though not all.";
  if (basis === "deadlock") return "The votes were still divided at the end, so the rule for a deadlock decided.";
  return undefined;
}

export function namesOf({ decision, turns, steps }: LoggedReview, { protocol, debate, agents }: Method = {}): Names {
  const speakers = [...new Set(turns.map(({ agent }) => agent))];
  const rounds = roundsOf([...turns, ...steps.map(({ place }) => place)]);
  const named = (name: (round: number) => string): Names["rounds"] =>
    Object.fromEntries(rounds.map((round) => [round, name(round)]));
  const basis = (words: string): string =>
    decision.verdict === "unknown" ? decision.basis : [words, riskText(decision)].filter(Boolean).join(", ");

  if (protocol === "mavul") {
    const after = decision.rounds > 0 ? ` after ${count(decision.rounds, "self-reflection")}` : "";
    return {
      title: "Interactive refinement",
      rounds: named((round) => (round === 0 ? "Reasoning and acting" : `Self-reflection ${round}`)),
      agents: Object.fromEntries(speakers.map((agent, index) => [agent, index === 0 ? "prediction" : "feedback"])),
      turnsOf: Object.fromEntries(speakers.slice(1).map((agent) => [agent, "Feedback"])),
      basis: basis((decision.basis === "consensus" ? "agreement" : "final prediction") + after),
    };
  }
  const isAlone = speakers.length === 1 && rounds.every((round) => round === 0);
  const isUnanimous = decision.basis === "consensus";
  if (isAlone && (isUnanimous || decision.verdict === "unknown") && steps.some((step) => askedIn(step) === "purpose")) {
    return {
      title: "Retrieval and detection",
      rounds: named(() => "Knowledge-augmented detection"),
      agents: {},
      basis: basis("knowledge-augmented detection"),
    };
  }
  const rules = protocol === "debate" ? debate : undefined;
  const ruling = turns.find(({ agent }) => agent === rules?.judge)?.round;
  const roleOf = (seat: string): string | undefined => {
    if (seat === rules?.screen?.agent) return "screens";
    if (seat === rules?.judge) return "ruling";
    const hasNoVote = Object.entries(agents ?? {}).some(([name, { votes }]) => votes === false && isSeatOf(seat, name));
    return hasNoVote ? "no vote" : undefined;
  };
  return {
    title: "The debate",
    rounds: named((round) => (round === 0 ? "Opening" : round === ruling ? "Ruling" : `Round ${round}`)),
    ruling,
    agents: Object.fromEntries(speakers.map((seat) => [seat, roleOf(seat)])),
    basis: isAlone && isUnanimous ? basis("one opinion") : basisText(decision),
    rule: rules && debateRule(decision, rules),
  };
}
