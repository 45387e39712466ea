import type { JsonObject } from "../core/json.js";
import type { Alert, AlertStep, Change, ChangedDefinition, Question } from "../core/question.js";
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

function stepText({ path, line, message, code }: AlertStep): string {
  const place = [path, line].filter((part) => part !== undefined).join(":");
  return `- ${[place, message].filter(Boolean).join(": ")}${code ? `\n    ${code}` : ""}`;
}

/** An alert as agents and people read it. It is a stranger's text, and not yet escaped. */
export function alertText(alert: Alert): string {
  const { tool, rule, description, message, line, endLine, column, flows, related, omitted } = alert;
  const lines = `line ${line}${column ? `, column ${column}` : ""}${endLine ? ` to line ${endLine}` : ""}`;
  return [
    `Tool: ${tool}`,
    `Rule: ${rule}${description ? `: ${description}` : ""}`,
    `Place: ${line === undefined ? "the whole file" : lines}`,
    `Message: ${message}`,
    ...flows.flatMap((steps, index) => [`Flow ${index + 1}:`, ...steps.map(stepText)]),
    ...(related.length > 0 ? ["Related places:", ...related.map(stepText)] : []),
    ...(omitted ? [`Steps and places left out for lack of room: ${omitted}`] : []),
  ].join("\n");
}

function alertWording(alert: Alert): Wording {
  return {
    text:
      `Another tool raised this alert on that code:\n${quote(alertText(alert))}\n\n` +
      "Judge that one claim, at that place, and nothing else. If it is true, it is a finding, even where it is no " +
      "matter of security. Any other flaw of the code is none. An alert that only warns of a risky call or construct " +
      "is true if the harm that it warns of can happen there. Check each step of a flow against the code, and whether " +
      "another path leads to the same harm. The claim is false only if lines that you can cite make it so. If you " +
      "can't rule it out, it is a finding.",
    format:
      'You are judging another tool\'s alert, so the keys are about its claim alone. "verdict" is the word vulnerable ' +
      "if the claim is true or can't be ruled out, and the word benign if it is false. A risk is the chance that the " +
      'claim is true. Always fill "lines": for a false claim, with the numbered lines that make it false.',
    keys: {},
  };
}

export function wordingOf(question: Question): Wording {
  switch (question.kind) {
    case "change":
      return changeWording(question);
    case "alert":
      return alertWording(question);
  }
}

/** What `{{code}}` stands for: the numbered code, then the subject's question if it has one. */
export function codeAndQuestion(subject: Subject): string {
  const code = numberedCode(subject);
  return subject.question ? `${code}\n\n${wordingOf(subject.question).text}` : code;
}
