import { existsSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import { publicDecision } from "../../../core/public-failure.js";
import { validate } from "../../io/files/validate.js";
import { notifyOnStandardError } from "../../io/terminal/status.js";
import { MANIFEST_FILE } from "../../run/log/format.js";
import { type Decided, openRun, type Run, type StoredRun } from "../../run/log/run.js";
import { aboutOf } from "../about.js";
import { claimOf, type Finding, findingId, findingsOf } from "./findings.js";
import { answerSchema, caseOf } from "./task.js";

/** The judge's own run, inside the folder of the run that it judges. */
export const JUDGE_FOLDER = "judge";

/** What became of one finding. */
export interface Ruling {
  /** The function's id in the run. */
  readonly subject: string;
  readonly repeat: number;
  readonly pair: string;
  /** Whether the function is vulnerable. */
  readonly label: boolean;
  /**
   * Whether the finding is the known flaw, and so stands: as a hit on the vulnerable half, as a false alarm on the
   * fixed one. If not, the function is scored as benign. `null` if no ruling could be had, which makes it `unknown`.
   */
  readonly counts: boolean | null;
  /** May be a model's text: escape it wherever it is shown. */
  readonly reason: string;
  /** The judge's model, `cwe` for the CWE-only ruling, or `label` where there was nothing to ask. */
  readonly by: string;
}

export type Outcome = Pick<Ruling, "counts" | "reason" | "by">;

/** One ruling for each finding of a run. */
export class Rulings {
  readonly #byId: ReadonlyMap<string, Ruling>;

  constructor(
    /** The judge's model, or `cwe`. */
    readonly by: string,
    /** In the order of the run. */
    readonly all: readonly Ruling[],
    /** The judge's own run, if it needed one. */
    readonly run?: StoredRun,
  ) {
    this.#byId = new Map(all.map((ruling) => [findingId(ruling.subject, ruling.repeat), ruling]));
  }

  /** `undefined` for a review that found nothing. */
  get(subject: string, repeat: number): Ruling | undefined {
    return this.#byId.get(findingId(subject, repeat));
  }
}

/** The outcome of a finding on a single function with no recorded flaw. `undefined` if the judge must be asked. */
export function outcomeByLabel(finding: Finding): Outcome | undefined {
  const { label, truth } = aboutOf(finding);
  if (finding.otherHalf !== undefined) return undefined;
  if (!label) return { counts: true, reason: "The function is benign, and no pair's fixed half.", by: "label" };
  if (truth.cwe.length > 0 || truth.description || truth.patch || truth.commitMessage) return undefined;
  return { counts: null, reason: "The dataset says nothing of this function's flaw.", by: "label" };
}

export function ruleOn(run: Run, rule: (finding: Finding) => Outcome): Ruling[] {
  return findingsOf(run).map((finding) => {
    const { pair, label } = aboutOf(finding);
    const outcome = outcomeByLabel(finding) ?? rule(finding);
    return { subject: finding.subject.id, repeat: finding.repeat, pair, label, ...outcome };
  });
}

export function judgeOf({ manifest }: Run): string {
  return manifest.roles.map(({ label }) => label).join(", ");
}

/** The ruling in one item of the judge's run. */
export function loggedRuling(judge: Run, ruled: Decided): Ruling {
  const { subject, repeat, pair, label } = caseOf(ruled);
  const { output, decision } = ruled;
  const place = `${judge.folder}: the ruling ${JSON.stringify(ruled.subject.id)}`;
  const { sameFlaw: counts, reason } =
    output === undefined
      ? { sameFlaw: null, reason: `${decision.basis}: ${publicDecision(decision).explanation}` }
      : validate(answerSchema, output, place);
  return { subject, repeat, pair, label, counts, reason, by: judgeOf(judge) };
}

/** Matches logged rulings to findings. A finding that is new or changed since, as after a resume, gets no ruling. */
export function rulingsFrom(run: Run, judge: StoredRun): Rulings {
  const by = judgeOf(judge);
  const cases = new Map(Array.from(judge.decisions(), (ruled) => [ruled.subject.id, ruled]));
  const all = ruleOn(run, (finding) => {
    const ruled = cases.get(findingId(finding.subject.id, finding.repeat));
    if (ruled && digest(caseOf(ruled).finding) === digest(claimOf(finding))) return loggedRuling(judge, ruled);
    return { counts: null, reason: "The judge has not seen this finding. Run score --judge again.", by };
  });
  return new Rulings(by, all, judge);
}

export function openJudgeRun(folder: string, notify: Notify): StoredRun | undefined {
  return existsSync(join(folder, MANIFEST_FILE)) ? openRun(folder, notify) : undefined;
}

/** The rulings that `score --judge` has logged for a run, or `undefined` if no model has judged it. It makes no call. */
export function rulingsOf(run: Run, notify: Notify = notifyOnStandardError()): Rulings | undefined {
  const judge = openJudgeRun(join(run.folder, JUDGE_FOLDER), notify);
  return judge && rulingsFrom(run, judge);
}
