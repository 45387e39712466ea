import type { Command } from "commander";
import type { Notify } from "../../../core/notices.js";
import type { StoredRun } from "../../run/log/run.js";
import { addRunFlags, type Format, formatFlag, type RunFlags, repeatable, runOptions } from "../flags.js";
import { checkFunctionFlag, hasDebates, printerOf, REPLAY_FORMATS, showDebates } from "../print-replay.js";
import type { Session } from "../session.js";

/** Any of these asks for a new run. */
const FORK_FLAGS = ["set", "config", "preset", "model", "baseUrl", "edit", "out", "resume", "live", "batch"] as const;

interface ReplayFlags extends RunFlags {
  readonly live?: boolean;
  readonly edit?: string;
  readonly format: Format;
  readonly function?: string[];
}

async function replayLogged(run: StoredRun, notify: Notify): Promise<void> {
  const { shownAsLogged, usesOwnCode } = await import("../../run/own-code.js");
  if (!usesOwnCode(run.manifest)) {
    const [{ replayRun }, { kindOf }] = await Promise.all([
      import("../../run/replay.js"),
      import("../../run-kinds.js"),
    ]);
    return replayRun(run, await kindOf(run.manifest), { notify });
  }
  notify({ kind: "warning", message: shownAsLogged(run.manifest) });
}

export function addReplay(program: Command, session: Session): void {
  const command = program
    .command("replay")
    .description("run a run again from its log; or, with a changed config or opinion, fork it into a new run")
    .argument("<run>", "the run's folder")
    .option(
      "--function <name>",
      "show the debate of the function with this name or id, or of a pair's halves; may be repeated",
      repeatable,
    )
    .option("--edit <file>", "fork with one turn replaced by the opinion in this YAML or JSON file")
    .option("--live", "let a fork call models for the requests that differ")
    .addOption(formatFlag(...REPLAY_FORMATS));
  addRunFlags(command, { dryRun: false }).action(async (folder: string, given: ReplayFlags) => {
    const { format, function: wanted, ...flags } = given;
    const { notify } = session.status;
    const run = (await import("../../run/log/run.js")).openWholeRun(folder, notify);
    const print = await printerOf(run, format, session);
    for (const name of wanted ?? []) checkFunctionFlag(run, name);
    const forks = FORK_FLAGS.some((name) => flags[name] !== undefined);
    if (!forks) await replayLogged(run, notify);
    // A config that lies in the working folder says nothing about how this run should change.
    const options = forks && { ...(await runOptions(flags, session)), findConfig: false };
    const shown = options ? await (await import("../../run-kinds.js")).fork(folder, options) : run;
    if (format === "text" && hasDebates(run) && (!forks || wanted !== undefined))
      await showDebates(shown, wanted, session);
    await print(shown);
  });
}
