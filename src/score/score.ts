import type { Notify } from "../../core/notices.js";
import { analyseDebate, type DebateAnalysis } from "../analysis/debate.js";
import { hintSetting, predictionsOf } from "../eval/about.js";
import { type LeakReport, leakReportOf } from "../eval/leak-guard.js";
import { type MetricOptions, type Score, scorePredictions } from "../metrics/score.js";
import type { Run } from "../run/run.js";
import type { SpendingReport } from "../run/spending.js";
import { type PaperFigures, papersFor } from "./papers.js";
import { openSource } from "./source.js";

/** How `score` and `compare` count. */
export interface ScoreOptions extends MetricOptions {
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
  /** The hint that agents were given, if any: `truth` for each pair's own CWE, or one CWE id for all. */
  readonly hint?: string | undefined;
  readonly papers?: readonly PaperFigures[];
  /** What the debate bought. Absent when one agent decided alone. */
  readonly debate?: DebateAnalysis | undefined;
}

/** Scores a run of `eval` from its log. */
export function scoreRun(run: Run, options: ScoreOptions = {}): ScoreResult {
  const scored = scorePredictions(predictionsOf(run), options);
  return {
    run: run.folder,
    ...scored,
    spending: run.spending(),
    leakGuard: leakReportOf(run),
    hint: hintSetting(run),
    papers: papersFor(run.manifest, scored),
    debate: analyseDebate(run, options),
  };
}

/** Scores a run's folder, or anyone's predictions in JSON Lines or CSV. It makes no call. */
export async function score(runFolderOrFile: string, options: ScoreOptions = {}): Promise<ScoreResult> {
  const source = await openSource(runFolderOrFile, options.notify);
  return Array.isArray(source)
    ? { file: runFolderOrFile, ...scorePredictions(source, options) }
    : scoreRun(source, options);
}
