import type { Decision } from "../../../core/decision.js";
import { InputError } from "../../../core/errors.js";

/** One verdict on one labelled function. */
export interface Prediction {
  /** The two halves of a pair share it. A single labelled function has it to itself. */
  readonly pair: string;
  readonly repeat: number;
  /** Whether the function is vulnerable. */
  readonly label: boolean;
  readonly verdict: Decision["verdict"];
  /** From 0 to 100. */
  readonly risk?: number | undefined;
  /** The CWE that per-CWE tables count it under. */
  readonly cwe?: string | undefined;
  /** The verdict is `unknown` for want of a judge's ruling or of a risk. `unknownAsBenign` doesn't apply to it. */
  readonly unruled?: boolean;
}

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

const NO_COUNTS = Object.fromEntries(countNames.map((name) => [name, 0])) as Counts;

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
    const tally = tallies.get(pair) ?? { ...NO_COUNTS, repeats: 0, cwe: undefined };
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
