import { InputError } from "./errors.js";
import { digest } from "./json.js";
import { languageNamed } from "./language.js";
import { linesOf } from "./lines.js";
import type { Question } from "./question.js";

/** Another function, or a definition, of the same program. */
export interface Neighbour {
  readonly name: string;
  readonly code: string;
  readonly path?: string | undefined;
}

/** The callers and callees that are shown beside a function, the most similar first. */
export interface Context {
  readonly callers: readonly Neighbour[];
  readonly callees: readonly Neighbour[];
  /** The macros, types and globals that it uses. */
  readonly definitions?: readonly Neighbour[] | undefined;
}

/** The function under review. It holds no label, CWE, CVE or commit message, so no agent can be shown one. */
export interface Subject {
  /** Unique in its run. */
  readonly id: string;
  readonly code: string;
  /** `c`, `cpp`, or any other label, such as `python`. */
  readonly language: string;
  /** The number of the code's first line. */
  readonly startLine: number;
  readonly name?: string | undefined;
  readonly path?: string | undefined;
  readonly context?: Context | undefined;
  readonly question?: Question | undefined;
}

/** What a graph is invoked with, and what it hands to its agents. */
export interface CodeInput {
  readonly code: string;
  /** Any label, such as `cpp` or `Python`. `c` unless set. */
  readonly language?: Subject["language"] | undefined;
  /** 1 unless set. */
  readonly startLine?: number | undefined;
}

export function subjectOf({ code, language: label, startLine = 1 }: CodeInput): Subject {
  if (typeof code !== "string" || code.trim() === "") {
    throw new InputError("There is nothing to review: invoke the graph with { code }, the text of one function.");
  }
  const language = languageNamed(label?.trim() || "c");
  return { id: digest([code, language, startLine]).slice(0, 16), code, language, startLine };
}

export function endLineOf({ code, startLine }: Subject): number {
  return startLine + linesOf(code).length - 1;
}
