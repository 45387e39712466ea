import { InputError } from "../../../core/errors.js";
import type { Prediction } from "./prediction.js";

export interface MetricOptions {
  /** Score an `unknown` function as benign, as most papers do. By default it counts as the wrong label. */
  readonly unknownAsBenign?: boolean | undefined;
  /** The bootstrap's seed. Default: 0. */
  readonly seed?: number | undefined;
}

export const countNames = [
  "pairs",
  "correct",
  "bothVulnerable",
  "bothBenign",
  "reversed",
  "unknownPairs",
  "truePositives",
  "falsePositives",
  "falseNegatives",
  "trueNegatives",
  "flagged",
  "unknownFunctions",
] as const;

export type Counts = Record<(typeof countNames)[number], number>;

/** One pair or single function, summed over its repeats: what the bootstrap draws. */
export interface Tally extends Counts {
  repeats: number;
  cwe: string | undefined;
}

type Verdict = Prediction["verdict"];

function emptyTally(): Tally {
  return {
    pairs: 0,
    correct: 0,
    bothVulnerable: 0,
    bothBenign: 0,
    reversed: 0,
    unknownPairs: 0,
    truePositives: 0,
    falsePositives: 0,
    falseNegatives: 0,
    trueNegatives: 0,
    flagged: 0,
    unknownFunctions: 0,
    repeats: 0,
    cwe: undefined,
  };
}

function cellOf(vulnerable: Verdict, fixed: Verdict): keyof Counts {
  if (vulnerable === "unknown" || fixed === "unknown") return "unknownPairs";
  if (vulnerable === "vulnerable") return fixed === "benign" ? "correct" : "bothVulnerable";
  return fixed === "benign" ? "bothBenign" : "reversed";
}

function outcomeOf(label: boolean, verdict: Verdict): keyof Counts {
  if (label) return verdict === "vulnerable" ? "truePositives" : "falseNegatives";
  return verdict === "benign" ? "trueNegatives" : "falsePositives";
}

/** Each pair's or single function's counts, by its id. A pair goes under the CWE of its vulnerable half. */
export function tallyPredictions(
  predictions: Iterable<Prediction>,
  { unknownAsBenign }: MetricOptions = {},
): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  const seen = new Map<string, Verdict>();
  for (const { pair, repeat, label, verdict: given, cwe, unruled } of predictions) {
    const key = (half: boolean): string => `${Number(half)} ${repeat} ${pair}`;
    if (seen.has(key(label)))
      throw new InputError(`Pair "${pair}" has two predictions with label ${Number(label)} in repeat ${repeat}.`);
    const verdict = given === "unknown" && unknownAsBenign && !unruled ? "benign" : given;
    seen.set(key(label), verdict);
    const tally = tallies.get(pair) ?? emptyTally();
    tallies.set(pair, tally);
    tally.cwe = label ? (cwe ?? tally.cwe) : (tally.cwe ?? cwe);
    tally[outcomeOf(label, verdict)]++;
    if (given === "vulnerable") tally.flagged++;
    if (given === "unknown") tally.unknownFunctions++;
    const other = seen.get(key(!label));
    if (other === undefined) {
      tally.repeats++;
      continue;
    }
    tally.pairs++;
    tally[label ? cellOf(verdict, other) : cellOf(other, verdict)]++;
  }
  return tallies;
}

export function functionsIn(counts: Counts): number {
  return counts.truePositives + counts.falsePositives + counts.falseNegatives + counts.trueNegatives;
}
