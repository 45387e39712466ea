import { InputError } from "../../../core/errors.js";
import { notifyOnStandardError } from "../../io/terminal/status.js";
import { openWholeRun } from "../../run/log/run.js";
import { startedVariants } from "../../run/log/study-folder.js";
import { predictionsOf } from "../about.js";
import { judgedPredictions } from "../judge/judged-score.js";
import { compareTallies, type Difference, sharedTallies } from "../metrics/compare.js";
import { type Prediction, tallyPredictions } from "../metrics/tally.js";
import { decidedBy, judgeFor, type ScoreOptions, type ScoreResult, scoreRun } from "./score.js";

/** A variant's score, and its paired test against the study's first variant, for which that is `null`. */
export interface VariantScore extends ScoreResult {
  readonly name: string;
  readonly againstFirst: Difference | null;
  /** With `judge`: the same test after its rulings. */
  readonly judgedAgainstFirst?: Difference | null | undefined;
}

/** What `vulmoot score STUDY --format json` prints. */
export interface StudyScore {
  readonly study: string;
  readonly variants: readonly VariantScore[];
}

/** Gives a function that tests each set of predictions against the first that it got. */
function testerFor(options: ScoreOptions): (predictions: Iterable<Prediction>) => Difference | null {
  let first: ReturnType<typeof tallyPredictions> | undefined;
  return (predictions) => {
    const own = tallyPredictions(predictions, options);
    const [theirs, ours] = first ? sharedTallies([first, own]) : [];
    first ??= own;
    return theirs?.length && ours ? compareTallies(theirs, ours, options.seed) : null;
  };
}

/** Scores each started variant of a stored study, from its logs alone. Only a model as `judge` makes calls. */
export async function scoreStudy(folder: string, options: Omit<ScoreOptions, "dryRun"> = {}): Promise<StudyScore> {
  const notify = options.notify ?? notifyOnStandardError();
  const started = startedVariants(folder, notify);
  if (!started) throw new InputError(`${folder} is not a study: it holds no study.json.`);
  if ("dryRun" in options && options.dryRun)
    throw new InputError("Scoring a study has no dry run. Score a variant's folder with one.");
  const judge = await judgeFor(options);
  const [test, testJudged] = [testerFor(options), testerFor(options)];
  const variants: VariantScore[] = [];
  for (const { name, folder } of started) {
    const run = openWholeRun(folder, notify);
    const rulings = await judge?.rule(run);
    variants.push({
      name,
      ...scoreRun(run, options, rulings),
      againstFirst: test(decidedBy(options.threshold, predictionsOf(run), name)),
      judgedAgainstFirst: rulings && testJudged(judgedPredictions(run, rulings)),
    });
  }
  return { study: folder, variants };
}
