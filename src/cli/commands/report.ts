import type { Command } from "commander";
import { count, oneLine } from "../../io/terminal/text.js";
import type { Session } from "../session.js";

export function addReport(program: Command, session: Session): void {
  program
    .command("report")
    .description("write one HTML file that replays runs, and opens without a network")
    .argument("<runs...>", "the folders of runs or studies")
    .option("--output <file>", "where the page goes (default: report.html in the first folder)")
    .action(async (paths: string[], { output }: { readonly output?: string }) => {
      const { report } = await import("../../report/report.js");
      const { file, bytes, debates } = await report(paths, { output, notify: session.status.notify });
      session.status.print(`Wrote ${count(debates, "debate")} in ${(bytes / 1e6).toFixed(1)} MB.`);
      session.print(`${oneLine(file)}\n`);
    });
}
