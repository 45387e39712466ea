import { InputError } from "../../core/errors.js";
import { oneLine } from "../io/terminal/text.js";
import type { Item } from "../run/log/format.js";
import type { Run } from "../run/log/run.js";
import type { Method } from "../run/print/names.js";
import type { Format } from "./flags.js";
import type { Session } from "./session.js";

/** A run with more debates than this shows only the ones asked for. */
const MOST_SHOWN = 20;

/** How the runs of one command are printed. */
interface Output {
  readonly formats: readonly Format[];
  readonly printer: () => Promise<(run: Run, format: Format, session: Session) => void | Promise<void>>;
  /** The run reviewed no code, so it holds no debates. */
  readonly isTask?: boolean;
}

const SCAN: Output = {
  formats: ["text", "json", "sarif", "markdown"],
  printer: async () => (await import("./print-scan.js")).printScanRun,
};

/** By the command that made the run. Any other run is shown as a scan. */
const OUTPUTS = new Map<string, Output>([
  ["scan", SCAN],
  ["triage", { formats: SCAN.formats, printer: async () => (await import("./print-triage.js")).printTriageRun }],
  [
    "eval",
    {
      formats: ["text", "json", "csv", "markdown", "latex"],
      printer: async () => (await import("./print-eval.js")).printEvalRun,
    },
  ],
  [
    "judge",
    { formats: ["text", "json"], printer: async () => (await import("./print-score.js")).printJudgeRun, isTask: true },
  ],
  [
    "distill",
    {
      formats: ["text", "json"],
      printer: async () => (await import("./print-distill.js")).printDistillRun,
      isTask: true,
    },
  ],
]);

/** Which half of which pair a benchmark's function is. Its own id is a digest, which no table shows. */
function halfOf({ about }: Item): { readonly pair: string; readonly label: boolean } | undefined {
  return typeof about?.pair === "string" ? { pair: about.pair, label: about.label === true } : undefined;
}

function hasName(item: Item, name: string): boolean {
  return [item.subject.id, item.subject.name, halfOf(item)?.pair].includes(name);
}

export async function showDebates(run: Run, wanted: readonly string[] | undefined, session: Session): Promise<void> {
  const { debateText } = await import("../run/print/debate-text.js");
  const { count } = run.manifest.inputs;
  if (wanted === undefined && count > MOST_SHOWN) {
    session.status.print(`The run has ${count} functions. To see one's debate, add --function with its name or id.`);
    return;
  }
  for (const review of run.reviews()) {
    if (wanted !== undefined && !wanted.some((name) => hasName(review, name))) continue;
    const half = halfOf(review);
    if (half) session.print(`Pair ${oneLine(half.pair)}, labelled ${half.label ? "vulnerable" : "benign"}\n`);
    session.print(`${debateText(review, session.paint, run.manifest.config as Method | undefined)}\n\n`);
  }
}

type Printer = (run: Run) => void | Promise<void>;

/** The printer of the command that made the run. It is found first, so a wrong format costs no call. */
export async function printerOf({ folder, manifest }: Run, format: Format, session: Session): Promise<Printer> {
  const { formats, printer } = OUTPUTS.get(manifest.command) ?? SCAN;
  if (!formats.includes(format))
    throw new InputError(`${folder} is a run of ${manifest.command}, whose formats are ${formats.join(", ")}.`);
  const print = await printer();
  return (run) => print(run, format, session);
}

export const REPLAY_FORMATS = [...new Set([...OUTPUTS.values()].flatMap(({ formats }) => formats))];

export function hasDebates({ manifest }: Run): boolean {
  return !OUTPUTS.get(manifest.command)?.isTask;
}

/** Refuses a `--function` that would show nothing. */
export function checkFunctionFlag(run: Run, wanted: string): void {
  if (!hasDebates(run))
    throw new InputError(`${run.folder} is a run of ${run.manifest.command}, so it has no debate for --function.`);
  for (const item of run.decisions()) if (hasName(item, wanted)) return;
  throw new InputError(`${run.folder}: no function has the name or id "${wanted}".`);
}
