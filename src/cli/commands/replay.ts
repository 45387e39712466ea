import type { Command } from "commander";
import { InputError } from "../../../core/errors.js";
import type { StoredRun } from "../../run/run.js";
import { debateText } from "../../terminal/debate-text.js";
import { type Format, formatFlag } from "../flags.js";
import type { Session } from "../session.js";

/** A run with more debates than this shows only the ones asked for. */
const MOST_SHOWN = 20;

interface ReplayFlags {
  readonly format: Format;
  readonly function?: string;
}

function showDebates(run: StoredRun, wanted: string | undefined, session: Session): void {
  if (wanted === undefined && run.log.size > MOST_SHOWN) {
    session.status.print(
      `The run has ${run.log.size} functions. To see one's debate, add --function with its name or id.`,
    );
    return;
  }
  let shown = 0;
  for (const review of run.reviews()) {
    if (wanted !== undefined && wanted !== review.subject.name && wanted !== review.subject.id) continue;
    session.print(`${debateText(review, session.paint)}\n\n`);
    shown++;
  }
  if (wanted !== undefined && shown === 0)
    throw new InputError(`${run.folder}: no function has the name or id "${wanted}".`);
}

export function addReplay(program: Command, session: Session): void {
  program
    .command("replay")
    .description("run a run again from its log, and show its debates round by round")
    .argument("<run>", "the run's folder")
    .option("--function <name>", "show the debate of the function with this name or id")
    .addOption(formatFlag("text", "json"))
    .action(async (folder: string, flags: ReplayFlags) => {
      const [{ openWholeRun }, { replayRun }, { printScanRun }] = await Promise.all([
        import("../../run/run.js"),
        import("../../engine/replay.js"),
        import("../print-scan.js"),
      ]);
      const { notify } = session.status;
      const run = openWholeRun(folder, notify);
      if (run.manifest.config) await replayRun(run, { notify });
      else
        notify({
          kind: "warning",
          message:
            "This run used a graph of its own, so it is shown as logged. To run it again, call replay(folder, { graph }).",
        });
      if (flags.format === "text") showDebates(run, flags.function, session);
      printScanRun(run, flags.format, session);
    });
}
