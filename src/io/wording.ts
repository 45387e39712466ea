// Shared by the terminal and the report's page, so it imports nothing of Node's.

import type { Decision } from "../../core/decision.js";

/** Control characters but tab and line feed, and the marks that reorder text. */
const HIDDEN = /[^\P{Cc}\t\n]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that would command a terminal, or make code or a name read as something else. */
export function visible(text: string): string {
  return text.replace(HIDDEN, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Made once and on first use: making a format is slow, and progress lines format numbers at every turn. */
let grouping: Intl.NumberFormat | undefined;

export function number(amount: number): string {
  grouping ??= new Intl.NumberFormat("en-US");
  return grouping.format(amount);
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${number(amount)} ${amount === 1 ? noun : plural}`;
}

/** Such as "risk 36.7". Empty where none was stated. */
export function riskText({ risk }: Pick<Decision, "risk">): string {
  return risk === undefined ? "" : `risk ${Number(risk.toFixed(1))}`;
}

/** Such as "high severity". Empty where none was stated. */
export function severityText({ severity }: Pick<Decision, "severity">): string {
  return severity ? `${severity} severity` : "";
}

/** How a decision came about, such as "consensus after 1 round, risk 85". */
export function basisText(decision: Pick<Decision, "verdict" | "basis" | "rounds" | "risk">): string {
  const { verdict, basis, rounds } = decision;
  const after = verdict === "unknown" || rounds === 0 ? "" : ` after ${count(rounds, "round")}`;
  const risk = riskText(decision);
  if (basis === "risk" && risk) return risk + after;
  return [basis + after, risk].filter(Boolean).join(", ");
}

export function dollars(cost: number | null): string {
  return cost === null ? "unknown" : `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
}

export function listText(words: readonly string[]): string {
  return new Intl.ListFormat("en").format(words);
}

/** What a change has to do with a flaw. */
export function ageText(introduced: boolean): string {
  return introduced ? "introduced by the change" : "older than the change";
}

/** Such as "a.c:12". An alert may name no line, or no file. */
export function alertPlaceText({ path, line }: { readonly path: string; readonly line?: number | undefined }): string {
  return `${path || "(no file)"}${line ? `:${line}` : ""}`;
}
