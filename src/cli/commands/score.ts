import type { Command } from "commander";
import type { MetricOptions } from "../../metrics/score.js";
import { type Format, formatFlag, wholeNumber } from "../flags.js";
import type { Session } from "../session.js";

export interface ScoreFlags extends MetricOptions {
  readonly format: Format;
}

export function addScoreFlags(command: Command): Command {
  return command
    .option("--unknown-as-benign", "score a function without a verdict as benign, as most papers do, not as wrong")
    .option("--seed <n>", "the bootstrap's seed (default: 0)", wholeNumber(0))
    .addOption(formatFlag("text", "json", "csv", "markdown", "latex"));
}

export function addScore(program: Command, session: Session): void {
  addScoreFlags(program.command("score"))
    .description("give the metrics of a run or of a file of predictions, without a call")
    .argument("<run-or-file>", "a run's folder, or JSON Lines or CSV with pair, label and prediction")
    .option("--debate", "add what the debate bought, which JSON always holds")
    .action(async (path: string, flags: ScoreFlags & { readonly debate?: boolean }) => {
      const [{ score }, { printScore }] = await Promise.all([
        import("../../score/score.js"),
        import("../print-score.js"),
      ]);
      printScore(await score(path, { ...flags, notify: session.status.notify }), flags.format, session, flags);
    });
}
