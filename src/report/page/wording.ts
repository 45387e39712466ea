import { visible } from "../../io/wording.js";
import type { Row } from "../data.js";

export { count, dollars, number, riskText, severityText, visible } from "../../io/wording.js";

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function listText(words: readonly string[]): string {
  return new Intl.ListFormat("en").format(words);
}

/** What a change has to do with a flaw. */
export function ageText(introduced: boolean): string {
  return introduced ? "introduced by the change" : "older than the change";
}

/** A scanned function's file and line, or a benchmark's sample. */
export function placeText({ path, startLine, known, repeat }: Row): string {
  const place = known ? known.pair : path && `${path}:${startLine}`;
  return visible([place, repeat > 0 && `repeat ${repeat}`].filter(Boolean).join(" · "));
}
