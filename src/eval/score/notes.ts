import type { Note } from "../../io/tables/document.js";
import { count } from "../../io/terminal/text.js";
import { number } from "../../io/wording.js";
import type { LeakReport } from "../leak-guard.js";
import type { Figures, Score } from "../metrics/score.js";

/** Such as "435 pairs, 3 repeats". */
export function samplesText({ pairs, singles, repeats }: Figures["samples"]): string {
  return [
    (pairs > 0 || singles === 0) && count(pairs, "pair"),
    singles > 0 && count(singles, "single function"),
    repeats > 1 && count(repeats, "repeat"),
  ]
    .filter(Boolean)
    .join(", ");
}

/** Whatever in the predictions makes the figures mean less than they seem to. */
export function predictionWarnings({ functions, samples }: Figures, unknownAsBenign: boolean): Note[] {
  const rule = unknownAsBenign
    ? "Each is scored as benign, as asked."
    : "Each counts as the wrong label. Most papers score them as benign: score --unknown-as-benign.";
  const notes = [
    functions.unknown > 0 &&
      `The verdict is unknown for ${number(functions.unknown)} of ${count(functions.total, "function")}. ${rule}`,
    samples.pairs > 0 &&
      samples.singles > 0 &&
      `The pair figures leave out ${count(samples.singles, "function")} with no other half. The other metrics count every function.`,
  ];
  return notes.filter((note) => note !== false).map((note) => ({ note, warning: true }));
}

export function thresholdNote(threshold: number): Note {
  const note = `Scored by risk: vulnerable from ${threshold} up. A function with no risk is never cleared: it is unknown unless its verdict is vulnerable.`;
  return { note };
}

/** Nothing if every function has a risk, or none has. */
export function missingRiskWarnings({ risks: { stated, missing } }: Pick<Score, "risks">, prefix = ""): Note[] {
  if (stated === 0 || missing === 0) return [];
  const note = `${prefix}There is no risk for ${number(missing)} of ${count(stated + missing, "function")}. The metrics of risk give each the worst rank for its label.`;
  return [{ note, warning: true }];
}

export function leftOutNote(functions: number): Note {
  const what = "callers, callees, knowledge or tool output were left out to fit a model's context";
  return { note: `For ${count(functions, "function")}, ${what}. "vulmoot replay" names them.`, warning: true };
}

export function hintNote(hint: string): string {
  return hint === "truth"
    ? "A hint from the truth was given: each function came with its pair's CWE, which a real review would not have."
    : `A hint was given: each function came with ${hint}.`;
}

export function leakNote({ on, functionsAffected, entriesExcluded, unguarded, functionsLeaked }: LeakReport): Note {
  const leaked = `${count(functionsLeaked, "function")} got knowledge with the same CVE or fixing commit, or a near copy of the code.`;
  if (!on) return { note: `The leak guard was off. ${leaked}`, warning: true };
  const excluded = `${count(entriesExcluded, "knowledge entry", "knowledge entries")} from the searches for ${count(functionsAffected, "function")}`;
  const note = `Leak guard: on. It excluded ${entriesExcluded === 0 ? "nothing" : excluded}.`;
  if (unguarded.length === 0)
    return functionsLeaked > 0 ? { note: `${note} Even so, ${leaked}`, warning: true } : { note };
  return { note: `${note} It could not guard ${unguarded.join(", ")}, and ${leaked}`, warning: true };
}
