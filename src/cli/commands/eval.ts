import type { Command } from "commander";
import type { BenchmarkOptions } from "../../eval/work.js";
import {
  addRunFlags,
  type Format,
  formatFlag,
  type RunFlags,
  redisFlag,
  repeatable,
  runOptions,
  wholeNumber,
} from "../flags.js";
import type { Session } from "../session.js";

export type EvalFlags = RunFlags & BenchmarkOptions;

/** The flags of every command that runs a benchmark, the run flags among them. `--format` is the command's own. */
export function addEvalFlags(command: Command): Command {
  command
    .optionsGroup("The benchmark:")
    .option("--limit <pairs>", "run a seeded sample of this many pairs", wholeNumber(1))
    .option("--seed <n>", "picks the sample (default: 0)", wholeNumber(0))
    .option("--cwe <id>", "run only the pairs of this CWE; may be repeated", repeatable)
    .option("--since <date>", "run only the pairs dated this day or later, such as 2026-01-31")
    .option("--language <name>", "run only the pairs in this language, and take any that states none to be in it")
    .option("--repeats <n>", "judge each function this many times (default: 1)", wholeNumber(1))
    .option("--no-leak-guard", "let agents look up knowledge with the function's own CVE, commit or code")
    .option("--unknown-as-benign", "score an unknown as benign, as some papers do");
  return addRunFlags(command);
}

export function addEval(program: Command, session: Session): void {
  const command = program
    .command("eval")
    .description("run a paired benchmark")
    .argument(
      "<dataset...>",
      "files or folders of PrimeVul, PairVul, JitVul, SVEN or ReposVul, or your own JSONL or CSV",
    )
    .addOption(formatFlag("text", "json", "csv", "markdown", "latex"));
  addEvalFlags(command)
    .addOption(redisFlag())
    .action(async (datasets: string[], { format, ...flags }: EvalFlags & { format: Format }) => {
      const [{ evaluate }, { printEval }] = await Promise.all([
        import("../../eval/evaluate.js"),
        import("../print-eval.js"),
      ]);
      printEval(await evaluate(datasets, await runOptions(flags, session)), format, session);
    });
}
