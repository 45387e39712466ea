import type { Command } from "commander";
import { count, oneLine } from "../../io/terminal/text.js";
import type { ReportOptions } from "../../report/report.js";
import type { Session } from "../session.js";

export function addReport(program: Command, session: Session): void {
  program
    .command("report")
    .description("write one HTML file that replays runs, and opens without a network")
    .argument("<runs...>", "the folders of runs or studies")
    .option("--output <file>", "where the page goes (default: report.html in the first folder)")
    .option("--figures <dir>", "also write each figure into this folder, as an SVG file")
    .action(async (paths: string[], flags: Pick<ReportOptions, "output" | "figures">) => {
      const { report } = await import("../../report/report.js");
      const { file, bytes, debates, figures } = await report(paths, { ...flags, notify: session.status.notify });
      session.status.print(`Wrote ${count(debates, "debate")} in ${(bytes / 1e6).toFixed(1)} MB.`);
      for (const path of [file, ...figures]) session.print(`${oneLine(path)}\n`);
    });
}
