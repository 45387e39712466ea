import type { Command } from "commander";
import { Option } from "../commander.js";
import { addRunFlags, type Format, formatFlag, type RunFlags, redisFlag, repeatable, runOptions } from "../flags.js";
import type { Session } from "../session.js";

interface TriageFlags extends RunFlags {
  readonly format: Format;
  readonly context: boolean;
}

export function addTriage(program: Command, session: Session): void {
  const command = program
    .command("triage")
    .description("judge whether each alert of another tool is true")
    .argument("<file...>", "SARIF 2.1.0 files")
    .addOption(formatFlag("text", "json", "sarif", "markdown"))
    .optionsGroup("What to review:")
    .option("--root <dir>", "the tree that the alerts are about; nothing outside it is read (default: this folder)")
    .option("--rule <id>", "triage only the alerts of this rule, by id, name or glob; may be repeated", repeatable)
    .addOption(
      new Option("--level <level>", "triage only the alerts of at least this level").choices([
        "none",
        "note",
        "warning",
        "error",
      ]),
    )
    .option("--exclude <glob>", "leave out the files that match, and their alerts; may be repeated", repeatable)
    .option("--no-context", "show agents no definitions, callers and callees");
  addRunFlags(command)
    .addOption(redisFlag())
    .action(async (files: string[], { format, context, ...flags }: TriageFlags) => {
      const [{ runTriage }, { printTriage }] = await Promise.all([
        import("../../scan/triage/triage.js"),
        import("../print-triage.js"),
      ]);
      const { result, inputs } = await runTriage(files, {
        ...(await runOptions(flags, session)),
        ...(!context && { context }),
      });
      printTriage(result, inputs, format, session);
    });
}
