import type { Decision, Severity, Turn } from "../../core/decision.js";
import type { Change, ChangedDefinition } from "../../core/question.js";
import { endLineOf, type Subject } from "../../core/subject.js";
import { type ChangeOfMind, changesOfMind } from "../../core/turns.js";
import type { Estimate } from "../run/estimate.js";
import type { Run } from "../run/log/run.js";
import type { SpendingReport } from "../run/log/spending.js";
import type { ChangeNote } from "./change/notes.js";
import { findingStatusOf, isRatedBelow, type ScanAbout, type ScanSummary, summaryOf } from "./gate/finding-status.js";
import type { Skipped } from "./sources.js";

/** One function's decision, and where the function is. */
export interface FunctionResult extends Decision, ScanAbout {
  readonly path: string;
  readonly function: string;
  readonly startLine: number;
  readonly endLine: number;
  /** The ids of the rules and precedents that each agent looked up. */
  readonly consulted: Readonly<Record<string, readonly string[]>>;
  /** The ids of what was left out of each agent's prompts to fit its model's context. Absent if nothing was. */
  readonly shed?: Readonly<Record<string, readonly string[]>>;
  readonly changes: readonly ChangeOfMind[];
  /** In a diff: the lines that the change added, or that follow a removed one. Absent if all of it is new. */
  readonly changedLines?: readonly number[];
  /** In a diff: the changed macros, types, globals and conditions that it was reviewed with. */
  readonly changedDefinitions?: readonly Omit<ChangedDefinition, "diff">[];
}

/** SARIF and Markdown name it by `repositoryPath`, where it has one. */
type SkippedCode = Skipped & Pick<ScanAbout, "repositoryPath">;

/** What `scan --format json` prints. */
export interface ScanResult {
  /** The run's folder, or `null` in a dry run. */
  readonly run: string | null;
  readonly results: readonly FunctionResult[];
  /** Code in scope that couldn't be read. */
  readonly skipped: readonly SkippedCode[];
  /** What else a change did. Absent if there is nothing to say. */
  readonly notes?: readonly ChangeNote[];
  /** Absent in a dry run. */
  readonly summary?: ScanSummary;
  /** The ref that `--diff` named. */
  readonly diff?: string;
  /**
   * Set if the embedded model was used because no model was named. Its `benign` clears nothing, and the scan doesn't
   * pass.
   */
  readonly unnamedModel?: true;
  /** The level that `--fail-on` named. */
  readonly failOn?: Severity;
  readonly spending?: SpendingReport;
  /** Only in a dry run, where it is `null` for a graph of your own. */
  readonly estimate?: Estimate | null;
}

/** What a scan keeps in its manifest's `details`. */
export type ScanDetails = {
  readonly skipped?: readonly SkippedCode[];
  readonly notes?: readonly ChangeNote[];
  readonly allowIncomplete?: boolean | undefined;
  readonly failOn?: Severity | undefined;
  /** Set outside git, if each `repositoryPath` starts at the working folder instead of the folder that was scanned. */
  readonly fromWorkingFolder?: true;
  /** The ref that `--diff` named. */
  readonly diff?: string | undefined;
};

function changeFields({
  isNew,
  lines,
  definitions,
}: Change): Pick<FunctionResult, "changedLines" | "changedDefinitions"> {
  return {
    ...(!isNew && { changedLines: lines }),
    ...(definitions.length > 0 && { changedDefinitions: definitions.map(({ diff: _, ...definition }) => definition) }),
  };
}

export function functionResult(
  subject: Subject,
  decision: Decision,
  turns: readonly Turn[] = [],
  about: ScanAbout = {},
): FunctionResult {
  const consulted = turns.flatMap(({ agent, references }) =>
    references ? [[agent, references.map(({ id }) => id)]] : [],
  );
  const shed = new Map<string, string[]>();
  for (const turn of turns)
    if (turn.shed) shed.set(turn.agent, [...new Set([...(shed.get(turn.agent) ?? []), ...turn.shed])]);
  return {
    path: subject.path ?? "-",
    function: subject.name ?? subject.id,
    startLine: subject.startLine,
    endLine: endLineOf(subject),
    ...decision,
    ...about,
    consulted: Object.fromEntries(consulted),
    ...(shed.size > 0 && { shed: Object.fromEntries(shed) }),
    changes: changesOfMind(turns),
    ...(subject.question?.kind === "change" && changeFields(subject.question)),
  };
}

export function scanResultOf(run: Run): ScanResult {
  const results = Array.from(run.reviews(), ({ subject, decision, turns, about }) =>
    functionResult(subject, decision, turns, about as ScanAbout | undefined),
  );
  const { skipped = [], notes, failOn, diff } = run.manifest.details as ScanDetails;
  return {
    run: run.folder,
    results,
    skipped,
    ...(notes && { notes }),
    summary: summaryOf({ results, skipped, notes, failOn }),
    ...(failOn && { failOn }),
    ...(diff !== undefined && { diff }),
    ...(run.manifest.roles.some(({ named }) => named === false) && { unnamedModel: true as const }),
    spending: run.spending(),
  };
}

/**
 * Whether `--allow-incomplete` covers every missing verdict: the function was too long, was refused or got an unreadable
 * reply. It never covers a failed call, a spent budget, an interrupt, or a model with no readable reply at all.
 */
function mayStayUnknown(results: readonly FunctionResult[]): boolean {
  const answered = results.some(({ verdict }) => verdict !== "unknown");
  const allowed = ["too-long", "refused", ...(answered ? ["unreadable"] : [])];
  return results.every(({ verdict, basis }) => verdict !== "unknown" || allowed.includes(basis));
}

/**
 * 3 if anything went unreviewed, unless it can't be reviewed and that is allowed; then 1 if there is a new finding that
 * is not rated below `failOn`; then 3 if no model was named; else 0.
 */
export function scanStatus(
  { run, results, skipped, failOn, unnamedModel }: ScanResult,
  allowIncomplete = false,
): number {
  if (run === null) return 0;
  const incomplete = skipped.length > 0 || results.some(({ verdict }) => verdict === "unknown");
  if (incomplete && !(allowIncomplete && mayStayUnknown(results))) return 3;
  if (results.some((result) => findingStatusOf(result) === "finding" && !isRatedBelow(result, failOn))) return 1;
  return unnamedModel ? 3 : 0;
}
