import type { JsonObject } from "../core/json.js";
import type { Change, ChangedDefinition, Question } from "../core/question.js";
import type { Subject } from "../core/subject.js";
import { numberedCode, quote } from "./prompt-text.js";

/** How one kind of question is put to agents. */
interface Wording {
  /** Follows the numbered code in every prompt that asks for a judgement. */
  readonly text: string;
  /** Follows the persona's `format`, where the answer is an opinion. */
  readonly format: string;
  /** The JSON Schema of each key that `format` adds. */
  readonly keys: Readonly<Record<string, JsonObject>>;
}

function definitionText({ name, path, through, diff }: ChangedDefinition): string {
  const route = through === undefined ? "" : ` through ${JSON.stringify(through)}`;
  const lead = `The code depends${route} on ${JSON.stringify(name)} in ${JSON.stringify(path)}, which the change touched`;
  return diff === undefined ? `${lead}. That edit is too long to show.` : `${lead}:\n${quote(diff, "diff")}`;
}

function changeWording({ isNew, diff, definitions }: Change): Wording {
  const own = diff ? `What it did to this code:\n${quote(diff, "diff")}` : "It left the text of this code as it was.";
  const lead = "That is the code as it stands after a change. Judge whether it is vulnerable now.";
  return {
    text: [`${lead} ${isNew ? "The change added all of it." : own}`, ...definitions.map(definitionText)].join("\n\n"),
    format:
      'You are reviewing a change, so end the object with one more key, "introduced": the word yes if the change ' +
      "caused a flaw that you found, or made it worse or easier to reach; the word no if each flaw was there before, " +
      "just as it is now; the word unsure if you can't tell, or found none.",
    keys: { introduced: { type: "string", enum: ["yes", "no", "unsure"] } },
  };
}

export function wordingOf(question: Question): Wording {
  switch (question.kind) {
    case "change":
      return changeWording(question);
  }
}

/** What `{{code}}` stands for: the numbered code, then the subject's question if it has one. */
export function codeAndQuestion(subject: Subject): string {
  const code = numberedCode(subject);
  return subject.question ? `${code}\n\n${wordingOf(subject.question).text}` : code;
}
