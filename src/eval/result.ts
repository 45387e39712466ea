import type { Estimate } from "../run/estimate.js";
import type { Run } from "../run/log/run.js";
import type { EvalDetails } from "./about.js";
import { type ScoreResult, scoreRun } from "./score/score.js";

/** What `eval --format json` prints. A dry run scores every function as `unknown`. */
export interface EvalResult extends Omit<ScoreResult, "run" | "file"> {
  /** The run's folder, or `null` in a dry run. */
  readonly run: string | null;
  /** Only in a dry run: the functions that would be judged. `id` is the one that the log and `replay` use. */
  readonly results?: readonly {
    readonly id: string;
    readonly pair: string;
    readonly verdict: "unknown";
    readonly basis: "not-run";
  }[];
  /** Only in a dry run, where it is `null` for a graph of your own. */
  readonly estimate?: Estimate | null;
}

/** Scores a run as the command that made it did. */
export function evalResultOf(run: Run): EvalResult {
  const { unknownAsBenign } = run.manifest.details as Partial<EvalDetails>;
  return { ...scoreRun(run, { unknownAsBenign }), run: run.folder };
}
