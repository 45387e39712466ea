import type { Decision } from "../../core/decision.js";
import { InputError } from "../../core/errors.js";
import type { DatasetFormat, Surroundings, Truth } from "../inputs/datasets/sample.js";
import type { Item } from "../run/log/format.js";
import type { Run } from "../run/log/run.js";
import type { Prediction } from "./metrics/tally.js";

/** What a benchmark's run logs beside each function, out of the agents' sight. */
export interface About {
  /** The sample's id. */
  readonly pair: string;
  /** Whether the function is vulnerable. */
  readonly label: boolean;
  readonly truth: Truth;
  /** The leak guard's digests of the code of both halves. */
  readonly fingerprints: readonly string[];
  /** The code of the pair's other half, whose near copies the leak guard keeps out too. */
  readonly otherHalf?: string | undefined;
  readonly surroundings?: Surroundings | undefined;
}

/** What a benchmark's run keeps in its manifest's `settings`. */
export interface EvalSettings {
  readonly leakGuard: boolean;
  readonly seed: number;
  readonly limit?: number | undefined;
  readonly cwe?: readonly string[] | undefined;
  /** A day, as YYYY-MM-DD. */
  readonly since?: string | undefined;
}

/** What a benchmark's run keeps in its manifest's `details`. */
export interface EvalDetails {
  /** Each file's name without its folder, and how many samples it held before any filter. */
  readonly datasets: readonly { readonly name: string; readonly format: DatasetFormat; readonly samples: number }[];
  /** How the run's command scored it, so that a replay prints the same. */
  readonly unknownAsBenign?: boolean | undefined;
}

/** The bases of an `unknown` decision which mean that the run stopped early, and not that a call failed. */
export const UNFINISHED = ["not-run", "interrupted", "pending", "budget"];

export function aboutOf({ about }: Item): About {
  return about as unknown as About;
}

/** The config's `hint`: `truth`, or a CWE id. */
export function hintSetting({ manifest }: Run): string | undefined {
  const hint = manifest.config?.hint;
  return typeof hint === "string" ? hint : undefined;
}

export function checkBenchmark({ folder, manifest }: Run): void {
  if (manifest.command === "eval") return;
  throw new InputError(`${folder} was made by ${manifest.command}, so it has no labels. Only a run of eval is scored.`);
}

export function predictionOf(
  review: Item & { readonly repeat: number },
  verdict: Decision["verdict"],
  risk?: number,
): Prediction {
  const { pair, label, truth } = aboutOf(review);
  return { pair, repeat: review.repeat, label, verdict, risk, cwe: truth.cwe[0] };
}

export function* predictionsOf(run: Run): Generator<Prediction> {
  checkBenchmark(run);
  for (const decided of run.decisions()) yield predictionOf(decided, decided.decision.verdict, decided.decision.risk);
}
