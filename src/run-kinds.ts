import { notifyOnStandardError } from "./io/terminal/status.js";
import type { ForkOptions } from "./run/fork.js";
import type { KindOf, RunKind } from "./run/kind.js";
import type { Manifest } from "./run/log/format.js";
import { openWholeRun, type Run } from "./run/log/run.js";
import type { ReplayOptions } from "./run/replay.js";

/** By command. Each is loaded when it is needed, so that a command starts quickly. */
const KINDS = new Map<string, (settings: Manifest["settings"]) => Promise<RunKind>>([
  ["scan", async (settings) => (await import("./scan/kind.js")).scanKind(settings)],
  ["triage", async () => (await import("./scan/triage/kind.js")).triageKind],
  ["eval", async (settings) => (await import("./eval/kind.js")).evalKind(settings)],
  ["judge", async () => (await import("./eval/judge/kind.js")).judgeRunKind],
  ["distill", async () => (await import("./kb/distill/kind.js")).distillKind],
]);

/** A run that `record()` made is of no listed kind, and needs nothing special. */
export const kindOf: KindOf = async ({ command, settings }) => (await KINDS.get(command)?.(settings)) ?? { command };

/**
 * Runs a run's graph again with every step answered from its log: no key, network, model or knowledge base is needed.
 * It gives the run if each request, turn and decision comes out as logged, and otherwise throws, naming the place.
 */
export async function replay(folder: string, options: ReplayOptions = {}): Promise<Run> {
  const run = openWholeRun(folder, options.notify ?? notifyOnStandardError());
  const { replayRun } = await import("./run/replay.js");
  await replayRun(run, await kindOf(run.manifest), options);
  return run;
}

/**
 * Makes a new run of a stored scan, triage or benchmark with a changed config. Every request that is unchanged is answered
 * from the old run's log, so fewer rounds or another deadlock rule needs no call, key or knowledge base.
 */
export async function fork(folder: string, options: ForkOptions = {}): Promise<Run> {
  const parent = openWholeRun(folder, options.notify ?? notifyOnStandardError());
  const { forkRun } = await import("./run/fork.js");
  return forkRun(parent, await kindOf(parent.manifest), options);
}
