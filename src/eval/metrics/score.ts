import { append } from "../../../core/append.js";
import { bootstrap, type Estimate, ratio, wilson } from "./intervals.js";
import { hasRisk, type RiskMetricName, riskMetrics } from "./risk.js";
import type { Prediction } from "./tally.js";
import { type Counts, countNames, functionsIn, type MetricOptions, type Tally, tallyPredictions } from "./tally.js";

export type { Estimate, MetricOptions };

/** The pair accuracy of a fair coin tossed for each half. */
export const COIN = 0.25;

export const metricNames = [
  "pairAccuracy",
  "accuracy",
  "precision",
  "recall",
  "f1",
  "fpr",
  "balancedPrecision",
  "balancedRecall",
] as const;

export type MetricName = (typeof metricNames)[number];

/** Counts and metrics. `pairs` and `functions` count every repeat. */
export interface Figures {
  readonly pairs: Readonly<
    Record<"total" | "correct" | "bothVulnerable" | "bothBenign" | "reversed" | "unknown", number>
  >;
  readonly metrics: Readonly<Record<MetricName, Estimate>>;
  /** The `unknown` functions are also among the four outcomes, as they were scored. */
  readonly functions: Readonly<
    Record<"total" | "truePositives" | "falsePositives" | "falseNegatives" | "trueNegatives" | "unknown", number>
  >;
  /** Distinct pairs and single functions, and the most repeats of any. */
  readonly samples: Readonly<Record<"pairs" | "singles" | "repeats", number>>;
  /** The share of functions with the verdict `vulnerable`. */
  readonly judgedVulnerable: Estimate;
  /** P-C minus P-R, which is 0 for any detector that can't tell the halves apart. */
  readonly correctMinusReversed: Estimate;
}

/** How well some predictions did, with 95% intervals. */
export interface Score extends Figures {
  /** With those that rank the functions by risk, which are `null` if no function has one. */
  readonly metrics: Readonly<Record<MetricName | RiskMetricName, Estimate>>;
  /** The functions that have a risk, and those that have none. */
  readonly risks: Readonly<Record<"stated" | "missing", number>>;
  /** A coin's pair accuracy, or `null` without pairs. */
  readonly coin: number | null;
  /** Largest first, with `null` for the samples that have no CWE. Empty if none has one. */
  readonly byCwe: readonly (Figures & { readonly cwe: string | null })[];
  readonly unknownAsBenign: boolean;
  readonly seed: number;
}

type Statistic = (counts: Counts) => number | null;

const precision: Statistic = (c) => ratio(c.truePositives, c.truePositives + c.falsePositives);
const recall: Statistic = (c) => ratio(c.truePositives, c.truePositives + c.falseNegatives);
const benignPrecision: Statistic = (c) => ratio(c.trueNegatives, c.trueNegatives + c.falseNegatives);
const benignRecall: Statistic = (c) => ratio(c.trueNegatives, c.trueNegatives + c.falsePositives);

function meanOf(first: Statistic, second: Statistic): Statistic {
  return (counts) => {
    const [a, b] = [first(counts), second(counts)];
    return a === null || b === null ? null : (a + b) / 2;
  };
}

export function figuresOf(tallies: readonly Tally[], seed: number): Figures {
  const { total, estimate } = bootstrap(tallies, countNames, seed);
  const { correct, bothVulnerable, bothBenign, reversed } = total;
  const { truePositives, falsePositives, falseNegatives, trueNegatives, unknownFunctions: unknown } = total;
  const pairs = tallies.filter((tally) => tally.pairs > 0).length;
  const repeats = tallies.reduce((most, tally) => Math.max(most, tally.repeats), 0);
  return {
    pairs: { total: total.pairs, correct, bothVulnerable, bothBenign, reversed, unknown: total.unknownPairs },
    metrics: {
      // Repeats of a pair are not independent trials, so they leave the interval as wide as it was.
      pairAccuracy: wilson(ratio(correct, total.pairs), pairs),
      accuracy: estimate((c) => ratio(c.truePositives + c.trueNegatives, functionsIn(c))),
      precision: estimate(precision),
      recall: estimate(recall),
      f1: estimate((c) => ratio(2 * c.truePositives, 2 * c.truePositives + c.falsePositives + c.falseNegatives)),
      fpr: estimate((c) => ratio(c.falsePositives, c.falsePositives + c.trueNegatives)),
      balancedPrecision: estimate(meanOf(precision, benignPrecision)),
      balancedRecall: estimate(meanOf(recall, benignRecall)),
    },
    functions: { total: functionsIn(total), truePositives, falsePositives, falseNegatives, trueNegatives, unknown },
    samples: { pairs, singles: tallies.length - pairs, repeats },
    judgedVulnerable: estimate((c) => ratio(c.flagged, functionsIn(c))),
    correctMinusReversed: estimate((c) => ratio(c.correct - c.reversed, c.pairs)),
  };
}

function byCwe(tallies: readonly Tally[], seed: number): Score["byCwe"] {
  const groups = new Map<string, Tally[]>();
  for (const tally of tallies) append(groups, tally.cwe ?? "", tally);
  if (groups.size === 1 && groups.has("")) return [];
  return [...groups]
    .sort(
      ([a, as], [b, bs]) => Number(!a) - Number(!b) || bs.length - as.length || a.length - b.length || (a < b ? -1 : 1),
    )
    .map(([cwe, group]) => ({ cwe: cwe || null, ...figuresOf(group, seed) }));
}

/** Scores verdicts on pairs or on single labelled functions. Their order makes no difference. */
export function scorePredictions(predictions: Iterable<Prediction>, options: MetricOptions = {}): Score {
  const all = [...predictions];
  const tallies = [...tallyPredictions(all, options).values()];
  const { seed = 0, unknownAsBenign = false } = options;
  const figures = figuresOf(tallies, seed);
  const coin = figures.pairs.total > 0 ? COIN : null;
  const metrics = { ...figures.metrics, ...riskMetrics(all, seed) };
  const stated = all.filter(hasRisk).length;
  const risks = { stated, missing: all.length - stated };
  return { ...figures, metrics, risks, coin, byCwe: byCwe(tallies, seed), unknownAsBenign, seed };
}
