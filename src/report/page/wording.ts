import { visible } from "../../io/wording.js";
import type { Row } from "../data.js";

export { basisText, count, dollars, number, riskText, severityText, visible } from "../../io/wording.js";

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function roundName(round: number): string {
  return round === 0 ? "Opening" : `Round ${round}`;
}

/** A scanned function's file and line, or a benchmark's sample. */
export function placeText({ path, startLine, known, repeat }: Row): string {
  const place = known ? known.pair : path && `${path}:${startLine}`;
  return visible([place, repeat > 0 && `repeat ${repeat}`].filter(Boolean).join(" · "));
}
