import { z } from "zod";
import { InputError } from "./errors.js";
import { digest } from "./json.js";

export const subjectSchema = z.object({
  /** Unique in its run. */
  id: z.string(),
  code: z.string(),
  language: z.enum(["c", "cpp"]),
  /** The number of the code's first line. */
  startLine: z.int().positive(),
  name: z.string().optional(),
  path: z.string().optional(),
});

/** The function under review. It holds no label, CWE, CVE or commit message, so no agent can be shown one. */
export type Subject = z.infer<typeof subjectSchema>;

/** What a graph is invoked with, and what it hands to its agents. */
export interface CodeInput {
  readonly code: string;
  /** `c` unless set. */
  readonly language?: Subject["language"] | undefined;
  /** 1 unless set. */
  readonly startLine?: number | undefined;
}

export function subjectOf({ code, language = "c", startLine = 1 }: CodeInput): Subject {
  if (typeof code !== "string" || code.trim() === "") {
    throw new InputError("There is nothing to review: invoke the graph with { code }, the text of one function.");
  }
  return { id: digest([code, language, startLine]).slice(0, 16), code, language, startLine };
}

export function linesOf(code: string): string[] {
  return code.replace(/[\r\n]+$/, "").split(/\r\n|\r|\n/);
}

export function endLineOf({ code, startLine }: Subject): number {
  return startLine + linesOf(code).length - 1;
}
