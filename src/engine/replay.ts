import { InputError } from "../../core/errors.js";
import { digest } from "../../core/json.js";
import { createScope } from "../../core/seam.js";
import { openWholeRun, type Run, type StoredRun } from "../run/run.js";
import type { ConfigOptions } from "../setup/options.js";
import type { ReviewRunnable } from "../setup/protocols.js";
import { notifyOnStandardError } from "../terminal/status.js";
import { storedLayer } from "./manifest.js";
import { review } from "./review.js";
import { replaySeam } from "./seams.js";
import { setStage } from "./stage.js";

/** What a replay needs beyond the log, which is nothing unless the run used code of your own. */
export interface ReplayOptions extends Pick<ConfigOptions, "agents" | "notify"> {
  /** The compiled graph, for a run that was made with one of your own. */
  readonly graph?: ReviewRunnable;
}

export async function replayRun(run: StoredRun, { graph, ...options }: ReplayOptions): Promise<void> {
  const { folder, manifest, log } = run;
  if (!graph && !manifest.config) {
    throw new InputError(`${folder} was made with a graph of its own, so pass that graph: replay(folder, { graph }).`);
  }
  const earlier = { manifest, layer: storedLayer(folder, manifest), use: "replay" as const };
  const notify = options.notify ?? notifyOnStandardError();
  const stage = graph ? { graph } : await setStage(options, { command: manifest.command, notify, earlier });
  for (const [id, repeat] of run.slots()) {
    const logged = log.decision(id, repeat);
    if (!logged || logged.skipped) continue;
    const seam = replaySeam(log.history(id, repeat), log.path);
    const decision = await review(stage.graph, createScope({ subject: log.item(id).subject, repeat, seam }));
    if (digest(decision) !== digest(logged.decision)) {
      const [now, was] = [decision, logged.decision].map(({ verdict, basis }) => `${verdict} by ${basis}`);
      const how = now === was ? "its explanation or citations differ" : `it is ${now}, and was ${was}`;
      throw new InputError(`${log.path}: the replay departs from the log at the decision on ${id}: ${how}.`);
    }
  }
}

/**
 * Runs a run's graph again with every step answered from its log: no key, network, model or knowledge base is needed.
 * It gives the run if each request and decision comes out as logged, and otherwise throws, naming the place.
 */
export async function replay(folder: string, options: ReplayOptions = {}): Promise<Run> {
  const run = openWholeRun(folder, options.notify ?? notifyOnStandardError());
  await replayRun(run, options);
  return run;
}
