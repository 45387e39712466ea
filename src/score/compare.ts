import { basename, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import { checkBenchmark, type EvalSettings, hintSetting, predictionsOf } from "../eval/about.js";
import { compareTallies, type Difference, sharedTallies } from "../metrics/compare.js";
import type { Prediction } from "../metrics/prediction.js";
import { type Figures, figuresOf } from "../metrics/score.js";
import { tallyPredictions } from "../metrics/tally.js";
import type { Run } from "../run/run.js";
import type { Spending } from "../run/spending.js";
import type { ScoreOptions } from "./score.js";
import { openSource } from "./source.js";

/** One side of a comparison. */
export interface Contender {
  readonly name: string;
  readonly predictions: Iterable<Prediction>;
  readonly spending?: Spending | undefined;
  readonly leakGuard?: boolean | undefined;
  readonly hint?: string | undefined;
}

/** One side's figures on the shared samples. */
export interface ComparedRun extends Figures {
  readonly name: string;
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
}

export function contenderOf(name: string, run: Run): Contender {
  checkBenchmark(run);
  const { byAgent: _, ...spending } = run.spending();
  const { leakGuard } = run.manifest.settings as Partial<EvalSettings>;
  return { name, predictions: predictionsOf(run), spending, leakGuard, hint: hintSetting(run) };
}

/** Tests each contender against the first. */
export function compareContenders(contenders: readonly Contender[], options: ScoreOptions = {}): Comparison {
  const { seed = 0, unknownAsBenign = false } = options;
  const whole = contenders.map(({ predictions }) => tallyPredictions(predictions, options));
  const sides = sharedTallies(whole);
  const [first = []] = sides;
  if (first.length === 0) {
    const examples = contenders.map(({ name }, side) => `${name} has "${whole[side]?.keys().next().value ?? ""}"`);
    throw new InputError(`No pair is in all of them. Pairs are matched by id: ${examples.join(", ")}.`);
  }
  const runs = contenders.map(({ name, spending = null, leakGuard = null, hint }, side): ComparedRun => {
    const tallies = sides[side] ?? [];
    return {
      name,
      ...figuresOf(tallies, seed),
      leftOut: (whole[side]?.size ?? 0) - tallies.length,
      spending,
      leakGuard,
      hint,
      againstFirst: side === 0 ? null : compareTallies(first, tallies, seed),
    };
  });
  return { shared: first.length, runs, unknownAsBenign, seed };
}

/** Compares runs' folders or files of predictions, each with the first, by an exact paired test. It makes no call. */
export async function compare(runsOrFiles: readonly string[], options: ScoreOptions = {}): Promise<Comparison> {
  if (runsOrFiles.length < 2) throw new InputError("A comparison needs at least two runs or files of predictions.");
  const names = runsOrFiles.map((path) => basename(resolve(path)));
  const contenders: Contender[] = [];
  for (const [side, path] of runsOrFiles.entries()) {
    const name = new Set(names).size === names.length ? (names[side] as string) : path;
    const source = await openSource(path, options.notify);
    contenders.push(Array.isArray(source) ? { name, predictions: source } : contenderOf(name, source));
  }
  return compareContenders(contenders, options);
}
