import { type Failure, InputError } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import type { Notify } from "../../core/notices.js";
import { claimFolder, writeManifest } from "../run/folder.js";
import type { Item } from "../run/format.js";
import { RunLog } from "../run/log.js";
import { readManifest, StoredRun } from "../run/run.js";
import type { FoundConfig } from "../setup/options.js";
import { notifyOnStandardError } from "../terminal/status.js";
import { checkBatchable, PENDING, writeBatchFiles } from "./batch.js";
import { Budget } from "./budget.js";
import { AnswerCache } from "./cache.js";
import { Dispatcher } from "./dispatcher.js";
import { createEstimator, type Estimate, emptyEstimate } from "./estimate.js";
import { type Exclusions, execute } from "./execute.js";
import { checkInputs, type Items, logInputs } from "./inputs.js";
import { checkResumable, describeRun, storedLayer } from "./manifest.js";
import { type RunControls, type RunOptions, splitRunOptions } from "./options.js";
import { type Stage, setStage } from "./stage.js";

export const DEFAULT_CONCURRENCY = 8;

/** What a command wants reviewed. */
export interface Work {
  readonly command: string;
  /** Read once, before any call. */
  readonly items: Items;
  readonly repeats?: number;
  /** Whatever of the command's own shapes requests or decisions. A resumed run must have the same. */
  readonly settings?: JsonObject;
  /** Stored for the command's result. It is asked for after `items` has been read. */
  readonly details?: () => JsonObject;
  readonly exclusions?: Exclusions;
  /** Other runs over the same functions, whose answers are taken wherever a request is the same. */
  readonly borrowed?: readonly StoredRun[];
}

/** Failures that asking again is unlikely to mend. */
const LASTING = ["refused", "too-long", "unreadable"];

function checkControls({ cast }: Stage, { maxCost, batch }: RunControls): void {
  const unpriced = maxCost === undefined ? undefined : cast?.roles.find(({ model }) => !model.price);
  if (unpriced) {
    throw new InputError(
      `--max-cost needs the price of ${unpriced.model.label}: set models.${unpriced.modelName}.price.`,
    );
  }
  if (batch && cast) checkBatchable(cast);
}

/** Makes or resumes a run: checks all that can be checked, logs the inputs, then reviews each of them. */
export async function startRun(work: Work, options: RunOptions & FoundConfig): Promise<StoredRun> {
  const { controls, config } = splitRunOptions(options);
  const notify: Notify = config.notify ?? notifyOnStandardError();
  const { command, repeats = 1, settings = {} } = work;
  const { folder, resumed, release } = claimFolder(controls.out, controls.resume ?? false);
  let log: RunLog | undefined;
  try {
    const was = resumed ? readManifest(folder) : undefined;
    const cache = controls.cache === false ? undefined : new AnswerCache(notify);
    const earlier = was && { manifest: was, layer: storedLayer(folder, was), use: "resume" as const };
    const stage: Stage = controls.graph
      ? { graph: controls.graph }
      : await setStage(config, { command, notify, cache, earlier });
    await stage.cast?.check();
    checkControls(stage, controls);

    log = new RunLog(folder, notify);
    const inputs = was?.inputs ?? (await logInputs(log, work.items));
    if (was) await checkInputs(folder, log, was.inputs, work.items);
    if (inputs.count > 0) await stage.cast?.prepare({ models: !controls.batch });
    const manifest = await describeRun(
      { command, repeats, inputs, settings, details: work.details?.() ?? {} },
      stage.cast,
    );
    if (was) checkResumable(folder, was, manifest);
    const run = new StoredRun(folder, { ...manifest, createdAt: was?.createdAt ?? manifest.createdAt }, log);
    await writeManifest(folder, run.manifest);

    const withheld: Failure | undefined = controls.batch ? PENDING : undefined;
    const budget = new Budget(controls);
    const concurrency = controls.concurrency ?? DEFAULT_CONCURRENCY;
    const estimate =
      budget.isLimited && stage.cast && stage.calls ? await createEstimator(stage.cast, stage.calls) : undefined;
    await execute(run, {
      graph: stage.graph,
      dispatcher: new Dispatcher({ concurrency, budget, cache, withheld }),
      budget,
      width: concurrency,
      allowanceOf: (subject) => {
        const most = estimate?.(subject).most;
        return { calls: most?.calls ?? Infinity, cost: most?.cost ?? Infinity };
      },
      borrowed: work.borrowed ?? [],
      sameKnowledge: false,
      // Else a refusal would be written to every later batch, and the run would never end.
      stands: (reason) => controls.batch === true && LASTING.includes(reason),
      exclusions: work.exclusions,
      signal: controls.signal,
      onProgress: controls.onProgress,
    });
    writeBatchFiles(run, controls.batch ?? false, notify);
    return run;
  } finally {
    log?.close();
    release();
  }
}

/** What `work` would take, with no call, key, download or folder. `visit` is given each function. */
export async function estimateRun(
  work: Work,
  options: RunOptions & FoundConfig,
  visit: (item: Item) => void,
): Promise<Estimate | null> {
  const { controls, config } = splitRunOptions(options);
  const notify = config.notify ?? notifyOnStandardError();
  const stage = controls.graph ? undefined : await setStage(config, { command: work.command, notify });
  await stage?.cast?.check();
  const add = stage?.cast && stage.calls ? await createEstimator(stage.cast, stage.calls) : undefined;
  const estimate = emptyEstimate();
  for await (const item of work.items) {
    visit(item);
    for (let repeat = 0; repeat < (work.repeats ?? 1); repeat++) add?.(item.subject, estimate);
  }
  return add ? estimate : null;
}
