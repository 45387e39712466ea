import { evalStatus } from "../eval/finish.js";
import { type EvalResult, evalResultOf } from "../eval/result.js";
import { samplesText } from "../eval/score/notes.js";
import { count, jsonText } from "../io/terminal/text.js";
import type { Run } from "../run/log/run.js";
import { estimateText } from "../run/print/spending-text.js";
import type { Format } from "./flags.js";
import { printScore } from "./print-score.js";
import type { Session } from "./session.js";

function dryRunText({ results = [], samples, estimate = null }: EvalResult): string {
  const summary = `Dry run: ${count(results.length, "function")} would be judged (${samplesText(samples)}).`;
  return `${summary}\n\n${estimateText(estimate)}\n`;
}

/** Prints a benchmark's result and sets the exit status. */
export function printEval(result: EvalResult, format: Format, session: Session): void {
  const { run } = result;
  if (run !== null) printScore({ ...result, run }, format, session);
  else session.print(format === "json" ? jsonText(result) : dryRunText(result));
  session.exitStatus = evalStatus(result);
}

/** Prints a stored run's result, and sets the exit status that the run had. */
export function printEvalRun(run: Run, format: Format, session: Session): void {
  printEval(evalResultOf(run), format, session);
}
