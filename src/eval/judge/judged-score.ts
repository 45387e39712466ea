import type { Run } from "../../run/log/run.js";
import type { SpendingReport } from "../../run/log/spending.js";
import { predictionOf, predictionsOf } from "../about.js";
import { type ErrorRate, errorRateOf } from "../metrics/error-rate.js";
import { type MetricOptions, type Score, scorePredictions } from "../metrics/score.js";
import type { Prediction } from "../metrics/tally.js";
import type { Ruling, Rulings } from "./rulings.js";

/** A run's figures once each finding has been checked against the known flaw. */
export interface JudgedScore extends Score {
  /** The judge's model, or `cwe`. */
  readonly by: string;
  /** The folder of the judge's own run. The CWE-only ruling has neither this nor `spending`. */
  readonly run: string | null;
  readonly spending: SpendingReport | null;
  readonly errorRate: ErrorRate;
  /** Findings without a ruling. Each is `unknown`, even where unknown verdicts are scored as benign. */
  readonly unruled: number;
  readonly rulings: readonly Ruling[];
}

export function judgedPredictions(run: Run, rulings: Rulings): Prediction[] {
  return Array.from(run.decisions(), (decided) => {
    const ruling = rulings.get(decided.subject.id, decided.repeat);
    if (!ruling) return predictionOf(decided, decided.decision.verdict);
    if (ruling.counts === null) return { ...predictionOf(decided, "unknown"), unruled: true };
    return predictionOf(decided, ruling.counts ? "vulnerable" : "benign");
  });
}

export function judgedScore(run: Run, rulings: Rulings, options: MetricOptions = {}): JudgedScore {
  const predictions = judgedPredictions(run, rulings);
  return {
    by: rulings.by,
    run: rulings.run?.folder ?? null,
    ...scorePredictions(predictions, options),
    errorRate: errorRateOf([...predictionsOf(run)], predictions, options),
    unruled: rulings.all.filter(({ counts }) => counts === null).length,
    spending: rulings.run?.spending() ?? null,
    rulings: rulings.all,
  };
}
