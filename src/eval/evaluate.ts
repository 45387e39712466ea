import type { DatasetInput } from "../inputs/datasets/read.js";
import type { RunOptions } from "../run/options.js";
import { estimateRun, startRun, type Work } from "../run/start.js";
import { aboutOf, predictionOf } from "./about.js";
import { finishEval } from "./finish.js";
import { scorePredictions } from "./metrics/score.js";
import type { Prediction } from "./metrics/tally.js";
import { type EvalResult, evalResultOf } from "./result.js";
import { type EvalOptions, evalWork, runOptionsOf } from "./work.js";

async function dryRun(work: Work, options: RunOptions): Promise<EvalResult> {
  const predictions: Prediction[] = [];
  const results: NonNullable<EvalResult["results"]>[number][] = [];
  const estimate = await estimateRun(work, options, (item) => {
    results.push({ id: item.subject.id, pair: aboutOf(item).pair, verdict: "unknown", basis: "not-run" });
    for (let repeat = 0; repeat < (work.repeats ?? 1); repeat++)
      predictions.push(predictionOf({ ...item, repeat }, "unknown"));
  });
  return { run: null, ...scorePredictions(predictions), results, estimate };
}

/**
 * Judges each function of a benchmark alone, records the run with its `predictions.jsonl`, and scores it.
 * `datasets` holds paths, or samples with the fields of a file's row, such as `{ vulnerable, fixed, language }`.
 * A broken record is an `InputError`, before anything is spent.
 */
export async function evaluate(
  datasets: string | readonly DatasetInput[],
  options: EvalOptions = {},
): Promise<EvalResult> {
  const work = evalWork(datasets, options);
  if (options.dryRun) return dryRun(work, runOptionsOf(options));
  const run = await startRun(work, runOptionsOf(options));
  await finishEval(run);
  return evalResultOf(run);
}
