import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import type { ConfigOptions, FoundConfig } from "../../config/setup/options.js";
import { patchOf } from "../../inputs/source/patch.js";
import { notifyOnStandardError } from "../../io/terminal/status.js";
import { writeBatchFiles } from "../../run/batch/write.js";
import type { Estimate } from "../../run/estimate.js";
import { claimFolder } from "../../run/log/folder.js";
import type { Item } from "../../run/log/format.js";
import type { Run, StoredRun } from "../../run/log/run.js";
import { type RunControls, type RunOptions, splitRunOptions } from "../../run/options.js";
import { answersInMemory } from "../../run/seam/cache.js";
import { type CallLimits, openCallLimits } from "../../run/seam/call-limits.js";
import { checkRun, estimateRun, startRun, type Work } from "../../run/start.js";
import { aboutOf } from "../about.js";
import { ruleByCwe } from "./by-cwe.js";
import type { CweHierarchy } from "./cwe-hierarchy.js";
import { loadCweHierarchy } from "./cwe-hierarchy.js";
import { claimOf, type Finding, findingId, findingsOf } from "./findings.js";
import { judgeRunKind } from "./kind.js";
import { type JudgeModel, judgeModelOf } from "./model.js";
import { type JudgeChoice, judgeKind } from "./options.js";
import { JUDGE_FOLDER, openJudgeRun, outcomeByLabel, type Rulings, rulingsFrom } from "./rulings.js";
import type { Case } from "./task.js";

function itemOf(finding: Finding, hierarchy: CweHierarchy): Item {
  const { subject, repeat, otherHalf } = finding;
  const { code, language, startLine } = subject;
  const { pair, label, truth } = aboutOf(finding);
  const { cve, description, commitMessage, patch } = truth;
  const diff =
    otherHalf && patchOf(label ? { vulnerable: code, fixed: otherHalf } : { vulnerable: otherHalf, fixed: code });
  const about: Case = {
    ...{ subject: subject.id, repeat, pair, label },
    finding: claimOf(finding),
    flaw: { cwe: [...truth.cwe], cve, description, commitMessage, patch, diff },
    relations: hierarchy.relations(finding.decision.cwe, truth.cwe).map(({ text }) => text),
  };
  return { subject: { id: findingId(subject.id, repeat), code, language, startLine }, about };
}

/** The items of the judge's run: each finding that takes a model, with the truth about it. */
function casesOf(run: Run, hierarchy: CweHierarchy): Item[] {
  return findingsOf(run).flatMap((finding) => (outcomeByLabel(finding) ? [] : [itemOf(finding, hierarchy)]));
}

/** Where the judge's model is named, and how its calls are made. */
export interface JudgeOptions extends JudgeChoice, Omit<RunOptions, "graph" | "out" | "resume"> {}

/** The folders of a run's superseded rulings, oldest first, and the next free one. */
function supersededFolders(folder: string): { used: string[]; free: string } {
  const used: string[] = [];
  while (existsSync(`${folder}-${used.length + 1}`)) used.push(`${folder}-${used.length + 1}`);
  return { used, free: `${folder}-${used.length + 1}` };
}

/**
 * Whether the stored run has exactly these cases. One lost to a damaged log line still counts: resuming restores it.
 */
function hasCases({ log, manifest }: StoredRun, items: readonly Item[]): boolean {
  const kept = items.filter(({ subject }) => log.has(subject.id));
  if (manifest.inputs.count !== items.length || kept.length !== log.size) return false;
  return kept.every((item) => digest(log.item(item.subject.id)) === digest(item));
}

/** Rules on the findings of one or more runs, with one budget, and asks about no finding twice. */
export class Judge {
  readonly #choice: JudgeChoice;
  readonly #config: ConfigOptions & FoundConfig;
  readonly #controls: RunControls;
  readonly #notify: Notify;
  readonly #limits: CallLimits;
  readonly #finished: StoredRun[] = [];

  constructor({ judge, judgeModel, judgeBaseUrl, ...options }: JudgeOptions & FoundConfig, limits?: CallLimits) {
    const { controls, config } = splitRunOptions(options);
    this.#choice = { judge, judgeModel, judgeBaseUrl };
    this.#config = config;
    this.#controls = controls;
    this.#notify = config.notify ?? notifyOnStandardError();
    this.#limits = limits ?? openCallLimits(controls, this.#notify, { memory: answersInMemory() });
  }

  /** Throws whatever `rule` would about the model, its key or its price, before the detectors have spent anything. */
  async check(): Promise<void> {
    if (judgeKind(this.#choice) !== "model") return;
    await checkRun({ ...judgeRunKind, items: [] }, this.#options(await this.#model([])));
  }

  /** What ruling on all of a run's findings would take. */
  async estimate(run: Run): Promise<Estimate | null> {
    const model = await this.#model([openJudgeRun(join(run.folder, JUDGE_FOLDER), this.#notify), run]);
    const work = { ...judgeRunKind, items: casesOf(run, await loadCweHierarchy()) };
    return estimateRun(work, this.#options(model), () => {});
  }

  /** Goes on from the rulings that the run has, and logs new ones in its folder. */
  async rule(run: Run): Promise<Rulings> {
    const hierarchy = await loadCweHierarchy();
    if (judgeKind(this.#choice) === "cwe") return ruleByCwe(run, hierarchy);
    const judged = await this.#runJudge(run, casesOf(run, hierarchy));
    this.#finished.push(judged);
    return rulingsFrom(run, judged);
  }

  async #runJudge(run: Run, items: readonly Item[]): Promise<StoredRun> {
    const out = join(run.folder, JUDGE_FOLDER);
    const was = openJudgeRun(out, this.#notify);
    const model = await this.#model([was, run]);
    const current = was !== undefined && hasCases(was, items);
    const isRuled = ({ subject }: Item): boolean =>
      !!was?.log.has(subject.id) && was.log.decision(subject.id, 0)?.output !== undefined;
    // If every ruling is logged, no call is made, so no key is needed and the stored model need not be trusted.
    if (current && model.inherited && items.every(isRuled)) return was;

    const work: Work = { ...judgeRunKind, items, limits: this.#limits };
    const options = this.#options(model);
    await checkRun(work, options);
    if (was && !current) this.#supersede(out, "The cases have changed");
    else if (was && !(await isResumable(work, options, was))) this.#supersede(out, "The judge has changed");
    const superseded = supersededFolders(out).used.flatMap((folder) => openJudgeRun(folder, this.#notify) ?? []);
    const otherRuns = [...superseded, ...this.#finished.filter(({ folder }) => folder !== out)];
    const judged = await startRun({ ...work, otherRuns }, { ...options, out, resume: true });
    await writeBatchFiles(judged, this.#controls, { budget: this.#limits.budget, notify: this.#notify });
    return judged;
  }

  /**
   * Renames the judge's run, since a run's inputs and model can't change. The new run reuses its replies where it
   * can.
   */
  #supersede(folder: string, why: string): void {
    // Refuses a run that another process is writing.
    claimFolder(folder, true).release();
    const { free } = supersededFolders(folder);
    renameSync(folder, free);
    this.#notify({ kind: "info", message: `${why} since the last rulings, which are now in ${free}` });
  }

  #model(runs: readonly (Run | undefined)[]): Promise<JudgeModel> {
    return judgeModelOf(
      this.#choice,
      this.#config,
      runs.flatMap((run) => run ?? []),
    );
  }

  #options(model: JudgeModel): RunOptions {
    return { ...this.#controls, models: model.models(), notify: this.#notify };
  }
}

/** Call it only after `checkRun` has accepted the options, so that a refusal means another model or other prompts. */
async function isResumable(work: Work, options: RunOptions, was: StoredRun): Promise<boolean> {
  try {
    await checkRun(work, options, was);
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
