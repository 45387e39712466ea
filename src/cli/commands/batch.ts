import type { Command } from "commander";
import { jsonText } from "../../io/terminal/text.js";
import { type Format, formatFlag } from "../flags.js";
import type { Session } from "../session.js";

export function addBatch(program: Command, session: Session): void {
  program
    .command("batch")
    .description("bring in the answers to the requests that --batch wrote")
    .command("import")
    .description("log the answers in a batch's output and error files")
    .argument("<run>", "the run's folder")
    .argument("<file...>", "output in OpenAI's Batch format, which vllm run-batch also writes")
    .addOption(formatFlag("text", "json"))
    .action(async (folder: string, files: string[], { format }: { readonly format: Format }) => {
      const [{ importBatch }, { batchImportText }] = await Promise.all([
        import("../../run/batch/import.js"),
        import("../../run/print/spending-text.js"),
      ]);
      const report = await importBatch(folder, files, session.status.notify);
      session.print(format === "json" ? jsonText(report) : `${batchImportText(report)}\n`);
    });
}
