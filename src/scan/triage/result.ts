import { join } from "node:path";
import { z } from "zod";
import { type Decision, isContested, isSpoken, type Turn } from "../../../core/decision.js";
import { validate } from "../../io/files/validate.js";
import type { Estimate } from "../../run/estimate.js";
import { EVENTS_FILE, type Item, MANIFEST_FILE } from "../../run/log/format.js";
import { notRun, type Run } from "../../run/log/run.js";
import type { SpendingReport } from "../../run/log/spending.js";
import { levels } from "./sarif-log.js";

const factsSchema = z.object({
  /** Its place among all the results of all the files, from 0. */
  index: z.int().nonnegative(),
  tool: z.string(),
  rule: z.string(),
  level: z.enum(levels),
  message: z.string(),
  /** From the root or, for a file outside it, as the tool wrote it. Empty if the alert names no file. */
  path: z.string(),
  line: z.int().optional(),
  /** Set if it came with a suppression. */
  suppressed: z.boolean().optional(),
});

/** A triage item's `about`. */
export type AlertFacts = z.infer<typeof factsSchema>;

const detailsSchema = z.object({
  /** The SARIF files whole, so that a replay or a fork opens none. */
  inputs: z.array(z.object({ path: z.string(), text: z.string() })).min(1),
  /** The alerts whose code couldn't be read. */
  skipped: z.array(factsSchema.extend({ reason: z.string() })),
  /** How many results were not chosen, or are no alerts. */
  leftOut: z.int(),
});

/** What a triage keeps in its manifest's `details`. */
export type TriageDetails = z.infer<typeof detailsSchema>;
export type SkippedAlert = TriageDetails["skipped"][number];

export function detailsOf({ folder, manifest }: Run): TriageDetails {
  return validate(detailsSchema, manifest.details, `${join(folder, MANIFEST_FILE)}: details`);
}

/** In the order in which they are listed. `confirmed` and `open` alerts stand: they fail the triage. */
export const alertStatuses = ["confirmed", "open", "unknown", "suppressed", "dismissed"] as const;

export type AlertStatus = (typeof alertStatuses)[number];

/** One alert's decision. `lines` are those that make its claim true or, if it is dismissed, false. */
export interface AlertResult extends AlertFacts, Decision {
  readonly status: AlertStatus;
  /** Its subject's id in the run. Absent if its code couldn't be read. */
  readonly id?: string;
  readonly function?: string | undefined;
}

/** What `triage --format json` prints. */
export interface TriageResult {
  /** The run's folder, or `null` in a dry run. */
  readonly run: string | null;
  /** The alerts that stand come first. Those of one status keep the order of the input. */
  readonly results: readonly AlertResult[];
  /** The number of alerts of each status, and of the results that were not chosen or are no alerts. */
  readonly summary: Readonly<Record<AlertStatus | "leftOut", number>>;
  readonly spending?: SpendingReport;
  /** Only in a dry run, where it is `null` for a graph of your own. */
  readonly estimate?: Estimate | null;
}

/** The lines that make a claim false, if every agent ended by saying that it is, and cited some. */
function refutingLines(decision: Decision, turns: readonly Turn[]): number[] {
  if (decision.verdict !== "benign" || isContested(decision) || decision.basis === "screened") return [];
  const last = [...new Map(turns.map((turn) => [turn.agent, turn])).values()];
  if (!last.every(isSpoken)) return [];
  if (!last.every(({ opinion }) => opinion.verdict === "benign" && opinion.lines.length > 0)) return [];
  return [...new Set(last.flatMap(({ opinion }) => opinion.lines))].sort((a, b) => a - b);
}

function statusOf({ suppressed }: AlertFacts, { verdict }: Decision, isRefuted: boolean): AlertStatus {
  if (verdict === "unknown") return "unknown";
  if (isRefuted) return "dismissed";
  if (suppressed) return "suppressed";
  return verdict === "vulnerable" ? "confirmed" : "open";
}

export function alertResult({ subject, about }: Item, decision: Decision, turns: readonly Turn[] = []): AlertResult {
  const facts = validate(factsSchema, about, `${EVENTS_FILE}: ${subject.id}: about`);
  const lines = refutingLines(decision, turns);
  const status = statusOf(facts, decision, lines.length > 0);
  return { status, ...facts, id: subject.id, function: subject.name, ...decision, ...(lines.length > 0 && { lines }) };
}

/** Adds the alerts that couldn't be reviewed, then sorts and counts. */
export function sortedAndCounted(
  reviewed: readonly AlertResult[],
  { skipped, leftOut }: TriageDetails,
): Pick<TriageResult, "results" | "summary"> {
  const unread = skipped.map(
    ({ reason, ...facts }): AlertResult => ({ status: "unknown", ...facts, ...notRun(`Not reviewed: ${reason}.`) }),
  );
  const rank = ({ status }: AlertResult): number => alertStatuses.indexOf(status);
  const results = [...reviewed, ...unread].sort((a, b) => rank(a) - rank(b) || a.index - b.index);
  const summary = { confirmed: 0, open: 0, unknown: 0, suppressed: 0, dismissed: 0, leftOut };
  for (const { status } of results) summary[status]++;
  return { results, summary };
}

export function triageResultOf(run: Run): TriageResult {
  // A triage refuses a model that nobody named, but a fork of it may have one.
  const isNamed = run.manifest.roles.every(({ named }) => named !== false);
  const reviewed = Array.from(run.reviews(), (review) => {
    const clears = !isNamed && review.decision.verdict === "benign";
    const decision = clears ? notRun("No model was named, so no alert is dismissed.") : review.decision;
    return alertResult(review, decision, review.turns);
  });
  return { run: run.folder, ...sortedAndCounted(reviewed, detailsOf(run)), spending: run.spending() };
}

/** 3 if an alert got no verdict; then 1 if one stands; else 0. */
export function triageStatus({ run, summary }: TriageResult): number {
  if (run === null) return 0;
  if (summary.unknown > 0) return 3;
  return summary.confirmed + summary.open > 0 ? 1 : 0;
}
