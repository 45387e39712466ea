import type { Estimate } from "../eval/metrics/intervals.js";
import { COIN, type Figures } from "../eval/metrics/score.js";
import { FIGURE_TITLES } from "../eval/score/score-tables.js";
import type { Cell } from "../io/tables/document.js";
import type { Figure, Key } from "./figures-data.js";

/** A figure without the `subject` and `warnings`, which `figures.ts` adds from its runs. */
export interface Draft extends Omit<Figure, "subject" | "warnings" | "notes" | "table"> {
  readonly notes?: readonly string[];
  readonly table: readonly (readonly Cell[])[];
}

/** The one score by which runs, rounds and CWEs are set side by side. */
export interface MainMetric {
  readonly paired: boolean;
  readonly title: string;
  /** What a coin scores. */
  readonly coin: number;
  readonly coinKey: Key;
  of(score: Figures): Estimate;
}

export const ESTIMATE_KEY: Key = { mark: "estimate", label: "Measured, with its 95% interval" };

/** Pair accuracy, unless one of the scores has no pairs. */
export function mainMetricOf(scores: readonly Figures[]): MainMetric {
  const paired = scores.every(({ pairs }) => pairs.total > 0);
  const metric = paired ? "pairAccuracy" : "accuracy";
  const coin = paired ? COIN : 0.5;
  return {
    paired,
    title: FIGURE_TITLES[metric],
    coin,
    coinKey: { mark: "reference", label: `A coin (${coin * 100}%)` },
    of: ({ metrics }) => metrics[metric],
  };
}
