import type { Command } from "commander";
import { Option } from "../commander.js";
import { addRunFlags, type Format, formatFlag, type RunFlags, redisFlag, repeatable, runOptions } from "../flags.js";
import type { Session } from "../session.js";

interface ScanFlags extends RunFlags {
  readonly format: Format;
  readonly function?: string[];
  readonly allowIncomplete?: boolean;
  readonly context: boolean;
}

export function addScan(program: Command, session: Session): void {
  const command = program
    .command("scan")
    .description("review the functions in files, folders, a git diff or standard input")
    .argument("[path...]", "C or C++ files or folders, or - for standard input")
    .addOption(formatFlag("text", "json", "sarif", "markdown"))
    .optionsGroup("What to review:")
    .option("--diff <ref>", "review only what changed since the merge base with this branch, tag or commit")
    .option("--include <glob>", "review only the files that match; may be repeated", repeatable)
    .option("--exclude <glob>", "leave out the files that match; may be repeated", repeatable)
    .option("--no-context", "show agents no definitions, callers and callees")
    .option("--blank-comments", "hide comments from agents (the default with --diff)")
    .option("--no-blank-comments", "show comments to agents")
    .option("--function <name>", "review only the functions of this name; may be repeated", repeatable)
    .optionsGroup("What fails the gate:")
    .option("--only-introduced", "with --diff, don't fail on a finding that the agents say is older than the change")
    .option("--allow-incomplete", "let the findings decide the exit status, even if some code can't be reviewed")
    .addOption(
      new Option("--fail-on <level>", "pass a finding that every agent who found it rates lower").choices([
        "low",
        "medium",
        "high",
        "critical",
      ]),
    )
    .option("--baseline <file>", "don't fail on the findings that this file holds")
    .option("--write-baseline <file>", "accept this scan's findings into a baseline file");
  addRunFlags(command)
    .addOption(redisFlag())
    .action(async (paths: string[], { format, context, ...flags }: ScanFlags) => {
      const [{ runScan }, { adviseOnStarterPairs, printScan }] = await Promise.all([
        import("../../scan/scan.js"),
        import("../print-scan.js"),
      ]);
      const { sourceBytesIn } = await import("../../inputs/repository/files.js");
      const stdin = paths.includes("-") ? await sourceBytesIn(process.stdin) : undefined;
      const { result, run } = await runScan(paths, {
        ...(await runOptions(flags, session)),
        stdin,
        ...(!context && { context }),
      });
      printScan(result, run, format, session);
      if (run) adviseOnStarterPairs(run, session);
    });
}
