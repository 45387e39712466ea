import type { Command } from "commander";
import type { Session } from "../session.js";
import { addScoreFlags, type ScoreFlags } from "./score.js";

export function addCompare(program: Command, session: Session): void {
  addScoreFlags(program.command("compare"))
    .description("set runs side by side on the pairs that they share, and test each against the first")
    .argument("<runs...>", "two or more runs' folders or files of predictions")
    .action(async (paths: string[], flags: ScoreFlags) => {
      const [{ compare }, { comparisonTables }, { printTables }] = await Promise.all([
        import("../../score/compare.js"),
        import("../../score/compare-tables.js"),
        import("../print-score.js"),
      ]);
      const comparison = await compare(paths, { ...flags, notify: session.status.notify });
      printTables(comparison, comparisonTables(comparison), flags.format, session);
    });
}
