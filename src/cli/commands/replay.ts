import type { Command } from "commander";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { oneLine } from "../../io/terminal/text.js";
import type { Item } from "../../run/log/format.js";
import type { Run, StoredRun } from "../../run/log/run.js";
import { addRunFlags, type Format, formatFlag, type RunFlags, runOptions } from "../flags.js";
import type { Session } from "../session.js";

/** A run with more debates than this shows only the ones asked for. */
const MOST_SHOWN = 20;

interface Kind {
  readonly formats: readonly Format[];
  readonly printer: () => Promise<(run: Run, format: Format, session: Session) => void | Promise<void>>;
  /** Its run is a task's, which holds no debates. */
  readonly isTask?: boolean;
}

const SCAN: Kind = {
  formats: ["text", "json", "sarif", "markdown"],
  printer: async () => (await import("../print-scan.js")).printScanRun,
};

/** By the command that made the run. Any other run is shown as a scan. */
const KINDS = new Map<string, Kind>([
  ["scan", SCAN],
  [
    "eval",
    {
      formats: ["text", "json", "csv", "markdown", "latex"],
      printer: async () => (await import("../print-eval.js")).printEvalRun,
    },
  ],
  [
    "judge",
    { formats: ["text", "json"], printer: async () => (await import("../print-score.js")).printJudgeRun, isTask: true },
  ],
  [
    "distill",
    {
      formats: ["text", "json"],
      printer: async () => (await import("../print-distill.js")).printDistillRun,
      isTask: true,
    },
  ],
]);

/** Any of these asks for a new run. */
const FORK_FLAGS = ["set", "config", "preset", "model", "baseUrl", "out", "resume", "live", "batch"] as const;

interface ReplayFlags extends RunFlags {
  readonly live?: boolean;
  readonly format: Format;
  readonly function?: string;
}

/** Which half of which pair a benchmark's function is. Its own id is a digest, which no table shows. */
function halfOf({ about }: Item): { readonly pair: string; readonly label: boolean } | undefined {
  return typeof about?.pair === "string" ? { pair: about.pair, label: about.label === true } : undefined;
}

function goesBy(item: Item, name: string): boolean {
  return [item.subject.id, item.subject.name, halfOf(item)?.pair].includes(name);
}

async function showDebates(run: Run, wanted: string | undefined, session: Session): Promise<void> {
  const { debateText } = await import("../../run/print/debate-text.js");
  const { count } = run.manifest.inputs;
  if (wanted === undefined && count > MOST_SHOWN) {
    session.status.print(`The run has ${count} functions. To see one's debate, add --function with its name or id.`);
    return;
  }
  for (const review of run.reviews()) {
    if (wanted !== undefined && !goesBy(review, wanted)) continue;
    const half = halfOf(review);
    if (half) session.print(`Pair ${oneLine(half.pair)}, labelled ${half.label ? "vulnerable" : "benign"}\n`);
    session.print(`${debateText(review, session.paint)}\n\n`);
  }
}

type Printer = (run: Run) => void | Promise<void>;

/** The printer of the command that made the run. It is found first, so a wrong format costs no call. */
async function printerOf({ folder, manifest }: Run, format: Format, session: Session): Promise<Printer> {
  const { formats, printer } = KINDS.get(manifest.command) ?? SCAN;
  if (!formats.includes(format))
    throw new InputError(`${folder} is a run of ${manifest.command}, whose formats are ${formats.join(", ")}.`);
  const print = await printer();
  return (run) => print(run, format, session);
}

async function replayLogged(run: StoredRun, notify: Notify): Promise<void> {
  if (run.manifest.config) {
    const [{ replayRun }, { kindOf }] = await Promise.all([
      import("../../run/replay.js"),
      import("../../run-kinds.js"),
    ]);
    return replayRun(run, await kindOf(run.manifest), { notify });
  }
  notify({
    kind: "warning",
    message:
      "This run used a graph of its own, so it is shown as logged. To run it again, call replay(folder, { graph }).",
  });
}

export function addReplay(program: Command, session: Session): void {
  const command = program
    .command("replay")
    .description("run a run again from its log; or, with a changed config, fork it into a new run")
    .argument("<run>", "the run's folder")
    .option("--function <name>", "show the debate of the function with this name or id, or of a pair's halves")
    .option("--live", "let a fork call models for the requests that differ")
    .addOption(formatFlag(...new Set([...KINDS.values()].flatMap(({ formats }) => formats))));
  addRunFlags(command, { dryRun: false }).action(async (folder: string, given: ReplayFlags) => {
    const { format, function: wanted, ...flags } = given;
    const { notify } = session.status;
    const run = (await import("../../run/log/run.js")).openWholeRun(folder, notify);
    const print = await printerOf(run, format, session);
    const isTask = KINDS.get(run.manifest.command)?.isTask;
    if (isTask && wanted !== undefined)
      throw new InputError(`${run.folder} is a run of ${run.manifest.command}, so it has no debate for --function.`);
    const ids = [...run.log.ids()];
    if (wanted !== undefined && !ids.some((id) => goesBy(run.log.item(id), wanted)))
      throw new InputError(`${run.folder}: no function has the name or id "${wanted}".`);
    const forks = FORK_FLAGS.some((name) => flags[name] !== undefined);
    if (!forks) await replayLogged(run, notify);
    // A config that lies in the working folder says nothing about how this run should change.
    const options = forks && { ...(await runOptions(flags, session)), findConfig: false };
    const shown = options ? await (await import("../../run-kinds.js")).fork(folder, options) : run;
    if (format === "text" && !isTask && (!forks || wanted !== undefined)) await showDebates(shown, wanted, session);
    await print(shown);
  });
}
