import { type Estimate, ratio, wilson } from "./intervals.js";
import type { Prediction } from "./tally.js";
import { type MetricOptions, tallyPredictions } from "./tally.js";

/** MAVUL's error rate: of the pairs that are correct by label, the share that are not once they are judged. */
export interface ErrorRate extends Estimate {
  readonly correctByLabel: number;
  /** Pairs that were correct by label and are not once judged, including those that got no ruling. */
  readonly overturned: number;
}

/** The correct pairs, as "REPEAT PAIR". Repeats stay apart, since the judge may rule differently on each. */
function correctIn(predictions: readonly Prediction[], options: MetricOptions): Set<string> {
  const apart = predictions.map((prediction) => ({ ...prediction, pair: `${prediction.repeat} ${prediction.pair}` }));
  return new Set([...tallyPredictions(apart, options)].flatMap(([id, { correct }]) => (correct > 0 ? [id] : [])));
}

export function errorRateOf(
  byLabel: readonly Prediction[],
  judged: readonly Prediction[],
  options: MetricOptions = {},
): ErrorRate {
  const [before, after] = [[...correctIn(byLabel, options)], correctIn(judged, options)];
  const overturned = before.filter((id) => !after.has(id)).length;
  const pairs = new Set(before.map((id) => id.slice(id.indexOf(" ")))).size;
  return { ...wilson(ratio(overturned, before.length), pairs), correctByLabel: before.length, overturned };
}
