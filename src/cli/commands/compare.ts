import type { Command } from "commander";
import { runOptions } from "../flags.js";
import type { Session } from "../session.js";
import { addScoreFlags, type ScoreFlags } from "./score.js";

export function addCompare(program: Command, session: Session): void {
  addScoreFlags(program.command("compare"), { dryRun: false })
    .description("set runs side by side on the pairs that they share, and test each against the first")
    .argument("<runs...>", "runs' folders, studies' folders or files of predictions")
    .action(async (paths: string[], { format, columns: list, ...flags }: ScoreFlags) => {
      const [{ compare }, { comparisonTables }, { chooseColumns, withColumns }, { printTables }] = await Promise.all([
        import("../../eval/score/compare.js"),
        import("../../eval/score/compare-tables.js"),
        import("../../eval/score/columns.js"),
        import("../print-score.js"),
      ]);
      const columns = list === undefined ? undefined : chooseColumns(list);
      const comparison = await compare(paths, await runOptions(flags, session));
      const tables = comparisonTables(comparison);
      const rows = { heading: "Run", rows: comparison.runs, judged: comparison.judged };
      printTables(comparison, columns ? withColumns(tables, columns, rows) : tables, format, session);
      if (comparison.judged?.some(({ unruled }) => unruled > 0)) session.exitStatus = 3;
    });
}
