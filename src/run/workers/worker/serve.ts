import { hostname } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "../../../../core/errors.js";
import { loadConfig } from "../../../config/load.js";
import { type ConfigOptions, type FoundConfig, splitOptions } from "../../../config/setup/options.js";
import { demandTrust } from "../../../config/trust.js";
import { notifyOnStandardError } from "../../../io/terminal/status.js";
import { count } from "../../../io/terminal/text.js";
import type { KindOf } from "../../kind.js";
import { checkNumber, type RunControls } from "../../options.js";
import { AnswerCache } from "../../seam/cache.js";
import { DEFAULT_CONCURRENCY } from "../../seam/call-limits.js";
import { announcementOf, liveRuns } from "../announcements.js";
import { Link } from "../redis-connection.js";
import { checkWorker, type Engagement, Mismatch } from "./check-worker.js";
import { Line } from "./coordinator-client.js";
import { workShift } from "./lease.js";

const POLL_MS = 200;
const FIRST_REST_MS = 5000;
const LONGEST_REST_MS = 300_000;

export interface ServeOptions
  extends ConfigOptions,
    FoundConfig,
    Pick<RunControls, "concurrency" | "cache" | "signal"> {
  readonly redis: string;
  /** Told when the worker begins and ceases to hold work. */
  readonly onShift?: (working: boolean) => void;
}

/** What a worker knows of a run. One that it has refused has no engagement. */
interface Acquaintance {
  readonly engagement?: Engagement;
  restMs: number;
  restsUntil: number;
}

/** Serves the runs that are announced in Redis, one at a time and the oldest first, until `signal` fires. */
export async function serve(options: ServeOptions, kindOf: KindOf): Promise<void> {
  const { redis, concurrency = DEFAULT_CONCURRENCY, cache: caching, signal, onShift, ...config } = options;
  const notify = config.notify ?? notifyOnStandardError();
  checkNumber("concurrency", concurrency, 1);
  // Any part of its config may come to be used, and by then no one is watching.
  const { untrusted } = await loadConfig((await splitOptions(config)).sources);
  for (const { key } of untrusted) demandTrust(untrusted, key);
  const cache = caching === false ? undefined : new AnswerCache(notify);
  const name = `${hostname()}:${process.pid}`;
  const link = await Link.open(redis, notify);
  const known = new Map<string, Acquaintance>();
  const titleOf = (run: string): string => `run ${run.slice(0, 8)}`;

  async function meet(run: string, announcement: string): Promise<Acquaintance> {
    try {
      return {
        engagement: await checkWorker(announcement, config, { notify, cache, kindOf }),
        restMs: 0,
        restsUntil: 0,
      };
    } catch (error) {
      notify({ kind: "warning", message: `Refused ${titleOf(run)}: ${messageOf(error)}` });
      const reason = error instanceof Mismatch ? error.message : "it can't be set up for it. Its terminal says why.";
      void new Line(link, run).tell({ type: "refuse", name, reason });
      return { restMs: 0, restsUntil: Infinity };
    }
  }

  async function next(): Promise<string | undefined> {
    const live = await liveRuns(link.redis);
    for (const run of known.keys()) if (!live.includes(run)) known.delete(run);
    for (const run of live) {
      const announcement = known.has(run) ? null : await announcementOf(link.redis, run);
      if (announcement !== null) known.set(run, await meet(run, announcement));
      if ((known.get(run)?.restsUntil ?? Infinity) <= performance.now()) return run;
    }
    return undefined;
  }

  async function work(run: string, acquaintance: Acquaintance, engagement: Engagement): Promise<void> {
    notify({ kind: "info", message: `Serving ${titleOf(run)} (${engagement.manifest.command}).` });
    onShift?.(true);
    const { decided, fault, coordinatorSilent } = await workShift(link, run, engagement, {
      name,
      concurrency,
      notify,
      signal,
    });
    onShift?.(false);
    if (coordinatorSilent) notify({ kind: "warning", message: `The coordinator of ${titleOf(run)} has gone silent.` });
    notify({ kind: "info", message: `Decided ${count(decided, "function")} of ${titleOf(run)}.` });
    if (fault === undefined && !coordinatorSilent) return;
    const doubled = decided > 0 ? 0 : 2 * acquaintance.restMs;
    acquaintance.restMs = Math.min(Math.max(doubled, FIRST_REST_MS), LONGEST_REST_MS);
    acquaintance.restsUntil = performance.now() + acquaintance.restMs;
    if (fault)
      notify({ kind: "warning", message: `Handed the work back for ${acquaintance.restMs / 1000} s: ${fault}` });
  }

  notify({ kind: "info", message: `Worker ${name} is waiting for runs at ${link.shown}.` });
  // A look for runs may be waiting for Redis, which an interrupt must not.
  const interrupted = new Promise<undefined>((resolve) => signal?.addEventListener("abort", () => resolve(undefined)));
  const loop = async (): Promise<void> => {
    while (!signal?.aborted) {
      const run = link.isUp ? await next().catch(link.note) : undefined;
      const acquaintance = run ? known.get(run) : undefined;
      if (run && acquaintance?.engagement && !signal?.aborted) {
        shift = work(run, acquaintance, acquaintance.engagement);
        await shift;
      }
      await delay(POLL_MS);
    }
  };
  let shift: Promise<void> | undefined;
  try {
    await Promise.race([loop(), interrupted]);
    await shift;
  } finally {
    link.close();
  }
}
