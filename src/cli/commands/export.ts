import type { Command } from "commander";
import { codeOf, messageOf } from "../../../core/errors.js";
import { plain } from "../../io/terminal/text.js";
import type { ExportFormat } from "../../report/export/lines.js";
import { formatFlag } from "../flags.js";
import type { Session } from "../session.js";

interface ExportFlags {
  readonly format: ExportFormat;
  readonly decisions?: boolean;
}

export function addExport(program: Command, session: Session): void {
  program
    .command("export")
    .description("write one flat row for each turn of a run or a study, for a notebook or a spreadsheet")
    .argument("<run>", "the folder of a run or a study")
    .addOption(formatFlag("csv", "jsonl"))
    .option("--decisions", "write one row for each function instead")
    .action(async (path: string, { format, decisions }: ExportFlags) => {
      const [{ openExport }, { exportLines }] = await Promise.all([
        import("../../report/export/rows.js"),
        import("../../report/export/lines.js"),
      ]);
      const { stdout } = process;
      for (const line of exportLines(await openExport(path, { decisions, notify: session.status.notify }), format)) {
        // Waiting for each write keeps a slow reader from filling memory.
        const failed = await new Promise((done) => stdout.write(stdout.isTTY ? plain(line) : line, done));
        if (codeOf(failed) === "EPIPE") return;
        if (failed) throw new Error(`The export is incomplete: ${messageOf(failed)}.`, { cause: failed });
      }
    });
}
