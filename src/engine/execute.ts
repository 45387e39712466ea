import type { CodeMap } from "../../core/code-map.js";
import { type Decision, type Turn, unknownDecision } from "../../core/decision.js";
import { type Failure, failureOf } from "../../core/errors.js";
import { createScope, type ListedBase } from "../../core/seam.js";
import type { Subject } from "../../core/subject.js";
import type { Item, StepEvent } from "../run/format.js";
import type { StoredRun } from "../run/run.js";
import type { SpendingReport } from "../run/spending.js";
import type { Allowance, Budget } from "./budget.js";
import type { Dispatcher } from "./dispatcher.js";
import { hintOf } from "./hints.js";
import type { Job } from "./review.js";
import { loggingSeam } from "./seams.js";

/** After an interrupt, calls in flight get this long to bring back the replies that are already paid for. */
const GRACE_MS = 3000;

/** Sent when a run starts, and after each turn and each decision. */
export interface Progress {
  readonly folder: string;
  /** Reviews decided, counting those of an earlier attempt. */
  readonly done: number;
  readonly total: number;
  readonly spending: SpendingReport;
  readonly subject?: Subject;
  readonly turn?: Turn;
  readonly decision?: Decision;
}

/** The ids that a function's searches must leave out. */
export type Exclusions = (item: Item, base: ListedBase) => Promise<readonly string[]>;

/** What a function's tools answer from, if anything. It must do no work until it is asked. */
export type CodeMaps = (item: Item) => CodeMap | undefined;

export interface Execution {
  readonly job: Job;
  readonly dispatcher: Dispatcher;
  readonly budget: Budget;
  /** Most reviews open at once. */
  readonly width: number;
  readonly allowanceOf: (item: Item) => Allowance;
  readonly borrowed: readonly StoredRun[];
  readonly sameKnowledge: boolean;
  readonly withheldSearch?: Failure | undefined;
  readonly withheldTools?: Failure | undefined;
  readonly codeMaps?: CodeMaps | undefined;
  /** Whether a failure that is logged already stands, for a step and for a whole review. */
  readonly stands: (reason: string) => boolean;
  readonly exclusions?: Exclusions | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** Reviews every function of a run that has no verdict yet. If the run is stopped, the rest become `unknown`. */
export async function execute(run: StoredRun, execution: Execution): Promise<void> {
  const { job, dispatcher, budget, stands, signal } = execution;
  const { log } = run;
  const isSettled = (id: string, repeat: number): boolean => {
    const { decision, skipped, output } = log.decision(id, repeat) ?? {};
    if (output !== undefined) return true;
    return decision !== undefined && (decision.verdict !== "unknown" || (!skipped && stands(decision.basis)));
  };
  const total = log.size * run.manifest.repeats;
  let done = 0;
  for (const slot of run.slots()) if (isSettled(...slot)) done++;
  const report = (news: Partial<Progress>): void =>
    execution.onProgress?.({ folder: run.folder, done, total, spending: run.spending(), ...news });

  async function decide(item: Item, repeat: number): Promise<void> {
    const { subject } = item;
    const where = { subject: subject.id, repeat };
    const seam = loggingSeam({
      log,
      dispatcher,
      own: log.history(subject.id, repeat),
      unreadable: job.isTask && log.decision(subject.id, repeat)?.decision.basis === "unreadable",
      borrowed: execution.borrowed.map((other) => other.log.history(subject.id, repeat)),
      sameKnowledge: execution.sameKnowledge,
      withheldSearch: execution.withheldSearch,
      withheldTools: execution.withheldTools,
      stands: ({ failure }: StepEvent) => failure !== undefined && stands(failure.reason),
    });
    const record = (turn: Turn): void => {
      log.append({ type: "turn", ...where, turn });
      report({ subject, turn });
    };
    const excluded = async (base: ListedBase): Promise<readonly string[]> =>
      (await execution.exclusions?.(item, base)) ?? [];
    const hint = hintOf(run.manifest, item);
    const { decision, output } = await job.perform(
      item,
      createScope({ subject, repeat, hint, codeMap: execution.codeMaps?.(item), seam, record, excluded }),
    );
    log.append({ type: "decision", ...where, decision, output });
    done++;
    report(output === undefined ? { subject, decision } : { subject });
  }

  const open = new Map<Promise<void>, Allowance>();
  const errors: unknown[] = [];
  /** A new review waits until the budget could see it and all the open ones through, so those are finished first. */
  const mustWait = (next: Allowance): boolean => {
    if (open.size === 0 || open.size >= execution.width || !budget.isLimited) return open.size >= execution.width;
    const sum = [...open.values()].reduce((a, b) => ({ calls: a.calls + b.calls, cost: a.cost + b.cost }), next);
    return !budget.hasRoomFor(sum);
  };

  let grace: NodeJS.Timeout | undefined;
  const interrupt = (): void => {
    dispatcher.stop(INTERRUPTED);
    grace = setTimeout(() => dispatcher.abort(), GRACE_MS);
  };
  if (signal?.aborted) interrupt();
  signal?.addEventListener("abort", interrupt, { once: true });
  // At once, and not when the review has failed: a call sent in between would be paid for and lost.
  log.onBroken = (error) => dispatcher.stop(failureOf(error));
  try {
    report({});
    for (const [id, repeat] of run.slots()) {
      if (isSettled(id, repeat)) continue;
      const item = log.item(id);
      const allowance = budget.isLimited ? execution.allowanceOf(item) : { calls: 0, cost: 0 };
      while (mustWait(allowance)) await Promise.race(open.keys());
      if (errors.length > 0) break;
      if (dispatcher.stopped) {
        log.append({
          type: "decision",
          subject: id,
          repeat,
          decision: unknownDecision(dispatcher.stopped),
          skipped: true,
        });
        continue;
      }
      const reviewing: Promise<void> = decide(item, repeat)
        .catch((error: unknown) => {
          errors.push(error);
          dispatcher.stop(failureOf(error));
        })
        .finally(() => open.delete(reviewing));
      open.set(reviewing, allowance);
    }
  } finally {
    await Promise.all(open.keys());
    clearTimeout(grace);
    signal?.removeEventListener("abort", interrupt);
  }
  if (errors.length > 0) throw log.broken ?? errors[0];
}

const INTERRUPTED: Failure = { reason: "interrupted", message: "The run was interrupted. Go on with --resume." };
