import { type Decision, isContested, type Severity, severities } from "../../../core/decision.js";
import type { ChangeNote } from "../change/notes.js";
import type { Suppression } from "./suppression.js";

/** A scan item's `about`. It is logged, so a replay or a fork reads neither the sources nor the baseline. */
export type ScanAbout = {
  /** From the repository's root or, outside one, from the working folder. It has forward slashes. */
  readonly repositoryPath?: string;
  /** The same for as long as the function's path, name and tokens are. */
  readonly fingerprint?: string;
  /** If it uses definitions that a change touched: its fingerprint with theirs. Only this one then matches a baseline. */
  readonly changeFingerprint?: string;
  /** Set by `--only-introduced`. */
  readonly onlyIntroduced?: true;
  readonly suppression?: Suppression;
  /** Absent if the scan had no baseline. */
  readonly inBaseline?: boolean;
};

/** Where a function is shown and counted. Only `finding` fails a scan. */
export type FindingStatus = "finding" | "suppressed" | "baseline" | "old" | "contested" | "benign" | "unknown";

type Judged = Pick<Decision, "verdict" | "basis" | "dissent" | "introduced" | "severity"> & ScanAbout;

export function findingStatusOf({
  verdict,
  basis,
  dissent,
  suppression,
  inBaseline,
  onlyIntroduced,
  introduced,
}: Judged): FindingStatus {
  if (verdict === "unknown") return "unknown";
  if (verdict === "benign") return isContested({ verdict, basis, dissent }) ? "contested" : "benign";
  if (suppression) return "suppressed";
  if (inBaseline) return "baseline";
  return onlyIntroduced && introduced === false ? "old" : "finding";
}

/** Whether a finding is stated to be less grave than `failOn`. An unrated one never is. */
export function isRatedBelow({ severity }: Judged, failOn: Severity | undefined): boolean {
  return !!severity && !!failOn && severities.indexOf(severity) < severities.indexOf(failOn);
}

/** A scan in numbers. `reviewed` is the sum of `vulnerable`, `contested` and `benign`. */
export interface ScanSummary {
  readonly reviewed: number;
  readonly vulnerable: number;
  readonly contested: number;
  readonly benign: number;
  readonly unknown: number;
  readonly skipped: number;
  /** Functions with a suppression comment, whatever their verdict. */
  readonly suppressed: number;
  /** Vulnerable functions that the baseline holds and no comment suppresses. */
  readonly inBaseline: number;
  /** Findings that `--only-introduced` passes. Absent if there are none. */
  readonly old?: number;
  /** Users of changed definitions that were not reviewed, counted once for each definition. Absent if there are none. */
  readonly unreviewedUsers?: number;
  /** Vulnerable functions that are not suppressed, in the baseline or passed as old. These fail the scan. */
  readonly newFindings: number;
  /** With `--fail-on`, the new findings that it lets pass. */
  readonly belowFailOn?: number;
}

export function summaryOf(scan: {
  readonly results: readonly Judged[];
  readonly skipped: readonly unknown[];
  readonly notes?: readonly ChangeNote[] | undefined;
  readonly failOn?: Severity | undefined;
}): ScanSummary {
  const tally = { finding: 0, suppressed: 0, baseline: 0, old: 0, contested: 0, benign: 0, unknown: 0 };
  for (const result of scan.results) tally[findingStatusOf(result)]++;
  const unreviewedUsers = (scan.notes ?? []).reduce((sum, { users }) => sum + (users?.unreviewed ?? 0), 0);
  return {
    reviewed: scan.results.length - tally.unknown,
    vulnerable: tally.finding + tally.suppressed + tally.baseline + tally.old,
    contested: tally.contested,
    benign: tally.benign,
    unknown: tally.unknown,
    skipped: scan.skipped.length,
    suppressed: scan.results.filter(({ suppression }) => suppression).length,
    inBaseline: tally.baseline,
    ...(tally.old > 0 && { old: tally.old }),
    ...(unreviewedUsers > 0 && { unreviewedUsers }),
    newFindings: tally.finding,
    ...(scan.failOn && {
      belowFailOn: scan.results.filter((one) => findingStatusOf(one) === "finding" && isRatedBelow(one, scan.failOn))
        .length,
    }),
  };
}
