import type { RunOptions } from "../engine/options.js";
import { estimateRun, startRun, type Work } from "../engine/start.js";
import { notRun, type Run } from "../run/run.js";
import { type FunctionResult, functionResult, type ScanDetails, type ScanResult, scanResultOf } from "./result.js";
import { functionsIn, type Selection, type Skipped } from "./sources.js";

/** The flags of `vulmoot scan`. */
export interface ScanOptions extends RunOptions, Selection {
  /** Let the findings decide the exit status, of the scan and of its replay, even if something went unreviewed. */
  readonly allowIncomplete?: boolean;
}

/** `scan`, also giving the run. A dry run has none. */
export async function runScan(
  paths: string | readonly string[],
  options: ScanOptions,
): Promise<{ result: ScanResult; run?: Run }> {
  const { function: name, stdin, allowIncomplete, ...runOptions } = options;
  const skipped: Skipped[] = [];
  const work: Work = {
    command: "scan",
    items: functionsIn([paths].flat(), { function: name, stdin }, skipped),
    details: (): ScanDetails => ({ skipped, allowIncomplete }),
  };
  if (!options.dryRun) {
    const run = await startRun(work, runOptions);
    return { result: scanResultOf(run), run };
  }
  const results: FunctionResult[] = [];
  const decision = notRun("This was a dry run.");
  const estimate = await estimateRun(work, runOptions, ({ subject }) =>
    results.push(functionResult(subject, decision)),
  );
  return { result: { run: null, results, skipped, estimate } };
}

/** Reviews every function in `paths`, and records the run. Bad input is an `InputError`, before anything is spent. */
export async function scan(paths: string | readonly string[], options: ScanOptions = {}): Promise<ScanResult> {
  return (await runScan(paths, options)).result;
}
