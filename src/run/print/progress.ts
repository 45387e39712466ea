import { duration, type Status } from "../../io/terminal/status.js";
import { count, dollars } from "../../io/terminal/text.js";
import type { Progress } from "../execute.js";
import { basisText, subjectText } from "./decision-text.js";

const BAR_WIDTH = 20;
/** A run of up to this many functions is slow enough, and short enough, to follow turn by turn. */
const MOST_SHOWN_BY_TURN = 10;
const MOST_CAUSES = 5;

/** How far a run was at some time. */
interface Moment {
  readonly time: number;
  readonly done: number;
  readonly calls: number;
}

/**
 * When the run will end. A long run is estimated from the time per review so far. A short run, or one with no decision
 * yet, is estimated from the time per call, as if every review made all the calls that it may: `isLatest` is then set.
 */
function expectedEnd(
  { total, mostCalls }: Progress,
  start: Moment,
  lastDecision: Moment,
  now: Moment,
): { time: number; isLatest: boolean } | undefined {
  const reviewsLeft = total - now.done;
  if (lastDecision.done > start.done && (total > MOST_SHOWN_BY_TURN || !mostCalls)) {
    const pace = (lastDecision.time - start.time) / (lastDecision.done - start.done);
    return { time: lastDecision.time + pace * reviewsLeft, isLatest: false };
  }
  if (!mostCalls || now.calls === start.calls) return undefined;
  const callsLeft = mostCalls * reviewsLeft - (now.calls - lastDecision.calls);
  return { time: now.time + ((now.time - start.time) / (now.calls - start.calls)) * callsLeft, isLatest: true };
}

/** Shows a run as it goes: a bar with the time left and the cost so far, and each new cause of an `unknown`. */
export function showProgress(status: Status): (progress: Progress) => void {
  const causes = new Set<string>();
  let start: Moment = { time: 0, done: 0, calls: 0 };
  let lastDecision = start;
  return (progress) => {
    const { folder, done, total, spending, subject, turn, decision } = progress;
    const now = { time: performance.now(), done, calls: spending.calls };
    if (!subject) start = now;
    if (!subject || done > lastDecision.done) lastDecision = now;
    const end = expectedEnd(progress, start, lastDecision, now);
    status.overall = () => {
      const left = (end?.time ?? 0) - performance.now();
      return `${done}/${total}${left > 0 ? `, ${end?.isLatest ? "up to " : ""}${duration(left)} left` : ""}`;
    };
    if (!subject) {
      status.print(`Writing the run to ${folder}: ${total - done} to do`);
      return;
    }
    if (total <= MOST_SHOWN_BY_TURN && turn?.opinion) {
      const when = turn.round === 0 ? "opens with" : `in round ${turn.round} says`;
      status.print(`${subjectText(subject)}: ${turn.agent} ${when} ${turn.opinion.verdict}`);
    }
    const failed = decision?.verdict === "unknown" && decision.basis !== "pending";
    const cause = decision?.explanation.replace(/^\S+: /, "") ?? "";
    if (failed && !causes.has(cause) && causes.size < MOST_CAUSES) {
      causes.add(cause);
      status.notify({
        kind: "warning",
        message: `${subjectText(subject)} is unknown (${basisText(decision)}): ${cause}`,
      });
    }
    const filled = Math.floor((BAR_WIDTH * done) / total);
    const facts = [status.overall(), count(spending.calls, "call"), `cost ${dollars(spending.cost)}`];
    if (done > start.done || total > MOST_SHOWN_BY_TURN)
      status.show(`[${"#".repeat(filled).padEnd(BAR_WIDTH, ".")}] ${facts.join(", ")}`);
  };
}
