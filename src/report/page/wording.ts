import type { Decision } from "../../../core/decision.js";
import { count, visible } from "../../io/wording.js";
import type { Row } from "../data.js";

export { count, dollars, number, visible } from "../../io/wording.js";

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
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
