import { InputError, messageOf } from "../../core/errors.js";
import { packageVersion } from "../io/version.js";
import { Command, CommanderError } from "./commander.js";
import { addBatch } from "./commands/batch.js";
import { addCache } from "./commands/cache.js";
import { addCompare } from "./commands/compare.js";
import { addDemo } from "./commands/demo.js";
import { addDoctor } from "./commands/doctor.js";
import { addEval } from "./commands/eval.js";
import { addExport } from "./commands/export.js";
import { addInit } from "./commands/init.js";
import { addKb } from "./commands/kb.js";
import { addMine } from "./commands/mine.js";
import { addReplay } from "./commands/replay.js";
import { addReport } from "./commands/report.js";
import { addScan } from "./commands/scan.js";
import { addScore } from "./commands/score.js";
import { addStudy } from "./commands/study.js";
import { addTriage } from "./commands/triage.js";
import { addWorker } from "./commands/worker.js";
import { Session } from "./session.js";

/** By job. Each declares its flags, and imports the library only when it runs, which keeps `--help` quick. */
const COMMANDS = {
  "Get started:": [addDemo, addInit, addDoctor],
  "Review code:": [addScan, addTriage],
  "Look into a run:": [addReplay, addReport, addExport],
  "Measure:": [addEval, addStudy, addScore, addCompare, addMine],
  "Knowledge and calls:": [addKb, addBatch, addCache, addWorker],
};

const EXIT_STATUSES = `
Exit status:
  0  finished, and nothing was found
  1  scan found something, or a triaged alert stands
  2  wrong usage, config or input file; nothing was spent
  3  incomplete: a function or alert is unknown, or code in scope could not be read`;

/** Runs the command, and gives its exit status. */
export async function main(args: readonly string[]): Promise<number> {
  const session = new Session();
  const program = new Command("vulmoot")
    .description("Decides whether C or C++ code is vulnerable by having model agents debate it.")
    .version(packageVersion())
    .addHelpText("after", EXIT_STATUSES)
    .exitOverride();
  program.hook("postAction", async (_program, command) => {
    if (!session.waitsForBatch) return;
    const { waitingLines } = await import("./print-batch.js");
    for (const line of waitingLines(session.batches, command, args)) session.status.print(line);
  });
  for (const [job, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(job);
    for (const add of commands) add(program, session);
  }
  program.commandsGroup("Get started:").helpCommand(true);
  try {
    await program.parseAsync(args, { from: "user" });
    return session.exitStatus;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    session.status.print(`error: ${messageOf(error)}`);
    if (process.env.VULMOOT_DEBUG) console.error(error);
    return error instanceof InputError ? 2 : 3;
  } finally {
    session.status.clear();
  }
}
