import { visible } from "../../io/wording.js";
import type { Names } from "../../run/print/names.js";
import type { Row } from "../data.js";

export { ageText, count, dollars, listText, number, riskText, severityText, visible } from "../../io/wording.js";

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function turnName({ rounds, turnsOf = {} }: Names, { agent, round }: { agent: string; round: number }): string {
  return (Object.hasOwn(turnsOf, agent) ? turnsOf[agent] : rounds[round]) as string;
}

/** An agent's or a decision's verdict on an alert is about its claim. */
export function verdictText(verdict: Row["verdict"], isOfAlert: boolean): string {
  if (!isOfAlert || verdict === "unknown") return verdict;
  return verdict === "vulnerable" ? "claim true" : "claim false";
}

/** What becomes of an alert, and the colour and shape that show it. */
export const ALERT_STATUSES = {
  confirmed: {
    label: "confirmed",
    look: "vulnerable",
    meaning: "The alert stands: its claim was found true, or could not be ruled out.",
  },
  open: {
    label: "still open",
    look: "open",
    meaning:
      "The alert stands. It is dismissed only if every agent calls its claim false, and cites the lines that make it so.",
  },
  unknown: {
    label: "unknown",
    look: "unknown",
    meaning: "The alert got no verdict that counts, so it is not dismissed.",
  },
  suppressed: {
    label: "suppressed",
    look: "open",
    meaning: "The alert came with a suppression. The agents did not dismiss it.",
  },
  dismissed: {
    label: "dismissed",
    look: "benign",
    meaning: "The alert is dismissed: every agent cited lines that make its claim false.",
  },
} as const;

/** A scanned function's file and line, or a benchmark's sample. */
export function placeText({ path, startLine, known, alert, repeat }: Row): string {
  const place = known ? known.pair : path && `${path}:${alert?.line ?? startLine}`;
  return visible([place, repeat > 0 && `repeat ${repeat}`].filter(Boolean).join(" · "));
}
