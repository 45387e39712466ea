import type { Command } from "commander";
import type { JudgeChoice } from "../../eval/judge/options.js";
import type { TableFormat } from "../../io/tables/render.js";
import { jsonText } from "../../io/terminal/text.js";
import { formatFlag, runOptions } from "../flags.js";
import type { Session } from "../session.js";
import { addEvalFlags, type EvalFlags } from "./eval.js";
import { addJudgeFlags, thresholdFlag } from "./score.js";

type StudyFlags = EvalFlags & JudgeChoice & { readonly format: TableFormat | "json"; readonly threshold?: number };

export function addStudy(program: Command, session: Session): void {
  const command = program
    .command("study")
    .description("run a benchmark for each variant of a config, sharing their calls")
    .argument("<name>", "a built-in study (budget, agents, rounds, models, mavul, protocols), or a file of variants")
    .argument("<dataset...>", "as for eval")
    .addOption(thresholdFlag("also score each variant by its risk: vulnerable from this number up"))
    .addOption(formatFlag("text", "json", "csv", "markdown", "latex"));
  addJudgeFlags(addEvalFlags(command)).action(
    async (name: string, datasets: string[], { format, ...flags }: StudyFlags) => {
      const [{ study }, { studyDocument }, { render }] = await Promise.all([
        import("../../eval/study/study.js"),
        import("../../eval/study/tables.js"),
        import("../../io/tables/render.js"),
      ]);
      const options = await runOptions(flags, session);
      // A small run is narrated turn by turn, which is too much when there is one for each variant.
      const onProgress: typeof options.onProgress = ({ turn: _, ...progress }) => options.onProgress?.(progress);
      const result = await study(name, datasets, { ...options, onProgress });
      if (format === "json") session.print(jsonText(result));
      else if (!session.waitsForBatch) session.print(render(studyDocument(result), format, session.paint));
      session.exitStatus = result.complete || flags.dryRun ? 0 : 3;
    },
  );
}
