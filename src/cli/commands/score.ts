import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { JudgeChoice } from "../../eval/judge/options.js";
import type { MetricOptions } from "../../eval/metrics/score.js";
import { InvalidArgumentError, Option } from "../commander.js";
import { addRunFlags, type Format, formatFlag, type RunFlags, runOptions, wholeNumber } from "../flags.js";
import type { Session } from "../session.js";

export interface ScoreFlags extends MetricOptions, JudgeChoice, RunFlags {
  readonly format: Format;
  readonly threshold?: number;
  readonly columns?: string;
}

export function thresholdFlag(description: string): ReturnType<Command["createOption"]> {
  return new Option("--threshold <n>", description).argParser((text) => {
    if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= 100) return Number(text);
    throw new InvalidArgumentError("It must be a risk from 0 to 100.");
  });
}

/** The judge's run has a fixed folder and always resumes, and no preset or `--model` names its model. */
const FLAGS_WITHOUT_EFFECT_ON_JUDGE = ["--out", "--resume", "--preset", "--model", "--base-url"];

const JUDGE_KINDS = ["model", "cwe"];

/**
 * Rewrites a bare `--judge` as `--judge=model` where the next word is the command's argument, as in `score --judge RUN`.
 * Commander would take that word for the judge's kind. A misspelt kind is left as it is, for Commander to report.
 */
function spellOutJudge(args: readonly string[], { parent }: Command): string[] {
  // The parent has already taken the arguments that stand before the first flag.
  const flagsFirst = parent?.args[1]?.startsWith("-");
  const isArgument = (word: string): boolean => !JUDGE_KINDS.includes(word) && (flagsFirst || existsSync(word));
  return args.map((arg, at) => (arg === "--judge" && isArgument(args[at + 1] ?? "") ? "--judge=model" : arg));
}

export function addJudgeFlags(command: Command): Command {
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => parseOptions(spellOutJudge(args, command));
  const judge = new Option(
    "--judge [kind]",
    "check each finding against the known flaw, by models.judge or by CWE alone",
  );
  return command
    .optionsGroup("The judge:")
    .addOption(judge.choices(JUDGE_KINDS))
    .option("--judge-model <provider:name>", "the judge's model, in place of models.judge; implies --judge")
    .option("--judge-base-url <url>", "the address of that model's service");
}

export function addScoreFlags(command: Command, { dryRun = true } = {}): Command {
  command
    .option("--unknown-as-benign", "score a function without a verdict as benign, as most papers do, not as wrong")
    .addOption(thresholdFlag("score by the stated risk: vulnerable from this number up"))
    .option("--seed <n>", "the bootstrap's seed (default: 0)", wholeNumber(0))
    .option("--columns <names>", "print one table of these metrics, such as pairAccuracy,f1,p")
    .addOption(formatFlag("text", "json", "csv", "markdown", "latex"));
  addJudgeFlags(command);
  for (const option of addRunFlags(command.createCommand(), { dryRun }).options)
    if (!FLAGS_WITHOUT_EFFECT_ON_JUDGE.includes(option.long ?? ""))
      command.addOption(option.helpGroup("The judge's calls:"));
  return command.optionsGroup("");
}

export function addScore(program: Command, session: Session): void {
  addScoreFlags(program.command("score"))
    .description("give the metrics of a run, a study or a file of predictions; only --judge makes calls")
    .argument("<run-or-file>", "a run's or a study's folder, or JSON Lines or CSV with pair, label and prediction")
    .option("--debate", "add what the debate bought, which JSON always holds")
    .action(async (path: string, given: ScoreFlags & { readonly debate?: boolean }) => {
      const { format, debate, columns: list, ...flags } = given;
      const [{ score }, { scoreStudy }, { studyAt }, { chooseColumns }, { printScore, printStudyScore }] =
        await Promise.all([
          import("../../eval/score/score.js"),
          import("../../eval/score/score-study.js"),
          import("../../run/log/study-folder.js"),
          import("../../eval/score/columns.js"),
          import("../print-score.js"),
        ]);
      const oneRow = studyAt(path) === undefined;
      const columns = list === undefined ? undefined : chooseColumns(list, { oneRow });
      const options = await runOptions(flags, session);
      const result = await (oneRow ? score : scoreStudy)(path, options);
      if ("study" in result) printStudyScore(result, format, session, { debate, columns });
      else printScore(result, format, session, { debate, columns });
      if (("study" in result ? result.variants : [result]).some(({ judged }) => judged?.unruled))
        session.exitStatus = 3;
    });
}
