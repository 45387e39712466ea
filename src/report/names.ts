// The words for a review's rounds, steps and basis. A method that is no debate gets its own paper's terms.
import { readYesNo } from "../../agents/reading/yes-no.js";
import type { ChatReply, ChatRequest } from "../../core/chat.js";
import type { Decision } from "../../core/decision.js";
import { turnKey } from "../../core/place.js";
import { isSeatOf } from "../../graphs/panel.js";
import type { Config } from "../config/schema.js";
import { basisText, count, riskText } from "../io/wording.js";
import type { StepEvent } from "../run/log/format.js";
import type { LoggedReview } from "../run/log/run.js";
import type { Names } from "./data.js";

/** The parts of a stored config that name things. A user's own graph has none. */
export interface Method {
  readonly protocol?: string;
  readonly debate?: Partial<Config["debate"]>;
  readonly agents?: Readonly<Record<string, { readonly votes?: boolean }>>;
}

/** By the name of the answer that a request asks for. */
const VUL_RAG_QUESTIONS = new Map([
  ["purpose", "Semantic query generation: abstract purpose"],
  ["behaviour", "Semantic query generation: detailed behavior"],
  ["cause", "Vulnerability cause"],
  ["fix", "Fixing solution"],
]);

function askedIn({ kind, request }: StepEvent): string | undefined {
  return kind === "model" ? (request as unknown as ChatRequest).format?.name : undefined;
}

/** A title for each step of the turns that Vul-RAG took, with its knowledge item and its answer. */
export function vulRagTitles({ steps, subject }: LoggedReview): Map<StepEvent, string> {
  const titles = new Map<StepEvent, string>();
  const turns = new Set(steps.filter((step) => askedIn(step) === "purpose").map(({ place }) => turnKey(place)));
  for (const turn of turns) {
    let items: readonly { readonly id?: string }[] = [];
    let answeredCauses = 0;
    const own = steps.filter(({ place }) => turnKey(place) === turn);
    for (const step of own.sort((a, b) => a.place.step - b.place.step)) {
      if (step.kind === "retrieval") {
        items = Array.isArray(step.value) ? step.value : [];
        titles.set(step, "Candidate knowledge retrieval and re-ranking");
      }
      const asked = askedIn(step) ?? "";
      const question = VUL_RAG_QUESTIONS.get(asked);
      if (!question) continue;
      if (asked !== "cause" && asked !== "fix") {
        titles.set(step, question);
        continue;
      }
      const reply = step.value as ChatReply | undefined;
      const answer = reply && !reply.cutOff ? readYesNo(reply, subject) : undefined;
      // A cause is asked for until it has an answer, and its item's fix only after that.
      const item = items[asked === "cause" ? answeredCauses : answeredCauses - 1]?.id ?? "a knowledge item";
      if (answer && asked === "cause") answeredCauses++;
      titles.set(step, `${question} of ${item}: ${answer ? (answer.yes ? "present" : "absent") : "no answer"}`);
    }
  }
  return titles;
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
  const rounds = [...new Set([...turns, ...steps.map(({ place }) => place)].map(({ round }) => round))];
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
