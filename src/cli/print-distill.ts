import { count, jsonText, oneLine } from "../io/terminal/text.js";
import { type DistillResult, distillResultOf } from "../kb/distill/result.js";
import type { Run } from "../run/log/run.js";
import { estimateText, spendingText } from "../run/print/spending-text.js";
import type { Format } from "./flags.js";
import type { Session } from "./session.js";

const MOST_LISTED = 20;

function distillText({ run, name, pairs, lessons, unfinished, spending, estimate = null }: DistillResult): string[] {
  if (run === null || !spending) {
    const ids = unfinished.map(({ id }) => oneLine(id)).join("\n");
    return [ids, `Dry run: ${count(pairs, "pair")} would be distilled.`, estimateText(estimate)];
  }
  const listed = unfinished
    .slice(0, MOST_LISTED)
    .map((pair) => oneLine(`${pair.id}: ${pair.basis}: ${pair.explanation}`));
  if (unfinished.length > MOST_LISTED)
    listed.push(`And ${unfinished.length - MOST_LISTED} more, which --format json lists.`);
  const next =
    unfinished.length > 0
      ? `To finish the rest, repeat the command with --out ${run} --resume.`
      : `To use them: --preset vul-rag --set knowledge.pairs=${name}`;
  return [
    listed.join("\n"),
    spendingText(spending),
    oneLine(`Lessons for ${lessons} of ${count(pairs, "pair")}. ${next}`),
  ];
}

/** Prints the result, and sets the exit status to 3 if a pair got no lesson. */
export function printDistill(result: DistillResult, format: Format, session: Session): void {
  session.print(format === "json" ? jsonText(result) : `${distillText(result).filter(Boolean).join("\n\n")}\n`);
  session.exitStatus = result.run !== null && result.unfinished.length > 0 ? 3 : 0;
}

/** Prints a stored run's result, and sets the exit status that the run had. */
export function printDistillRun(run: Run, format: Format, session: Session): void {
  printDistill(distillResultOf(run), format, session);
}
