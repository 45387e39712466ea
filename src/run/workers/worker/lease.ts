import { once } from "node:events";
import { Worker } from "bullmq";
import type { Notify } from "../../../../core/notices.js";
import { publicFailure } from "../../../../core/public-failure.js";
import { INTERRUPTED } from "../../execute.js";
import { isAnnounced, prefixOf, QUEUE, removeRunKeys } from "../announcements.js";
import { jobSchema } from "../messages.js";
import { bestEffort, type RedisConnection, TICK_MS, TIMEOUT_TICKS } from "../redis-connection.js";
import type { AcceptedRun } from "./check-worker.js";
import { CoordinatorClient } from "./coordinator-client.js";
import { Reviewer } from "./reviewer.js";

export interface LeaseOptions {
  readonly name: string;
  readonly concurrency: number;
  readonly notify: Notify;
  readonly signal?: AbortSignal | undefined;
}

export interface LeaseReport {
  readonly decided: number;
  /** Why this worker's own server can't go on. */
  readonly fault: string | undefined;
  readonly coordinatorSilent: boolean;
  /** Whether it got as far as taking jobs. */
  readonly ready: boolean;
  /** Why this worker couldn't open its models or build its indexes. */
  readonly setupError: unknown;
}

/** Takes a run's jobs until the run ends, the coordinator is gone, this worker's server fails, or it is interrupted. */
export async function serveRun(
  connection: RedisConnection,
  run: string,
  accepted: AcceptedRun,
  { name, concurrency, notify, signal }: LeaseOptions,
): Promise<LeaseReport> {
  const coordinator = new CoordinatorClient(connection, run);
  const reviewer = new Reviewer(coordinator, accepted, concurrency, notify);
  const { stopper } = reviewer;
  const stopped = once(stopper.stopping, "abort");
  const open = new Set<Promise<void>>();

  const interrupt = (): void => stopper.stop(INTERRUPTED);
  signal?.addEventListener("abort", interrupt);
  void coordinator.closed.then(() => {
    stopper.stop(INTERRUPTED);
    stopper.abort();
  });
  // With no review open, leave as soon as the run is no longer announced, without waiting for the timeout.
  const stopTicking = connection.onTick(() => {
    isAnnounced(connection.redis, run).then(
      (announced) => announced || open.size > 0 || coordinator.close(),
      connection.recordError,
    );
  });

  await Promise.race([coordinator.send({ type: "join", name, concurrency }), stopped]);
  let setupError: unknown;
  let ready = false;
  if (!stopper.stopped) {
    const preparing = reviewer.prepare().catch((error: unknown) => {
      if (!stopper.stopped) setupError = error;
      stopper.stop(INTERRUPTED);
    });
    // When the run stops, embeddings in flight must still reach its log. An interrupted worker doesn't wait for an index.
    await Promise.race([preparing, stopped.then(() => (reviewer.runStopped ? preparing : undefined))]);
    ready = !stopper.stopped;
  }
  const take = async ({ data }: { data: unknown }): Promise<void> => {
    const job = jobSchema.safeParse(data).data;
    if (!job || stopper.stopped) return;
    const taking = reviewer.take(job.reviewId);
    open.add(taking);
    await taking;
    open.delete(taking);
  };
  const stallCheck = { lockDuration: TIMEOUT_TICKS * TICK_MS, stalledInterval: TICK_MS };
  const settings = { connection: connection.redis, prefix: prefixOf(run), concurrency, ...stallCheck };
  const jobs = stopper.stopped ? undefined : new Worker(QUEUE, take, { ...settings, runRetryDelay: 500 });
  // Its errors are of jobs that Redis has lost, or of an outage that the connection reports.
  jobs?.on("error", () => {});

  await stopped;
  await Promise.all([jobs && bestEffort(jobs.close(true)), ...open]);
  const cause = stopper.stopped;
  const fault = reviewer.runStopped || cause === INTERRUPTED ? undefined : cause;
  // A worker that left a stopped run would only join it again.
  if (!reviewer.runStopped) {
    await bestEffort(coordinator.send({ type: "leave", fault: fault && publicFailure(fault).message }));
    coordinator.close();
  }
  const coordinatorSilent = (await coordinator.closed) === "silent";
  stopTicking();
  signal?.removeEventListener("abort", interrupt);
  // Asking for a job may have made a key after the coordinator removed them.
  await bestEffort(removeRunKeys(connection.redis, run));
  return { decided: reviewer.decided, fault: fault?.message, coordinatorSilent, ready, setupError };
}
