import { basename, resolve } from "node:path";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { notifyOnStandardError } from "../../io/terminal/status.js";
import type { Run } from "../../run/log/run.js";
import type { Spending } from "../../run/log/spending.js";
import { startedVariants } from "../../run/log/study-folder.js";
import { checkBenchmark, type EvalSettings, hintSetting, predictionsOf } from "../about.js";
import { judgedPredictions } from "../judge/judged-score.js";
import type { Rulings } from "../judge/rulings.js";
import { compareTallies, type Difference, sharedTallies } from "../metrics/compare.js";
import { type ErrorRate, errorRateOf } from "../metrics/error-rate.js";
import { riskMetrics } from "../metrics/risk.js";
import { type Figures, figuresOf, type Score } from "../metrics/score.js";
import type { Prediction, Tally } from "../metrics/tally.js";
import { tallyPredictions } from "../metrics/tally.js";
import type { ScoreOptions } from "./score.js";
import { decidedBy, judgeFor, openSource } from "./score.js";

/** One side of a comparison. */
export interface Side {
  readonly name: string;
  readonly predictions: Iterable<Prediction>;
  readonly spending?: Spending | undefined;
  readonly leakGuard?: boolean | undefined;
  readonly hint?: string | undefined;
}

/** One side's figures on the shared samples. */
export interface ComparedRun extends Figures {
  readonly name: string;
  readonly metrics: Score["metrics"];
  /** Its samples that another side lacks. */
  readonly leftOut: number;
  /** Of the whole run, shared samples or not. `null` for a file, as is `leakGuard`. */
  readonly spending: Spending | null;
  readonly leakGuard: boolean | null;
  /** The hint that its agents were given, if any: `truth`, or a CWE id. */
  readonly hint?: string | undefined;
  /** `null` for the first. */
  readonly againstFirst: Difference | null;
}

/** Runs side by side, on the pairs or single functions that all of them have. */
export interface Comparison {
  readonly shared: number;
  readonly runs: readonly ComparedRun[];
  readonly unknownAsBenign: boolean;
  readonly seed: number;
  /** The risk from which a function was scored as vulnerable, if one was given. */
  readonly threshold?: number | undefined;
  /** With `judge`: the same runs after its rulings, where `spending` is the judge's. */
  readonly judged?: readonly JudgedRun[];
}

/** One side's figures on the shared samples, once its findings are judged. */
export interface JudgedRun extends ComparedRun {
  /** The judge's model, or `cwe`. */
  readonly by: string;
  readonly errorRate: ErrorRate;
  /** Findings without a ruling. */
  readonly unruled: number;
}

function sideOf(name: string, run: Run): Side {
  checkBenchmark(run);
  const { byAgent: _, ...spending } = run.spending();
  const { leakGuard } = run.manifest.settings as Partial<EvalSettings>;
  return { name, predictions: predictionsOf(run), spending, leakGuard, hint: hintSetting(run) };
}

/** Tests each contender against the first. */
function compareSides(compared: readonly Side[], options: ScoreOptions = {}): Comparison {
  const { seed = 0, unknownAsBenign = false, threshold } = options;
  const decided = compared.map(({ name, predictions }) => decidedBy(threshold, predictions, name));
  const whole = decided.map((predictions) => tallyPredictions(predictions, options));
  const sides = sharedTallies(whole);
  const [first = []] = sides;
  if (first.length === 0) {
    const examples = compared.map(({ name }, side) => `${name} has "${whole[side]?.keys().next().value ?? ""}"`);
    throw new InputError(`No pair is in all of them. Pairs are matched by id: ${examples.join(", ")}.`);
  }
  const runs = compared.map(({ name, spending = null, leakGuard = null, hint }, side): ComparedRun => {
    const tallies = sides[side] ?? [];
    const figures = figuresOf(tallies, seed);
    const kept = new Set<Tally | undefined>(tallies);
    const shared = decided[side]?.filter(({ pair }) => kept.has(whole[side]?.get(pair))) ?? [];
    return {
      name,
      ...figures,
      metrics: { ...figures.metrics, ...riskMetrics(shared, seed) },
      leftOut: (whole[side]?.size ?? 0) - tallies.length,
      spending,
      leakGuard,
      hint,
      againstFirst: side === 0 ? null : compareTallies(first, tallies, seed),
    };
  });
  return { shared: first.length, runs, unknownAsBenign, seed, threshold };
}

function compareJudged(
  sides: readonly { readonly name: string; readonly run: Run; readonly rulings: Rulings }[],
  options: ScoreOptions,
): JudgedRun[] {
  const compared = sides.map(({ name, run, rulings }) => ({
    name,
    predictions: judgedPredictions(run, rulings),
    spending: rulings.run?.spending(),
  }));
  const pairs = compared.map(({ predictions }) => new Set(predictions.map(({ pair }) => pair)));
  const isShared = ({ pair }: Prediction): boolean => pairs.every((side) => side.has(pair));
  const { runs } = compareSides(compared, options);
  return sides.map(({ run, rulings }, side) => {
    const judged = compared[side]?.predictions.filter(isShared) ?? [];
    return {
      ...(runs[side] as ComparedRun),
      by: rulings.by,
      errorRate: errorRateOf([...predictionsOf(run)].filter(isShared), judged, options),
      unruled: judged.filter(({ unruled }) => unruled).length,
    };
  });
}

/** Each path, or for a study each variant. A name that several have gets the path too. */
function namedSources(paths: readonly string[], notify: Notify): { name: string; path: string }[] {
  const sources = paths.flatMap(
    (path) =>
      startedVariants(path, notify)?.map(({ name, folder }) => ({ name, long: `${path}: ${name}`, path: folder })) ?? {
        name: basename(resolve(path)),
        long: path,
        path,
      },
  );
  const distinct = new Set(sources.map(({ name }) => name)).size === sources.length;
  return sources.map(({ name, long, path }) => ({ name: distinct ? name : long, path }));
}

/** Compares runs' folders, studies' variants or files of predictions, each with the first, by an exact paired test. */
export async function compare(
  runsOrFiles: readonly string[],
  options: Omit<ScoreOptions, "dryRun"> = {},
): Promise<Comparison> {
  const sources = namedSources(runsOrFiles, options.notify ?? notifyOnStandardError());
  if (sources.length < 2)
    throw new InputError("A comparison needs at least two runs or files of predictions, or a study of two variants.");
  if ("dryRun" in options && options.dryRun)
    throw new InputError("A comparison has no dry run. Score each run with one.");
  const compared: Side[] = [];
  const runs: { name: string; run: Run }[] = [];
  let file: string | undefined;
  for (const { name, path } of sources) {
    const source = await openSource(path, options.notify);
    compared.push(Array.isArray(source) ? { name, predictions: source } : sideOf(name, source));
    if (Array.isArray(source)) file ??= path;
    else runs.push({ name, run: source });
  }
  const comparison = compareSides(compared, options);
  const judge = await judgeFor(options, file);
  if (!judge) return comparison;
  const sides = [];
  for (const side of runs) sides.push({ ...side, rulings: await judge.rule(side.run) });
  return { ...comparison, judged: compareJudged(sides, options) };
}
