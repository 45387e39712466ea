import { bootstrap, type Estimate, ratio, Z } from "./intervals.js";
import { functionsIn, type Tally } from "./tally.js";

/** A second detector against a first, on the samples that both judged. */
export interface Difference {
  /** `accuracy` when they share only single functions. */
  readonly metric: "pairAccuracy" | "accuracy";
  readonly shared: number;
  /** Samples that the second gets right in a larger share of its repeats than the first. */
  readonly better: number;
  readonly worse: number;
  /** The second's metric minus the first's. */
  readonly difference: Estimate;
  /** Exact McNemar, two-sided. */
  readonly p: number;
}

/** Twice the smaller tail of a fair binomial. It works from the largest term's logarithm, so nothing overflows. */
export function mcNemar(better: number, worse: number): number {
  const [trials, fewer] = [better + worse, Math.min(better, worse)];
  if (Math.abs(better - worse) <= 1) return 1;
  let logLargest = -trials * Math.LN2;
  for (let k = 1; k <= fewer; k++) logLargest += Math.log((trials - k + 1) / k);
  let tail = 0;
  for (let k = fewer, term = 1; k >= 0; k--) {
    tail += term;
    term *= k / (trials - k + 1);
  }
  return Math.min(1, Math.exp(logLargest + Math.log(2 * tail)));
}

/** The 80th percentile of the standard normal distribution. */
const Z_POWER = 0.8416212335729143;

/**
 * The samples with which the test finds a true difference of the size seen, at the 5% level, 4 times in 5: Connor's
 * formula (1987) with a continuity correction. `null` if no difference was seen.
 */
export function samplesToTell({
  better,
  worse,
  shared,
}: Pick<Difference, "better" | "worse" | "shared">): number | null {
  if (better === worse) return null;
  const [discordant, gap] = [(better + worse) / shared, Math.abs(better - worse) / shared];
  const spread = Z * Math.sqrt(discordant) + Z_POWER * Math.sqrt(discordant - gap ** 2);
  return Math.ceil((spread / gap) ** 2 + 2 / gap);
}

function kindOf(tally: Tally | undefined): "pair" | "vulnerable" | "benign" | undefined {
  if (!tally) return undefined;
  if (tally.pairs > 0) return "pair";
  return tally.truePositives + tally.falseNegatives > 0 ? "vulnerable" : "benign";
}

/** Each side cut down to the samples that all sides have, with the same labels, in one order. */
export function sharedTallies(sides: readonly ReadonlyMap<string, Tally>[]): Tally[][] {
  const ids = [...(sides[0] ?? [])]
    .filter(([id, tally]) => sides.every((side) => kindOf(side.get(id)) === kindOf(tally)))
    .map(([id]) => id);
  return sides.map((side) => ids.map((id) => side.get(id) as Tally));
}

/** Tests `second` against `first`, both from `sharedTallies`. Each sample counts once, however many repeats it has. */
export function compareTallies(first: readonly Tally[], second: readonly Tally[], seed = 0): Difference {
  const paired = first.some(({ pairs }) => pairs > 0);
  const right = (tally: Tally): number => (paired ? tally.correct : tally.truePositives + tally.trueNegatives);
  const tries = (tally: Tally): number => (paired ? tally.pairs : functionsIn(tally));
  const units = first
    .map((a, index) => {
      const b = second[index] as Tally;
      return { firstRight: right(a), firstTries: tries(a), secondRight: right(b), secondTries: tries(b) };
    })
    .filter(({ firstTries }) => firstTries > 0);
  const gain = (c: (typeof units)[number]): number | null =>
    ratio(c.secondRight * c.firstTries - c.firstRight * c.secondTries, c.firstTries * c.secondTries);
  const better = units.filter((unit) => (gain(unit) ?? 0) > 0).length;
  const worse = units.filter((unit) => (gain(unit) ?? 0) < 0).length;
  return {
    metric: paired ? "pairAccuracy" : "accuracy",
    shared: units.length,
    better,
    worse,
    difference: bootstrap(units, ["firstRight", "firstTries", "secondRight", "secondTries"], seed).estimate(gain),
    p: mcNemar(better, worse),
  };
}
