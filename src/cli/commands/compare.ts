import type { Command } from "commander";
import { runOptions } from "../flags.js";
import type { Session } from "../session.js";
import { addScoreFlags, type ScoreFlags } from "./score.js";

export function addCompare(program: Command, session: Session): void {
  addScoreFlags(program.command("compare"), { dryRun: false })
    .description("set runs side by side on the pairs that they share, and test each against the first")
    .argument("<runs...>", "two or more runs' folders or files of predictions")
    .action(async (paths: string[], { format, ...flags }: ScoreFlags) => {
      const [{ compare }, { comparisonTables }, { printTables }] = await Promise.all([
        import("../../eval/score/compare.js"),
        import("../../eval/score/compare-tables.js"),
        import("../print-score.js"),
      ]);
      const comparison = await compare(paths, await runOptions(flags, session));
      printTables(comparison, comparisonTables(comparison), format, session);
      if (comparison.judged?.some(({ unruled }) => unruled > 0)) session.exitStatus = 3;
    });
}
