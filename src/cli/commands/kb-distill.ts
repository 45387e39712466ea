import type { Command } from "commander";
import type { DistillOptions } from "../../kb/distill/distill.js";
import { addRunFlags, type Format, formatFlag, type RunFlags, runOptions, wholeNumber } from "../flags.js";
import type { Session } from "../session.js";

type DistillFlags = RunFlags &
  Pick<DistillOptions, "name" | "replace" | "limit" | "seed"> & { readonly format: Format };

export function addDistill(kb: Command, session: Session): void {
  const command = kb
    .command("distill")
    .description("have a model write Vul-RAG's lesson for each pair, and store them as a base")
    .argument("<source...>", "the names of pair bases, or dataset files or folders")
    .requiredOption("--name <name>", "the pair base to store")
    .option("--replace", "replace a base of that name, once every pair has its lesson")
    .option("--limit <pairs>", "take a seeded sample of this many pairs", wholeNumber(1))
    .option("--seed <n>", "picks the sample (default: 0)", wholeNumber(0))
    .addOption(formatFlag("text", "json"));
  addRunFlags(command).action(async (sources: string[], { format, ...flags }: DistillFlags) => {
    const [{ distill }, { printDistill }] = await Promise.all([
      import("../../kb/distill/distill.js"),
      import("../print-distill.js"),
    ]);
    printDistill(await distill(sources, await runOptions(flags, session)), format, session);
  });
}
