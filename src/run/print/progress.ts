import type { Status } from "../../io/terminal/status.js";
import { count, dollars } from "../../io/terminal/text.js";
import type { Progress } from "../execute.js";
import { basisText, subjectText } from "./debate-text.js";

const BAR_WIDTH = 20;
/** A run of up to this many functions is slow enough, and short enough, to follow turn by turn. */
const NARRATED = 10;
const MOST_CAUSES = 5;

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Shows a run as it goes: a bar with the time left and the cost so far, and each new cause of an `unknown`. */
export function showProgress(status: Status): (progress: Progress) => void {
  const causes = new Set<string>();
  let start = { time: 0, done: 0 };
  return ({ folder, done, total, spending, subject, turn, decision }) => {
    if (!subject) {
      start = { time: performance.now(), done };
      status.print(`Writing the run to ${folder}: ${total - done} to do`);
      return;
    }
    if (total <= NARRATED && turn?.opinion) {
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
    const left =
      done > start.done ? (((performance.now() - start.time) / 1000) * (total - done)) / (done - start.done) : 0;
    const facts = [
      `${done}/${total}`,
      left > 0 && `${duration(left)} left`,
      count(spending.calls, "call"),
      `cost ${dollars(spending.cost)}`,
    ];
    if (done > start.done || total > NARRATED)
      status.show(`[${"#".repeat(filled).padEnd(BAR_WIDTH, ".")}] ${facts.filter(Boolean).join(", ")}`);
  };
}
