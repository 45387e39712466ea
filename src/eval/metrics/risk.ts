import { append } from "../../../core/append.js";
import { InputError } from "../../../core/errors.js";
import { type Estimate, estimateFrom, ratio, resampledWeights, wilson } from "./intervals.js";
import type { Prediction } from "./tally.js";

export const riskMetricNames = ["auc", "averagePrecision", "vdScore", "pairRanking"] as const;

export type RiskMetricName = (typeof riskMetricNames)[number];

/** The most false positives that `vdScore` allows, as in PrimeVul. */
const VD_FPR = 0.005;

/** What flagging every function from one risk up gives. */
export interface CurvePoint {
  /** Infinite for the functions that have no risk. */
  readonly risk: number;
  readonly fpr: number;
  readonly recall: number;
  readonly precision: number;
}

/** A missing risk takes the worst place for its label, as an unknown verdict is the wrong one. */
function rankOf({ risk, label }: Prediction): number {
  return risk ?? (label ? -Infinity : Infinity);
}

/** The predictions of each pair or single function, in an order that doesn't depend on the input's. */
function unitsOf(predictions: readonly Prediction[]): Prediction[][] {
  const units = new Map<string, Prediction[]>();
  for (const prediction of predictions) append(units, prediction.pair, prediction);
  return [...units].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, unit]) => unit);
}

/** Gives the curve, from the highest risk down, with each unit counted as often as its weight says. */
function curveMaker(units: readonly Prediction[][]): (weights?: Uint32Array) => CurvePoint[] {
  const ranked = units
    .flatMap((unit, index) => unit.map((one) => ({ index, label: one.label, risk: rankOf(one) })))
    .sort((a, b) => (a.risk === b.risk ? 0 : b.risk - a.risk));
  return (weights) => {
    const steps: { risk: number; hits: number; alarms: number }[] = [];
    let [hits, alarms] = [0, 0];
    ranked.forEach(({ index, label, risk }, at) => {
      if (label) hits += weights?.[index] ?? 1;
      else alarms += weights?.[index] ?? 1;
      if (ranked[at + 1]?.risk !== risk && hits + alarms > 0) steps.push({ risk, hits, alarms });
    });
    if (hits === 0 || alarms === 0) return [];
    return steps.map((step) => ({
      risk: step.risk,
      fpr: step.alarms / alarms,
      recall: step.hits / hits,
      precision: step.hits / (step.hits + step.alarms),
    }));
  };
}

function areasOf(curve: readonly CurvePoint[]): Record<Exclude<RiskMetricName, "pairRanking">, number> | undefined {
  if (curve.length === 0) return undefined;
  const areas = { auc: 0, averagePrecision: 0, vdScore: 1 };
  let last = { fpr: 0, recall: 0 };
  for (const point of curve) {
    areas.auc += ((point.fpr - last.fpr) * (point.recall + last.recall)) / 2;
    areas.averagePrecision += (point.recall - last.recall) * point.precision;
    if (point.fpr <= VD_FPR) areas.vdScore = 1 - point.recall;
    last = point;
  }
  return areas;
}

/** For each repeat that has both halves: 1 if the vulnerable half has the higher risk, a half for a tie, else 0. */
function winsOf(unit: readonly Prediction[]): number[] {
  const fixed = new Map(unit.filter(({ label }) => !label).map((one) => [one.repeat, rankOf(one)]));
  return unit.flatMap((one) => {
    const other = fixed.get(one.repeat);
    return one.label && other !== undefined ? [rankOf(one) === other ? 0.5 : Number(rankOf(one) > other)] : [];
  });
}

export function hasRisk({ risk }: Prediction): boolean {
  return risk !== undefined;
}

/** The points of the ROC and precision-recall curves. Empty without a risk, or without both labels. */
export function riskCurve(predictions: readonly Prediction[]): CurvePoint[] {
  return predictions.some(hasRisk) ? curveMaker(unitsOf(predictions))() : [];
}

/** How well the risks rank the functions, whatever the verdicts. All are `null` if no function has a risk. */
export function riskMetrics(predictions: readonly Prediction[], seed: number): Record<RiskMetricName, Estimate> {
  const units = predictions.some(hasRisk) ? unitsOf(predictions) : [];
  const curve = curveMaker(units);
  const whole = areasOf(curve());
  const resamples = whole ? Array.from(resampledWeights(units.length, seed), (drawn) => areasOf(curve(drawn))) : [];
  const estimate = (name: keyof NonNullable<typeof whole>): Estimate =>
    estimateFrom(
      whole?.[name] ?? null,
      resamples.map((areas) => areas?.[name] ?? null),
    );
  const pairs = units.map(winsOf).filter((wins) => wins.length > 0);
  const won = pairs.flat().reduce((sum, win) => sum + win, 0);
  return {
    auc: estimate("auc"),
    averagePrecision: estimate("averagePrecision"),
    vdScore: estimate("vdScore"),
    pairRanking: wilson(ratio(won, pairs.flat().length), pairs.length),
  };
}

export function checkThreshold(threshold: unknown): void {
  if (threshold === undefined || (typeof threshold === "number" && threshold >= 0 && threshold <= 100)) return;
  throw new InputError(`threshold is ${String(threshold)}. It must be a number from 0 to 100.`);
}

/** The verdicts if the risk decides: vulnerable from `threshold` up. Without a risk, `benign` becomes `unknown`. */
export function atThreshold(predictions: Iterable<Prediction>, threshold: number): Prediction[] {
  return Array.from(predictions, (prediction): Prediction => {
    const { risk, verdict } = prediction;
    if (risk !== undefined) return { ...prediction, verdict: risk >= threshold ? "vulnerable" : "benign" };
    return verdict === "benign" ? { ...prediction, verdict: "unknown", unruled: true } : prediction;
  });
}
