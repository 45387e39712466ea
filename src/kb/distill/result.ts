import { lessonSchema, type Pair } from "../../../knowledge-bases/entries.js";
import { withoutCveInId } from "../../inputs/knowledge/readers/file.js";
import { validate } from "../../io/files/validate.js";
import type { Estimate } from "../../run/estimate.js";
import type { Run } from "../../run/log/run.js";
import type { SpendingReport } from "../../run/log/spending.js";
import { CREDIT } from "./sources.js";
import { pairOf } from "./task.js";

/** What `kb distill --format json` prints. */
export interface DistillResult {
  /** The run's folder, or `null` in a dry run. */
  readonly run: string | null;
  /** The base that the lessons are for. */
  readonly name: string;
  readonly pairs: number;
  /** How many of the pairs got a lesson. */
  readonly lessons: number;
  /** The others. In a dry run that is all of them, with basis `not-run`. */
  readonly unfinished: readonly { readonly id: string; readonly basis: string; readonly explanation: string }[];
  /** Absent in a dry run. */
  readonly spending?: SpendingReport;
  /** Only in a dry run. */
  readonly estimate?: Estimate | null;
}

export function creditOf({ manifest }: Run): string {
  return CREDIT + manifest.roles.map(({ label }) => label).join(", ");
}

/** The pairs that a run has finished, each with its lesson. A source or licence in `current` replaces the logged one. */
export function pairsWithLessons(run: Run, current: readonly Pair[] = []): Pair[] {
  const credits = new Map(current.map(({ id, source, licence }) => [id, { source, licence }]));
  return [...run.decisions()].flatMap((decided) => {
    if (decided.output === undefined) return [];
    const pair = { ...pairOf(decided), ...credits.get(decided.subject.id) };
    const lesson = validate(lessonSchema, decided.output, `${run.folder}: the lesson of ${JSON.stringify(pair.id)}`);
    return [{ ...withoutCveInId(pair), lesson, source: [pair.source, creditOf(run)].filter(Boolean).join("; ") }];
  });
}

export function distillResultOf(run: Run): DistillResult {
  const { inputs, details } = run.manifest;
  const unfinished = [...run.decisions()]
    .filter(({ output }) => output === undefined)
    .map(({ subject: { id }, decision: { basis, explanation } }) => ({ id, basis, explanation }));
  return {
    run: run.folder,
    name: String(details.name),
    pairs: inputs.count,
    lessons: inputs.count - unfinished.length,
    unfinished,
    spending: run.spending(),
  };
}
