import type { Commit } from "../../inputs/git/history.js";
import { type Claim, claimOf, type Revert, revertOf, subjectOf } from "./message.js";

/** A commit whose message names a flaw. */
export type Candidate = Commit & Claim;

export type LeaveOut = (commit: Commit, reason: string) => void;

/**
 * The commits from the day `since` on that name a flaw and are no revert nor reverted, oldest first. `commits` come
 * newest first.
 */
export async function candidatesIn(
  commits: AsyncIterable<Commit>,
  since: string,
  leaveOut: LeaveOut,
): Promise<Candidate[]> {
  const named: Candidate[] = [];
  const reverts: (Revert & { readonly position: number })[] = [];
  for await (const commit of commits) {
    const revert = revertOf(commit.message);
    if (revert) reverts.push({ ...revert, position: named.length });
    if (commit.date < since) continue;
    const claim = claimOf(commit.message);
    if (!claim) leaveOut(commit, "named no flaw");
    else if (revert) leaveOut(commit, "reverted another");
    else named.push({ ...commit, ...claim });
  }
  const reverted = new Set(
    reverts.flatMap(({ commits: ids, subject, position }) => {
      const byId = named.filter(({ id }) => ids.some((start) => id.startsWith(start)));
      if (byId.length > 0 || subject === undefined) return byId;
      // After a rebase, the id that a revert names is no longer in the history.
      return named.slice(position).find(({ message }) => subjectOf(message) === subject) ?? [];
    }),
  );
  for (const commit of reverted) leaveOut(commit, "got reverted");
  return named.filter((commit) => !reverted.has(commit)).reverse();
}
