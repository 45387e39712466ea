import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { addRunFlags, type Format, formatFlag, type RunFlags, runOptions } from "../flags.js";
import type { Session } from "../session.js";

interface ScanFlags extends RunFlags {
  readonly format: Format;
  readonly function?: string;
  readonly allowIncomplete?: boolean;
}

export function addScan(program: Command, session: Session): void {
  const command = program
    .command("scan")
    .description("review the functions in files or standard input")
    .argument("<path...>", "C or C++ files, or - for standard input")
    .option("--function <name>", "review only the functions of this name")
    .option("--allow-incomplete", "let the findings decide the exit status, even if something went unreviewed")
    .addOption(formatFlag("text", "json"));
  addRunFlags(command).action(async (paths: string[], { format, ...flags }: ScanFlags) => {
    const [{ runScan }, { printScan }] = await Promise.all([import("../../scan/scan.js"), import("../print-scan.js")]);
    const stdin = paths.includes("-") ? await buffer(process.stdin) : undefined;
    const { result, run } = await runScan(paths, { ...runOptions(flags, session), stdin });
    printScan(result, run, format, session);
  });
}
