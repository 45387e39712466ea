// The parts of a decision or an opinion, as every command prints them.

import { append } from "../../../core/append.js";
import type { Decision, Opinion } from "../../../core/decision.js";
import { linesOf } from "../../../core/lines.js";
import { endLineOf, type Subject } from "../../../core/subject.js";
import { oneLine, type Paint, paragraph, plain } from "../../io/terminal/text.js";
import { basisText as basisWords, severityText } from "../../io/wording.js";

const COLOURS = { vulnerable: "red", benign: "green", unknown: "yellow" } as const;

export function verdictText(verdict: Decision["verdict"], paint: Paint): string {
  return paint(COLOURS[verdict], verdict);
}

/** How a decision came about, on one line, whatever a graph gave as its basis. */
export function basisText(decision: Parameters<typeof basisWords>[0]): string {
  return oneLine(basisWords(decision));
}

export function subjectText(subject: Subject): string {
  const place = `${subject.path ?? "lines"}:${subject.startLine}-${endLineOf(subject)}`;
  return oneLine(subject.name ? `${place} ${subject.name}` : subject.id);
}

/** Such as "high severity; CWE-787; lines 3, 4; ARR30-C". */
export function citationsText({
  severity,
  cwe,
  lines,
  cites,
}: Pick<Opinion, "severity" | "cwe" | "lines" | "cites">): string {
  const where = lines.length > 0 ? `${lines.length === 1 ? "line" : "lines"} ${lines.join(", ")}` : "";
  return oneLine([severityText({ severity }), cwe.join(", "), where, cites.join(", ")].filter(Boolean).join("; "));
}

/** A suggested fix, which may be code, so it is not wrapped. Empty if there is none. */
export function fixText({ fix }: Pick<Opinion, "fix">, indent: number): string {
  return fix ? plain(`Suggested fix: ${fix}`).replace(/^/gm, " ".repeat(indent)) : "";
}

/** The function's lines behind their numbers: all of them, or `only` those. */
export function codeText({ code, startLine }: Subject, only?: readonly number[]): string {
  const lines = linesOf(code).map((text, index) => ({ text, number: startLine + index }));
  return lines
    .filter(({ number }) => only?.includes(number) ?? true)
    .map(({ text, number }) => `  ${String(number).padStart(5)} | ${plain(text)}`)
    .join("\n");
}

/** A block for each reason: its headings, then the reason once. An interrupt can leave thousands with the same one. */
export function groupedByReason(entries: readonly { readonly heading: string; readonly reason: string }[]): string[] {
  const byReason = new Map<string, string[]>();
  for (const { heading, reason } of entries) append(byReason, reason, heading);
  return Array.from(byReason, ([reason, headings]) => [...headings, paragraph(reason, 2)].join("\n").trimEnd());
}
