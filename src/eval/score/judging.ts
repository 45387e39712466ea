import { InputError } from "../../../core/errors.js";
import type { Judge, JudgeOptions } from "../judge/judge.js";
import { judgeKind } from "../judge/options.js";
import type { MetricOptions } from "../metrics/score.js";

/** The judge that the options ask for, if any. `file` is a file of predictions among what is to be scored. */
export async function judgeFor(options: JudgeOptions & MetricOptions, file?: string): Promise<Judge | undefined> {
  const kind = judgeKind(options);
  if (kind !== "model" && (options.dryRun || options.batch))
    throw new InputError("--dry-run and --batch go with a model as --judge. Scoring makes no other call.");
  if (!kind) return undefined;
  if (file !== undefined)
    throw new InputError(`${file}: a file of predictions holds no findings to judge. Name the folder of a run.`);
  const { seed: _, unknownAsBenign: __, ...rest } = options;
  // Loaded only now, since it brings in the engine.
  return new (await import("../judge/judge.js")).Judge(rest);
}
