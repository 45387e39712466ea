import type { Decision } from "../../../core/decision.js";
import type { Row } from "../data.js";

/** Control characters but tab and line breaks, and the marks that reorder text. */
const HIDDEN = /[^\P{Cc}\t\r\n]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that would make code or a name read as something else. */
export function visible(text: string): string {
  return text.replace(HIDDEN, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const NUMBERS = new Intl.NumberFormat("en-US");

export function number(amount: number): string {
  return NUMBERS.format(amount);
}

export function count(amount: number, noun: string): string {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function dollars(cost: number): string {
  return `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
}

export function roundName(round: number): string {
  return round === 0 ? "Opening" : `Round ${round}`;
}

export function basisText({ verdict, basis, rounds }: Pick<Decision, "verdict" | "basis" | "rounds">): string {
  return verdict === "unknown" || rounds === 0 ? basis : `${basis} after ${count(rounds, "round")}`;
}

/** A scanned function's file and line, or a benchmark's sample. */
export function placeText({ path, startLine, known, repeat }: Row): string {
  const place = known ? known.pair : path && `${path}:${startLine}`;
  return visible([place, repeat > 0 && `repeat ${repeat}`].filter(Boolean).join(" · "));
}
