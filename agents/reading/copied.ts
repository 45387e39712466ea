import type { Subject } from "../../core/subject.js";
import { contextReferences } from "../context.js";
import { wordingOf } from "../question.js";
import { asSeen } from "./characters.js";

/** Only the words, so that a copy is known whatever its spacing, quotes and C escapes. */
function wordsOf(text: string): string {
  const words = asSeen(text)
    .toLowerCase()
    .replace(/\\[nrt]/g, " ")
    .match(/[\p{L}\p{N}_]+/gu);
  return ` ${words?.join(" ") ?? ""} `;
}

/** Makes a test of whether each of some phrases stands in the function under review, its question or its context. */
export function copiedFrom(subject: Subject | undefined): (phrases: readonly string[]) => boolean {
  if (!subject) return () => false;
  const asked = subject.question ? wordingOf(subject.question).text : "";
  const code = wordsOf([subject.code, asked, ...contextReferences(subject).map(({ text }) => text)].join("\n"));
  return (phrases) => phrases.every((phrase) => code.includes(wordsOf(phrase)));
}
