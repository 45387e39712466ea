import { InputError } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import type { Notify } from "../../core/notices.js";
import type { Components } from "../config/setup/components.js";
import type { FoundConfig } from "../config/setup/options.js";
import type { ConfigVariant } from "../config/variant.js";
import { notifyOnStandardError } from "../io/terminal/status.js";
import { checkBatchable, writeBatchFiles } from "./batch/write.js";
import { type Estimate, emptyEstimate } from "./estimate.js";
import { execute } from "./execute.js";
import { type Fork, type ForkLookups, hasSameKnowledge, inheritedKnowledge, NOT_LIVE } from "./forking.js";
import { type GraphAgentsOptions, graphAgents } from "./graph-agents.js";
import { hintsFor } from "./hints.js";
import { checkInputs, extendInputs, type Items, logInputs } from "./inputs.js";
import type { RunKind } from "./kind.js";
import { claimFolder, writeManifest } from "./log/folder.js";
import type { Item, Manifest } from "./log/format.js";
import { RunLog } from "./log/log.js";
import { readManifest, StoredRun, warnOfEdits } from "./log/run.js";
import { checkResumable, describeRun, type Particulars, storedLayer } from "./manifest.js";
import { isOlderRun } from "./older-runs.js";
import { type RunControls, type RunOptions, splitRunOptions } from "./options.js";
import { checkSameCode, usesOwnCode, warnOfChangedModules } from "./own-code.js";
import { checkServable, type PreparedRun, type PrepareOptions, prepareRun } from "./prepare.js";
import { reviewJob } from "./review.js";
import { seamsOf } from "./review-seams.js";
import { type CallLimits, openCallLimits } from "./seam/call-limits.js";
import { PERMANENT_FAILURES } from "./seam/other-runs.js";
import type { Coordinator } from "./workers/coordinator.js";

/** A run to carry out: its kind, and the items to review or to put through its task. */
export interface Work extends RunKind {
  /**
   * Read once, before any call. A function is given the components, which a graph of the user's own doesn't have, and
   * the log of a run that is resumed.
   */
  readonly items: Items | ((components?: Components, resumed?: RunLog) => Items);
  /** Whether a logged item's code is still at its source. With it, another release's run resumes with today's items. */
  readonly isUnedited?: (item: Item) => boolean;
  readonly repeats?: number;
  /** Whatever of the command's own shapes requests or decisions. A resumed run must have the same. */
  readonly settings?: JsonObject;
  /** Stored for the command's result. It is asked for after `items` has been read. */
  readonly details?: () => JsonObject;
  /** Other runs over the same functions, whose answers are taken wherever a request is the same. */
  readonly otherRuns?: readonly StoredRun[];
  readonly fork?: Fork;
  /** Throws if the command can't use this agent of a user's own graph. It comes before the agent's first call. */
  readonly checkAgent?: GraphAgentsOptions["check"];
  readonly variant?: ConfigVariant;
  /** For a run that is one of several. Whoever gives it also writes the batch files, for them all. */
  readonly limits?: CallLimits;
}

export function itemsOf({ items }: Work, components?: Components, resumed?: RunLog): Items {
  return typeof items === "function" ? items(components, resumed) : items;
}

function checkControls(
  prepared: PreparedRun,
  { command, limits, fork }: Work,
  { maxCost, batch, redis }: RunControls,
): void {
  const { components } = prepared;
  if (redis !== undefined) checkServable(prepared, fork ? "a fork" : limits ? "a study or a judge" : command);
  const unpriced = maxCost === undefined ? undefined : components?.roles.find(({ model }) => !model.price);
  if (unpriced) {
    throw new InputError(
      `--max-cost needs the price of ${unpriced.model.label}: set models.${unpriced.modelName}.price.`,
    );
  }
  const embedsAtService = components?.embeds() && components.config.embeddings.provider !== "embedded";
  if (maxCost !== undefined && embedsAtService && !prepared.suppliedKnowledge && !components?.embedder.price)
    throw new InputError(
      "--max-cost needs the price of the embedding model: set embeddings.price.input, to 0 if it is free.",
    );
  if (batch && components) checkBatchable(components);
}

async function prepareWork(
  work: Work,
  options: RunOptions & FoundConfig,
  more: Partial<PrepareOptions> = {},
): Promise<PreparedRun> {
  const { controls, config } = splitRunOptions(options);
  if (controls.graph && work.task) throw new InputError(`${work.command} takes no graph.`);
  if (controls.graph) return reviewJob({ graph: controls.graph, isOwn: true }, undefined, controls.callbacks);
  const notify = config.notify ?? notifyOnStandardError();
  return prepareRun(config, { kind: work, variant: work.variant, callbacks: controls.callbacks, notify, ...more });
}

function earlierRun(folder: string, manifest: Manifest, use: "fork" | "resume"): PrepareOptions["earlier"] {
  return { manifest, layer: storedLayer(folder, manifest), use };
}

function particularsOf(work: Work, inputs: Manifest["inputs"]): Particulars {
  const { command, repeats = 1, settings = {}, fork } = work;
  return {
    command,
    repeats,
    inputs,
    settings,
    details: work.details?.() ?? {},
    forkOf: fork?.parent.folder,
    edits: fork?.edits,
  };
}

/** Throws whatever `startRun` would about the config, the keys or resuming `was`, but makes no run. */
export async function checkRun(work: Work, options: RunOptions & FoundConfig, was?: StoredRun): Promise<void> {
  const prepared = await prepareWork(work, options, {
    cache: work.limits?.cache,
    embeddings: work.limits?.embeddings,
    earlier: was && earlierRun(was.folder, was.manifest, "resume"),
  });
  checkControls(prepared, work, options);
  await prepared.components?.prepare({ models: !options.batch });
  if (!was) return;
  const now = await describeRun(particularsOf(work, was.manifest.inputs), prepared.components);
  await checkResumable(was.folder, was.manifest, now);
  if (!usesOwnCode(now)) return;
  const agents = graphAgents(was.folder, structuredClone(was.manifest), { live: !options.batch, save: async () => {} });
  await checkSameCode(was, work, prepared, [agents]);
}

/** Makes, forks or resumes a run: checks all that can be checked, logs the inputs, then reviews each of them. */
export async function startRun(work: Work, options: RunOptions & FoundConfig): Promise<StoredRun> {
  const { controls, config } = splitRunOptions(options);
  const notify: Notify = config.notify ?? notifyOnStandardError();
  const parent = work.fork?.parent;
  const offline = work.fork?.live === false && !controls.batch;
  const { budget, cache, stopper, embeddings, concurrency, handler } =
    work.limits ?? openCallLimits(controls, notify, { withheld: offline ? NOT_LIVE : undefined });
  const { folder, resumed, release } = claimFolder(controls.out, controls.resume ?? false);
  let log: RunLog | undefined;
  let workers: Coordinator | undefined;
  try {
    const was = resumed ? readManifest(folder) : undefined;
    const earlier = parent
      ? earlierRun(parent.folder, parent.manifest, "fork")
      : was && earlierRun(folder, was, "resume");
    const prepared = await prepareWork(work, options, { notify, cache, embeddings, earlier, offline });
    const { components } = prepared;
    // A fork that calls no model needs no trust in one, and opens no base that its parent has searched for it.
    const inherited =
      offline && parent && components
        ? inheritedKnowledge(components, parent.manifest, !!prepared.suppliedKnowledge)
        : undefined;
    if (!offline) await components?.check();
    else if (components && !inherited)
      for (const base of components.bases()) await components.knowledge[base].entries?.();
    checkControls(prepared, work, controls);
    if (controls.redis !== undefined) {
      if (was?.edits)
        throw new InputError(`${folder} has edited opinions, which workers don't know. Leave out --redis.`);
      const { Coordinator } = await import("./workers/coordinator.js");
      workers = await Coordinator.connect(controls.redis, { budget, stopper, notify });
      if (controls.concurrency !== undefined)
        notify({ kind: "warning", message: "--concurrency has no effect with --redis. Give it to each worker." });
    }

    log = new RunLog(folder, notify, was?.format);
    let inputs = was?.inputs ?? (await logInputs(log, itemsOf(work, components)));
    if (was && isOlderRun(was) && work.isUnedited)
      inputs = await extendInputs(folder, log, inputs, itemsOf(work, components, log), work.isUnedited);
    else if (was) await checkInputs(folder, log, was.inputs, itemsOf(work, components, log));
    if (inputs.count > 0 && !offline && !workers) await components?.prepare({ models: !controls.batch });
    const manifest = await describeRun(particularsOf(work, inputs), components, inherited);
    if (was) await checkResumable(folder, was, manifest);
    const beginning = was && {
      format: was.format,
      createdAt: was.createdAt,
      startedWith: was.startedWith,
      forkOf: was.forkOf,
      edits: was.edits,
    };
    const hints = hintsFor(manifest, work, log, [was, parent?.manifest], notify);
    const known = was && !components && { roles: was.roles, knowledge: was.knowledge };
    const run = new StoredRun(folder, { ...manifest, ...beginning, ...known, ...(hints && { hints }) }, log);
    let isChecked = false;
    const save = async (): Promise<void> => (isChecked ? writeManifest(folder, run.manifest) : undefined);
    const live = !offline && !controls.batch;
    const first = components ? [] : [graphAgents(folder, run.manifest, { live, check: work.checkAgent, save })];
    if (was && usesOwnCode(was)) await checkSameCode(run, work, prepared, first);
    if (parent) warnOfChangedModules(parent, manifest, notify);
    isChecked = true;
    await save();
    embeddings.logTo((event) => run.log.append(event));

    const estimate = budget.isLimited ? await prepared.estimator?.() : undefined;
    // Without this, a refusal would be written to every later batch, and the run would never end.
    const keeps = (reason: string): boolean => controls.batch === true && PERMANENT_FAILURES.includes(reason);
    const lookups: ForkLookups = {
      sameKnowledge: !!parent && hasSameKnowledge(manifest, parent.manifest),
      canSearch: !(offline && (inherited || components?.embeds())),
      hasCode: !!work.codeMaps,
    };
    await execute(run, {
      kind: work,
      job: prepared,
      workers: workers?.poolFor(run, { cache: controls.cache !== false }),
      stopper,
      budget,
      width: concurrency,
      allowanceOf: (item) => {
        const most = estimate?.(item).most;
        return { calls: most?.calls ?? Infinity, cost: most?.cost ?? Infinity };
      },
      seamFor: seamsOf(run, work, { keeps, lookups, handler, first }),
      keeps,
      signal: controls.signal,
      onProgress: controls.onProgress,
    });
    await writeBatchFiles(run, work.limits ? {} : controls, { budget, notify });
    warnOfEdits(run, notify);
    return run;
  } finally {
    embeddings.logTo(undefined);
    await workers?.close();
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
  const prepared = await prepareWork(work, options);
  await prepared.components?.check();
  const add = await prepared.estimator?.();
  const estimate = emptyEstimate();
  for await (const item of itemsOf(work, prepared.components)) {
    visit(item);
    for (let repeat = 0; repeat < (work.repeats ?? 1); repeat++) add?.(item, estimate);
  }
  return add ? estimate : null;
}
