import { type Decision, type Turn, unknownDecision } from "../../core/decision.js";
import { type Failure, failureOf } from "../../core/errors.js";
import { type TurnId, turnKey } from "../../core/place.js";
import { createScope, type ListedBase, type Scope, type Seam } from "../../core/seam.js";
import type { Subject } from "../../core/subject.js";
import { hintOf } from "./hints.js";
import type { Exclusions, RunKind } from "./kind.js";
import type { Item } from "./log/format.js";
import type { StoredRun } from "./log/run.js";
import type { SpendingReport } from "./log/spending.js";
import type { Conclusion, Job } from "./review.js";
import type { Allowance, Budget } from "./seam/budget.js";
import type { Stopper } from "./seam/stopper.js";

/** Sent when a run starts, and after each turn and each decision. */
export interface Progress {
  readonly folder: string;
  /** Reviews decided, counting those of an earlier attempt. */
  readonly done: number;
  readonly total: number;
  readonly spending: SpendingReport;
  /** The most model calls that one review takes, where that is known. */
  readonly mostCalls?: number | undefined;
  readonly subject?: Subject;
  readonly turn?: Turn;
  readonly decision?: Decision;
}

/** One review, wherever it runs. */
export interface Assignment extends Pick<Scope, "repeat" | "hint" | "codeMap" | "editOf" | "record"> {
  readonly item: Item;
}

/** Other machines, which run the reviews in this one's place and send their steps to its log. */
export interface WorkerPool {
  /** Most reviews open at once. It follows the number of workers. */
  readonly width: number;
  onWorkerJoined: (() => void) | undefined;
  /** Gives `undefined` if the run was stopped before any worker saw the review through. */
  review(assignment: Assignment): Promise<Conclusion | undefined>;
}

/** Runs a review in this process. */
export function perform(
  job: Job,
  { item, ...parts }: Assignment,
  seam: Seam,
  exclusions: Exclusions | undefined,
): Promise<Conclusion> {
  const excluded = async (base: ListedBase): Promise<readonly string[]> => (await exclusions?.(item, base)) ?? [];
  return job.perform(item, createScope({ ...parts, subject: item.subject, seam, excluded }));
}

export interface Execution {
  readonly kind: RunKind;
  readonly job: Job;
  readonly workers?: WorkerPool | undefined;
  readonly stopper: Stopper;
  readonly budget: Budget;
  /** Most reviews open at once, without workers. */
  readonly width: number;
  readonly allowanceOf: (item: Item) => Allowance;
  readonly seamFor: (id: string, repeat: number) => Seam;
  /** Whether a review that failed for this reason is left as it is. If not, it is tried again. */
  readonly keeps: (reason: string) => boolean;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** Reviews every function of a run that has no verdict yet. If the run is stopped, the rest become `unknown`. */
export async function execute(run: StoredRun, execution: Execution): Promise<void> {
  const { kind, job, workers, stopper, budget, keeps, signal } = execution;
  const { log } = run;
  const isSettled = (id: string, repeat: number): boolean => {
    const { decision, skipped, output } = log.decision(id, repeat) ?? {};
    if (output !== undefined) return true;
    return decision !== undefined && (decision.verdict !== "unknown" || (!skipped && keeps(decision.basis)));
  };
  const total = log.size * run.manifest.repeats;
  let done = 0;
  for (const reviewId of run.reviewIds()) if (isSettled(...reviewId)) done++;
  const report = (news: Partial<Progress>): void =>
    execution.onProgress?.({
      folder: run.folder,
      done,
      total,
      spending: run.spending(),
      mostCalls: job.mostCalls,
      ...news,
    });

  function skip(subject: string, repeat: number): void {
    const decision = unknownDecision(stopper.stopped ?? INTERRUPTED);
    log.append({ type: "decision", subject, repeat, decision, skipped: true });
  }

  async function decide(item: Item, repeat: number): Promise<void> {
    const { subject } = item;
    const where = { subject: subject.id, repeat };
    const record = (turn: Turn): void => {
      log.append({ type: "turn", ...where, turn });
      report({ subject, turn });
    };
    const edits = run.manifest.edits?.filter((edit) => edit.subject === subject.id && edit.repeat === repeat);
    const editOf = (id: TurnId): Turn | undefined => edits?.find(({ turn }) => turnKey(turn) === turnKey(id))?.turn;
    const hint = hintOf(run.manifest, kind, item);
    const assignment = { item, repeat, hint, codeMap: kind.codeMaps?.(item), editOf, record };
    const conclusion = await (workers
      ? workers.review(assignment)
      : perform(job, assignment, execution.seamFor(subject.id, repeat), kind.exclusions));
    if (!conclusion) return skip(subject.id, repeat);
    const { decision, output } = conclusion;
    log.append({ type: "decision", ...where, decision, output });
    done++;
    report(output === undefined ? { subject, decision } : { subject });
  }

  const open = new Map<Promise<void>, Allowance>();
  const errors: unknown[] = [];
  let wake = (): void => {};
  if (workers) workers.onWorkerJoined = () => wake();
  /** A new review waits until the budget could see it and all the open ones through, so those are finished first. */
  const mustWait = (next: Allowance): boolean => {
    const width = workers?.width ?? job.width ?? execution.width;
    if (open.size === 0 || open.size >= width || !budget.isLimited) return open.size >= width;
    const sum = [...open.values()].reduce((a, b) => ({ calls: a.calls + b.calls, cost: a.cost + b.cost }), next);
    return !budget.hasRoomFor(sum);
  };

  const interrupt = (): void => stopper.stop(INTERRUPTED);
  if (signal?.aborted) interrupt();
  signal?.addEventListener("abort", interrupt, { once: true });
  // At once, and not when the review has failed: a call sent in between would be paid for and lost.
  log.onBroken = (error) => stopper.stop(failureOf(error));
  try {
    report({});
    for (const [id, repeat] of run.reviewIds()) {
      if (isSettled(id, repeat)) continue;
      const item = log.item(id);
      const allowance = budget.isLimited ? execution.allowanceOf(item) : { calls: 0, cost: 0 };
      while (mustWait(allowance))
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      if (errors.length > 0) break;
      if (stopper.stopped) {
        skip(id, repeat);
        continue;
      }
      const reviewing: Promise<void> = decide(item, repeat)
        .catch((error: unknown) => {
          errors.push(error);
          stopper.stop(failureOf(error));
        })
        .finally(() => {
          open.delete(reviewing);
          wake();
        });
      open.set(reviewing, allowance);
    }
  } finally {
    await Promise.all(open.keys());
    signal?.removeEventListener("abort", interrupt);
  }
  if (errors.length > 0) throw log.broken ?? errors[0];
}

export const INTERRUPTED: Failure = { reason: "interrupted", message: "The run was interrupted. Go on with --resume." };
