import { readYesNo } from "../../agents/reading/yes-no.js";
import type { ChatReply } from "../../core/chat.js";
import { turnKey } from "../../core/place.js";
import type { StepEvent } from "../run/log/format.js";
import type { LoggedReview } from "../run/log/run.js";
import { askedIn } from "../run/print/names.js";

/** By the name of the answer that a request asks for. */
const VUL_RAG_QUESTIONS = new Map([
  ["purpose", "Semantic query generation: abstract purpose"],
  ["behaviour", "Semantic query generation: detailed behavior"],
  ["cause", "Vulnerability cause"],
  ["fix", "Fixing solution"],
]);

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
