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
import { RedisConnection } from "../redis-connection.js";
import { type AcceptedRun, checkWorker, Mismatch } from "./check-worker.js";
import { CoordinatorClient } from "./coordinator-client.js";
import { serveRun } from "./lease.js";

const POLL_MS = 200;
const FIRST_BACKOFF_MS = 5000;
const LONGEST_BACKOFF_MS = 300_000;

export interface ServeOptions
  extends ConfigOptions,
    FoundConfig,
    Pick<RunControls, "concurrency" | "cache" | "signal"> {
  readonly redis: string;
  /** Called with `true` when the worker starts on a run, and with `false` when it stops. */
  readonly onWorking?: (working: boolean) => void;
}

/** What a worker knows of a run. `accepted` is absent if the worker has refused it. */
interface KnownRun {
  readonly accepted?: AcceptedRun;
  backoffMs: number;
  retryAt: number;
}

/** Serves the runs that are announced in Redis, one at a time and the oldest first, until `signal` fires. */
export async function serve(options: ServeOptions, kindOf: KindOf): Promise<void> {
  const { redis, concurrency = DEFAULT_CONCURRENCY, cache: caching, signal, onWorking, ...config } = options;
  const notify = config.notify ?? notifyOnStandardError();
  checkNumber("concurrency", concurrency, 1);
  // Trust is checked now: a later run may use any part of the config, when no one is at the terminal.
  const { untrusted } = await loadConfig((await splitOptions(config)).sources);
  for (const { key } of untrusted) demandTrust(untrusted, key);
  const cache = caching === false ? undefined : new AnswerCache(notify);
  const name = `${hostname()}:${process.pid}`;
  const connection = await RedisConnection.open(redis, notify);
  const known = new Map<string, KnownRun>();
  const titleOf = (run: string): string => `run ${run.slice(0, 8)}`;

  function refuse(run: string, error: unknown): KnownRun {
    notify({ kind: "warning", message: `Refused ${titleOf(run)}: ${messageOf(error)}` });
    const reason = error instanceof Mismatch ? error.message : "it can't be set up for it. Its terminal says why.";
    void new CoordinatorClient(connection, run).send({ type: "refuse", name, reason });
    return { backoffMs: 0, retryAt: Infinity };
  }

  async function check(run: string, announcement: string): Promise<KnownRun> {
    try {
      return {
        accepted: await checkWorker(announcement, config, { notify, cache, kindOf }),
        backoffMs: 0,
        retryAt: 0,
      };
    } catch (error) {
      return refuse(run, error);
    }
  }

  async function next(): Promise<string | undefined> {
    const live = await liveRuns(connection.redis);
    for (const run of known.keys()) if (!live.includes(run)) known.delete(run);
    for (const run of live) {
      const announcement = known.has(run) ? null : await announcementOf(connection.redis, run);
      if (announcement !== null) known.set(run, await check(run, announcement));
      if ((known.get(run)?.retryAt ?? Infinity) <= performance.now()) return run;
    }
    return undefined;
  }

  async function work(run: string, state: KnownRun, accepted: AcceptedRun): Promise<void> {
    notify({ kind: "info", message: `Serving ${titleOf(run)} (${accepted.manifest.command}).` });
    onWorking?.(true);
    const { decided, fault, coordinatorSilent, ready, setupError } = await serveRun(connection, run, accepted, {
      name,
      concurrency,
      notify,
      signal,
    });
    onWorking?.(false);
    if (setupError !== undefined) return void known.set(run, refuse(run, setupError));
    // An index that was cut short can't be used, so the run is prepared anew.
    if (!ready) known.delete(run);
    if (coordinatorSilent) notify({ kind: "warning", message: `The coordinator of ${titleOf(run)} has gone silent.` });
    notify({ kind: "info", message: `Decided ${count(decided, "function")} of ${titleOf(run)}.` });
    if (fault === undefined && !coordinatorSilent) return;
    const doubled = decided > 0 ? 0 : 2 * state.backoffMs;
    state.backoffMs = Math.min(Math.max(doubled, FIRST_BACKOFF_MS), LONGEST_BACKOFF_MS);
    state.retryAt = performance.now() + state.backoffMs;
    if (fault) notify({ kind: "warning", message: `Handed the work back for ${state.backoffMs / 1000} s: ${fault}` });
  }

  notify({ kind: "info", message: `Worker ${name} is waiting for runs at ${connection.shown}.` });
  // The search for runs may be blocked on Redis, and an interrupt must not wait for it.
  const interrupted = new Promise<undefined>((resolve) => signal?.addEventListener("abort", () => resolve(undefined)));
  const loop = async (): Promise<void> => {
    while (!signal?.aborted) {
      const run = connection.isUp ? await next().catch(connection.recordError) : undefined;
      const state = run ? known.get(run) : undefined;
      if (run && state?.accepted && !signal?.aborted) {
        working = work(run, state, state.accepted);
        await working;
      }
      await delay(POLL_MS);
    }
  };
  let working: Promise<void> | undefined;
  try {
    await Promise.race([loop(), interrupted]);
    await working;
  } finally {
    connection.close();
  }
}
