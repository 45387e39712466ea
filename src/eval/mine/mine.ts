import { InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import { type Commit, History } from "../../inputs/git/history.js";
import { globMatcher } from "../../inputs/repository/globs.js";
import { patchOf } from "../../inputs/source/patch.js";
import { notifyOnStandardError } from "../../io/terminal/status.js";
import { count, number } from "../../io/wording.js";
import { dayOf } from "../dates.js";
import { type Candidate, candidatesIn, type LeaveOut } from "./candidates.js";
import { type Fix, fixOf, tokensOf, UNREADABLE } from "./fix.js";
import { subjectOf } from "./message.js";

/** The flags of `vulmoot mine`. */
export interface MineOptions {
  /** Only commits of this day or later, such as `2026-01-31`. */
  readonly since?: string;
  /** The commit, tag or branch whose history is read. `HEAD` unless set. */
  readonly revision?: string;
  /** Globs of files that are not the product's code. A change to them is ignored, as one to a test is. */
  readonly exclude?: string | readonly string[];
  /** Gets progress, and the counts of each repository. Standard error unless set. */
  readonly notify?: Notify;
  /** Called for each commit from `since` on that gives no pair. */
  readonly onLeftOut?: (commit: { readonly project: string; readonly commit: string; readonly reason: string }) => void;
}

/** A function before and after a commit whose message names a security flaw. Agents see only its code and language. */
export interface MinedPair extends Fix {
  /** A digest of the code. */
  readonly id: string;
  readonly project: string;
  readonly commit: string;
  /** The day on which the commit was written, in UTC. */
  readonly date: string;
  readonly subject: string;
  readonly commit_message: string;
  /** The kind of flaw that the message names, if it is clear. */
  readonly cwe: readonly string[];
  readonly cve: readonly string[];
}

function pairOf(project: string, { id: commit, date, message, cwe, cve }: Candidate, fix: Fix): MinedPair {
  const id = `mined-${digest([fix.vulnerable, fix.fixed]).slice(0, 12)}`;
  return { id, project, commit, date, subject: subjectOf(message), commit_message: message, cwe, cve, ...fix };
}

/** Equal for a fix and its backport, even if other lines of the function differ between the two. */
function editOf(fix: Fix): string {
  const lines = patchOf(fix).match(/^[+-].*\S/gm) ?? [];
  return digest([fix.function, lines.map((line) => line.replace(/\s/g, ""))]);
}

/** `edits` holds those that were already found, also in other repositories. */
async function pairsIn(
  history: History,
  edits: Set<string>,
  { since = "", exclude = [], notify, onLeftOut }: MineOptions & { readonly notify: Notify },
): Promise<MinedPair[]> {
  const [project, total] = await Promise.all([history.name(), history.count()]);
  const isExcluded = globMatcher([exclude].flat());
  const reasons = new Map<string, number>();
  const leaveOut: LeaveOut = ({ id }, reason) => {
    reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
    onLeftOut?.({ project, commit: id, reason });
  };
  async function* withProgress<Some extends Commit>(all: AsyncIterable<Some> | Some[], total: number, task: string) {
    let done = 0;
    for await (const commit of all) {
      notify({ kind: "progress", message: `${project}: ${task}`, done: done++, total });
      yield commit;
    }
    notify({ kind: "progress", message: `${project}: ${task}`, done: total, total });
  }

  const candidates = await candidatesIn(withProgress(history.commits(), total, "reading messages"), since, leaveOut);
  const found: { readonly commit: Commit; readonly pair: MinedPair }[] = [];
  for await (const commit of withProgress(candidates, candidates.length, "reading changes")) {
    const fix = await fixOf(history, commit, isExcluded);
    if (typeof fix === "string") leaveOut(commit, fix);
    else if (edits.has(editOf(fix))) leaveOut(commit, "repeated an earlier fix");
    else {
      edits.add(editOf(fix));
      found.push({ commit, pair: pairOf(project, commit, fix) });
    }
  }
  // Otherwise the same code would be labelled benign in one pair and vulnerable in the next.
  const flawed = new Set(found.map(({ pair }) => tokensOf(pair.vulnerable)));
  const pairs: MinedPair[] = [];
  for (const { commit, pair } of found) {
    if (flawed.has(tokensOf(pair.fixed))) leaveOut(commit, "needed another fix");
    else pairs.push(pair);
  }

  const read = [...reasons.values()].reduce((sum, some) => sum + some, pairs.length);
  const scope = `${count(read, "commit")}${since && ` since ${since}`}, up to ${history.head}`;
  const counts = [...reasons].sort(([, a], [, b]) => b - a).map(([reason, some]) => `${number(some)} ${reason}`);
  const leftOut = counts.length > 0 ? ` Left out: ${counts.join("; ")}.` : "";
  notify({ kind: "info", message: `${project}: ${count(pairs.length, "pair")} from ${scope}.${leftOut}` });
  if (reasons.has(UNREADABLE) || (await history.isShallow())) {
    const causes = "the clone is shallow or partial, or a file is binary or too large";
    notify({ kind: "warning", message: `${project}: pairs may be missing, since ${causes}.` });
  }
  return pairs;
}

/**
 * The pairs in the histories of git repositories, oldest first for each, as records that `evaluate` reads. A pair's
 * label rests on its commit's message alone. Every repository is checked before the first is read.
 */
export async function* mine(
  repositories: string | readonly string[],
  options: MineOptions = {},
): AsyncGenerator<MinedPair> {
  const { revision = "HEAD", notify = notifyOnStandardError() } = options;
  const since = options.since === undefined ? "" : dayOf(options.since, "since");
  const histories: History[] = [];
  for (const folder of [repositories].flat()) histories.push(await History.open(folder, revision));
  if (histories.length === 0) throw new InputError("Name at least one repository.");
  const edits = new Set<string>();
  for (const history of histories) yield* await pairsIn(history, edits, { ...options, since, notify });
}
