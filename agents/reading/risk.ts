import type { Verdict } from "../../core/decision.js";

/** A line such as "Risk: 85%" or "**Risk score:** 85". The words after the label are its first group. */
const RISK_LINE = /^[ \t#*_+-]{0,12}risk(?: score)?[*_]{0,3} ?[:=：][*_ \t]{0,6}([^\n]{1,200})/gim;
/** A number, perhaps its scale, and then nothing but the end or a remark. */
const RISK =
  /^(\d{1,3}(?:\.\d{1,17})?)( ?(?:%|percent|(?:\/|out of) ?100))?[*_]{0,3}(?:[.,;]?$|[.,;] \D| \([^\d]*\)\.?$| [-–—] \D)/i;

/** The lines of a reply's prose that state a risk. */
export function riskLinesIn(prose: string): { start: number; end: number; words: string }[] {
  return [...prose.matchAll(RISK_LINE)].map(({ index, 0: line, 1: words = "" }) => ({
    start: index,
    end: index + line.length,
    words,
  }));
}

function percentIn(stated: unknown, verdict: Verdict): number | undefined {
  if (typeof stated !== "number" && typeof stated !== "string") return undefined;
  const [, digits, scale] = RISK.exec(String(stated).slice(0, 200).trim()) ?? [];
  const risk = Number(digits);
  // 0.85 may mean 85%, and so may the 1 beside "vulnerable" mean 100%. Read as percent, either would clear code.
  const mayBeFraction = risk > 0 && (risk < 1 || (risk === 1 && verdict === "vulnerable"));
  return risk <= 100 && (scale || !mayBeFraction) ? risk : undefined;
}

/** The risk that a reply states, if every statement of it is the same clear percentage. */
export function readRisk(stated: readonly unknown[], verdict: Verdict): number | undefined {
  const [risk, ...others] = stated.map((one) => percentIn(one, verdict));
  return others.every((other) => other === risk) ? risk : undefined;
}
