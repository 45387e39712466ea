import { join } from "node:path";
import { InputError } from "../../../core/errors.js";
import { isRecord } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import { notifyOnStandardError } from "../../io/terminal/status.js";
import { packageVersion } from "../../io/version.js";
import { writeBatchFiles } from "../../run/batch/write.js";
import { claimFolder, writeManifest } from "../../run/log/folder.js";
import { type Item, STUDY_FILE } from "../../run/log/format.js";
import { openRun, type StoredRun } from "../../run/log/run.js";
import { readStudyManifest, studyRuns } from "../../run/log/study-folder.js";
import { type RunOptions, splitRunOptions } from "../../run/options.js";
import { answersInMemory } from "../../run/seam/cache.js";
import { openCallLimits } from "../../run/seam/call-limits.js";
import { checkRun, estimateRun, itemsOf, startRun, type Work } from "../../run/start.js";
import { aboutOf } from "../about.js";
import { finishEval } from "../finish.js";
import { Judge } from "../judge/judge.js";
import { type JudgeChoice, judgeKind } from "../judge/options.js";
import type { Rulings } from "../judge/rulings.js";
import { checkThreshold } from "../metrics/risk.js";
import { type EvalOptions, evalWork, runOptionsOf } from "../work.js";
import type { Plan, StudyDefinition, Variant } from "./definition.js";
import { equalCost } from "./equal-cost.js";
import { loadStudy } from "./load.js";
import { notStarted, type StudyResult, studyResult, type VariantResult, variantResult } from "./result.js";

/** The flags of `vulmoot study`. `out` is the study's folder, and budgets hold for all its variants together. */
export type StudyOptions = Omit<EvalOptions, "graph"> &
  JudgeChoice & {
    /** Also score each variant by its risk: vulnerable from this number up. It changes no call. */
    readonly threshold?: number | undefined;
  };

/** The datasets are read once, so that every variant has the same functions, and a warning is given once. */
async function readOnce(work: Work): Promise<Work & { readonly items: readonly Item[] }> {
  const items: Item[] = [];
  for await (const item of itemsOf(work)) items.push(item);
  return { ...work, items };
}

function setsTools({ change }: Variant): boolean {
  return change.layers.some(
    ({ values: { agents } }) =>
      isRecord(agents) && Object.values(agents).some((agent) => isRecord(agent) && "tools" in agent),
  );
}

function optionsOf({ graph, callbacks }: Variant, options: RunOptions): RunOptions {
  return { ...options, ...(graph && { graph }), ...(callbacks && { callbacks }) };
}

/** The runs of an earlier attempt. A resumed study may add variants, but not remove one that has started. */
function earlierRuns(folder: string, plan: Plan, notify: Notify): Map<Variant, StoredRun> {
  const { name: study, variants } = readStudyManifest(folder);
  const refuse = (why: string): never => {
    throw new InputError(`${folder} can't be resumed: ${why}. Undo that, or use a new --out.`);
  };
  if (study !== plan.name) refuse(`it holds the study "${study}", not "${plan.name}"`);
  const runs = new Map<Variant, StoredRun>();
  for (const [index, { name, folder: path, started }] of studyRuns(folder).entries()) {
    if (!started) continue;
    const variant = plan.variants.find((now) => now.name === name && now.folder === variants[index]?.folder);
    runs.set(variant ?? refuse(`its variant "${name}" is gone`), openRun(path, notify));
  }
  return runs;
}

/** A run that waits for a batch has more findings to come, and is judged once it has them. */
async function judgeVariants(
  judge: Judge,
  runs: ReadonlyMap<Variant, StoredRun>,
  notify: Notify,
): Promise<Map<Variant, Rulings>> {
  const rulings = new Map<Variant, Rulings>();
  for (const [variant, run] of runs) {
    if ([...run.decisions()].some(({ decision }) => decision.basis === "pending")) continue;
    notify({ kind: "info", message: `Judging: ${variant.name}` });
    rulings.set(variant, await judge.rule(run));
  }
  return rulings;
}

async function runVariants(
  plan: Plan,
  work: Work,
  options: RunOptions & { notify: Notify },
  { threshold, ...choice }: JudgeChoice & Pick<StudyOptions, "threshold">,
): Promise<StudyResult> {
  const { notify } = options;
  const { folder, resumed, release } = claimFolder(options.out, options.resume ?? false, STUDY_FILE);
  try {
    const runs = resumed ? earlierRuns(folder, plan, notify) : new Map<Variant, StoredRun>();
    const limits = openCallLimits(options, notify, { memory: answersInMemory() });
    const workOf = ({ change }: Variant): Work => ({ ...work, variant: change, limits });
    for (const variant of plan.variants)
      await checkRun(workOf(variant), optionsOf(variant, options), runs.get(variant));
    const judge = judgeKind(choice) && new Judge({ ...options, ...choice }, limits);
    await judge?.check();
    const variants = plan.variants.map(({ name, folder, baseline }) => ({ name, folder, baseline }));
    await writeManifest(folder, { format: 1, version: packageVersion(), name: plan.name, variants }, STUDY_FILE);

    // Existing runs resume first, so that changed datasets are refused before a new run spends anything.
    for (const variant of plan.variants.toSorted((a, b) => Number(runs.has(b)) - Number(runs.has(a)))) {
      if (limits.stopper.stopped || options.signal?.aborted) break;
      notify({ kind: "info", message: `Variant: ${variant.name}` });
      const otherRuns = [...runs].flatMap(([other, run]) =>
        other === variant || other.graph || variant.graph ? [] : [run],
      );
      const out = join(folder, variant.folder);
      const run = await startRun(
        { ...workOf(variant), otherRuns },
        { ...optionsOf(variant, options), out, resume: true },
      );
      runs.set(variant, run);
      await finishEval(run);
    }
    await writeBatchFiles({ folder, runs: [...runs.values()] }, options, { budget: limits.budget, notify });
    const rulings = judge && (await judgeVariants(judge, runs, notify));
    const results = plan.variants.map((variant) =>
      variantResult(plan, variant, runs.get(variant), rulings?.get(variant)),
    );
    const result = studyResult(plan, results, {
      folder,
      runs: [...runs.values()],
      leakGuard: !!work.settings?.leakGuard,
    });
    if (threshold === undefined && !variants.some(({ baseline }) => baseline)) return result;
    const contenders = plan.variants.map((variant) => ({ ...variant, run: runs.get(variant) }));
    return { ...result, equalCost: equalCost(contenders, threshold) };
  } finally {
    release();
  }
}

/**
 * Runs a benchmark once for each variant of a study: a built-in one's name, a file, or a file's content. Variants
 * share their calls, and every variant's config is checked before anything is spent.
 */
export async function study(
  source: string | StudyDefinition,
  datasets: string | readonly string[],
  { judge, judgeModel, judgeBaseUrl, threshold, ...options }: StudyOptions = {},
): Promise<StudyResult> {
  const notify = options.notify ?? notifyOnStandardError();
  checkThreshold(threshold);
  const choice = { judge, judgeModel, judgeBaseUrl };
  const runOptions = { ...runOptionsOf(options), notify };
  const { controls, config } = splitRunOptions(runOptions);
  if (controls.graph) throw new InputError("A study takes no graph. Give one to a variant instead.");
  const plan = await loadStudy(source, config);
  const work = await readOnce(evalWork(datasets, { ...options, notify }));
  if (plan.variants.some(setsTools) && !work.items.some((item) => aboutOf(item).surroundings)) {
    const message =
      "This study varies the agents' tools, but the dataset has no callers or callees for them to look up. JitVul has them.";
    notify({ kind: "warning", message });
  }
  if (!options.dryRun) return runVariants(plan, work, runOptions, { ...choice, threshold });
  if (judgeKind(choice) === "model")
    notify({ kind: "warning", message: "The estimate leaves out the judge, which takes one call for each finding." });
  const results: VariantResult[] = [];
  for (const variant of plan.variants) {
    const { name, change } = variant;
    const estimate = await estimateRun({ ...work, variant: change }, optionsOf(variant, runOptions), () => {});
    results.push({ ...notStarted(name), estimate });
  }
  return studyResult(plan, results, { folder: null, runs: [], leakGuard: !!work.settings?.leakGuard });
}
