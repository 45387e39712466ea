import type { Notify } from "../../../core/notices.js";
import type { Estimate } from "../../run/estimate.js";
import type { LoggedReview, Run } from "../../run/log/run.js";
import type { SpendingReport } from "../../run/log/spending.js";
import { checkBenchmark, hintSetting, predictionOf } from "../about.js";
import { analyseDebate, type DebateAnalysis } from "../analysis/debate.js";
import type { JudgeOptions } from "../judge/judge.js";
import { type JudgedScore, judgedScore } from "../judge/judged.js";
import type { Rulings } from "../judge/rulings.js";
import { type LeakReport, watchLeaks } from "../leak-guard.js";
import type { Prediction } from "../metrics/prediction.js";
import { type MetricOptions, type Score, scorePredictions } from "../metrics/score.js";
import { judgeFor } from "./judging.js";
import { type PaperFigures, papersFor } from "./papers.js";
import { openSource } from "./source.js";

/** How `score` and `compare` count. The config and the spending limits are the judge's alone. */
export interface ScoreOptions extends MetricOptions, JudgeOptions {
  /** Gets the warnings about a damaged log. Default: standard error. */
  readonly notify?: Notify | undefined;
}

/** The metrics of a run or a file of predictions. Only a run has the keys after `file`. */
export interface ScoreResult extends Score {
  readonly file?: string;
  /** The run's folder. */
  readonly run?: string;
  readonly spending?: SpendingReport;
  readonly leakGuard?: LeakReport;
  /** Functions for which something was left out of a prompt to fit a model's context. Absent if there are none. */
  readonly functionsShed?: number;
  /** The hint that agents were given, if any: `truth` for each pair's own CWE, or one CWE id for all. */
  readonly hint?: string | undefined;
  readonly papers?: readonly PaperFigures[];
  /** What the debate bought. Absent when one agent decided alone. */
  readonly debate?: DebateAnalysis | undefined;
  /** With `judge`: the same figures after its rulings. All the others are by label. */
  readonly judged?: JudgedScore | undefined;
  /** With `judge` in a dry run: what ruling on every finding would take. */
  readonly judgeEstimate?: Estimate | null;
}

/** Scores a run of `eval` in one pass over its log. */
export function scoreRun(run: Run, options: MetricOptions = {}, rulings?: Rulings): ScoreResult {
  checkBenchmark(run);
  const predictions: Prediction[] = [];
  const leaks = watchLeaks(run);
  const shed = new Set<string>();
  function* reviews(): Generator<LoggedReview> {
    for (const review of run.reviews()) {
      predictions.push(predictionOf(review, review.decision.verdict));
      leaks.see(review);
      if (review.turns.some((turn) => turn.shed)) shed.add(review.subject.id);
      yield review;
    }
  }
  const debate = analyseDebate(run, options, reviews());
  const scored = scorePredictions(predictions, options);
  return {
    run: run.folder,
    ...scored,
    spending: run.spending(),
    leakGuard: leaks.report(),
    ...(shed.size > 0 && { functionsShed: shed.size }),
    hint: hintSetting(run),
    papers: papersFor(run.manifest, scored, rulings?.by),
    debate,
    ...(rulings && { judged: judgedScore(run, rulings, options) }),
  };
}

/** Scores a run's folder, or anyone's predictions in JSON Lines or CSV. Only a model as `judge` makes calls. */
export async function score(runFolderOrFile: string, options: ScoreOptions = {}): Promise<ScoreResult> {
  const source = await openSource(runFolderOrFile, options.notify);
  const judge = await judgeFor(options, Array.isArray(source) ? runFolderOrFile : undefined);
  if (Array.isArray(source)) return { file: runFolderOrFile, ...scorePredictions(source, options) };
  if (judge && options.dryRun) return { ...scoreRun(source, options), judgeEstimate: await judge.estimate(source) };
  return scoreRun(source, options, await judge?.rule(source));
}
