import { basename } from "node:path";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { isFolder } from "../../inputs/repository/root.js";
import type { Estimate } from "../../run/estimate.js";
import { EVENTS_FILE, MANIFEST_FILE } from "../../run/log/format.js";
import type { LoggedReview, Run } from "../../run/log/run.js";
import { loadRun } from "../../run/log/run.js";
import type { SpendingReport } from "../../run/log/spending.js";
import { studyAt } from "../../run/log/study-folder.js";
import { checkBenchmark, hintSetting, predictionOf } from "../about.js";
import { analyseDebate, type DebateAnalysis } from "../analysis/debate.js";
import type { Judge, JudgeOptions } from "../judge/judge.js";
import { type JudgedScore, judgedScore } from "../judge/judged-score.js";
import { judgeKind } from "../judge/options.js";
import type { Rulings } from "../judge/rulings.js";
import { type LeakReport, watchLeaks } from "../leak-guard.js";
import { atThreshold, checkThreshold, hasRisk } from "../metrics/risk.js";
import { type MetricOptions, type Score, scorePredictions } from "../metrics/score.js";
import type { Prediction } from "../metrics/tally.js";
import { type PaperFigures, papersFor } from "./papers.js";
import { readPredictions } from "./predictions-file.js";

/** The judge that the options ask for, if any. `file` is a file of predictions among what is to be scored. */
export async function judgeFor(options: ScoreOptions, file?: string): Promise<Judge | undefined> {
  const kind = judgeKind(options);
  if (kind && options.threshold !== undefined)
    throw new InputError("--judge rules on a run's own findings, so it doesn't go with --threshold.");
  if (kind !== "model" && (options.dryRun || options.batch))
    throw new InputError("--dry-run and --batch go with a model as --judge. Scoring makes no other call.");
  if (!kind) return undefined;
  if (file !== undefined)
    throw new InputError(`${file}: a file of predictions holds no findings to judge. Name the folder of a run.`);
  const { seed: _, unknownAsBenign: __, threshold: ___, ...rest } = options;
  // Imported here, so that scoring without a judge doesn't load the code that runs models.
  return new (await import("../judge/judge.js")).Judge(rest);
}

/** A run, for its folder or either of its own files. Any other file holds predictions. */
export async function openSource(path: string, notify?: Notify): Promise<Run | Prediction[]> {
  if (studyAt(path) !== undefined) throw new InputError(`${path} is a study. Score it with scoreStudy().`);
  const isRun = isFolder(path) || [MANIFEST_FILE, EVENTS_FILE].includes(basename(path));
  return isRun ? loadRun(path, notify ? { notify } : {}) : readPredictions(path);
}

/** How `score` and `compare` count. The config and the spending limits are the judge's alone. */
export interface ScoreOptions extends MetricOptions, JudgeOptions {
  /** Score again by the risk: vulnerable from this number up, whatever the verdict was. */
  readonly threshold?: number | undefined;
  /** Gets the warnings about a damaged log. Default: standard error. */
  readonly notify?: Notify | undefined;
}

/** The metrics of a run or a file of predictions. Only a run has the keys after `file`. */
export interface ScoreResult extends Score {
  /** The risk from which a function was scored as vulnerable, if one was given. */
  readonly threshold?: number | undefined;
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

/** The predictions as they are scored: by their risk, if there is a threshold. */
export function decidedBy(
  threshold: number | undefined,
  predictions: Iterable<Prediction>,
  name: string,
): Prediction[] {
  checkThreshold(threshold);
  const all = [...predictions];
  if (threshold === undefined) return all;
  if (!all.some(hasRisk)) throw new InputError(`${name}: no function has a risk, so --threshold has nothing to score.`);
  return atThreshold(all, threshold);
}

/** Scores a run of `eval` in one pass over its log. */
export function scoreRun(run: Run, options: ScoreOptions = {}, rulings?: Rulings): ScoreResult {
  const { threshold } = options;
  checkBenchmark(run);
  const predictions: Prediction[] = [];
  const leaks = watchLeaks(run);
  const shed = new Set<string>();
  function* reviews(): Generator<LoggedReview> {
    for (const review of run.reviews()) {
      predictions.push(predictionOf(review, review.decision.verdict, review.decision.risk));
      leaks.see(review);
      if (review.turns.some((turn) => turn.shed)) shed.add(review.subject.id);
      yield review;
    }
  }
  const debate = analyseDebate(run, options, reviews());
  const scored = scorePredictions(decidedBy(threshold, predictions, run.folder), options);
  return {
    threshold,
    run: run.folder,
    ...scored,
    spending: run.spending(),
    leakGuard: leaks.report(),
    ...(shed.size > 0 && { functionsShed: shed.size }),
    hint: hintSetting(run),
    papers: threshold === undefined ? papersFor(run.manifest, scored, rulings?.by) : [],
    debate,
    ...(rulings && { judged: judgedScore(run, rulings, options) }),
  };
}

/** Scores a run's folder, or anyone's predictions in JSON Lines or CSV. Only a model as `judge` makes calls. */
export async function score(runFolderOrFile: string, options: ScoreOptions = {}): Promise<ScoreResult> {
  const source = await openSource(runFolderOrFile, options.notify);
  const judge = await judgeFor(options, Array.isArray(source) ? runFolderOrFile : undefined);
  if (Array.isArray(source)) {
    const { threshold } = options;
    return {
      threshold,
      file: runFolderOrFile,
      ...scorePredictions(decidedBy(threshold, source, runFolderOrFile), options),
    };
  }
  if (judge && options.dryRun) return { ...scoreRun(source, options), judgeEstimate: await judge.estimate(source) };
  return scoreRun(source, options, await judge?.rule(source));
}
