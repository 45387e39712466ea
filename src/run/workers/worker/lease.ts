import { once } from "node:events";
import { Worker } from "bullmq";
import type { Notify } from "../../../../core/notices.js";
import { publicFailure } from "../../../../core/public-failure.js";
import { INTERRUPTED } from "../../execute.js";
import { isAnnounced, prefixOf, QUEUE, sweep } from "../announcements.js";
import { jobSchema } from "../messages.js";
import { briefly, type Link } from "../redis-connection.js";
import type { Engagement } from "./check-worker.js";
import { Line } from "./coordinator-client.js";
import { Reviewer } from "./reviewer.js";

export interface ShiftOptions {
  readonly name: string;
  readonly concurrency: number;
  readonly notify: Notify;
  readonly signal?: AbortSignal | undefined;
}

export interface ShiftReport {
  readonly decided: number;
  /** Why this worker's own server can't go on. */
  readonly fault: string | undefined;
  readonly coordinatorSilent: boolean;
}

/** Takes a run's jobs until the run ends, the coordinator is gone, this worker's server fails, or it is interrupted. */
export async function workShift(
  link: Link,
  run: string,
  engagement: Engagement,
  { name, concurrency, notify, signal }: ShiftOptions,
): Promise<ShiftReport> {
  const line = new Line(link, run);
  const reviewer = new Reviewer(line, engagement, concurrency, notify);
  const { dispatcher } = reviewer;
  const stopped = once(dispatcher.stopping, "abort");
  const open = new Set<Promise<void>>();

  const interrupt = (): void => dispatcher.stop(INTERRUPTED);
  signal?.addEventListener("abort", interrupt);
  void line.closed.then(() => {
    dispatcher.stop(INTERRUPTED);
    dispatcher.abort();
  });
  // With nothing to lose, there is no need to wait out the coordinator's silence.
  const stopTicking = link.onTick(() => {
    isAnnounced(link.redis, run).then((announced) => announced || open.size > 0 || line.close(), link.note);
  });

  await Promise.race([line.tell({ type: "join", name, concurrency }), stopped]);
  const take = async ({ data }: { data: unknown }): Promise<void> => {
    const job = jobSchema.safeParse(data).data;
    if (!job || dispatcher.stopped) return;
    const taking = reviewer.take(job.ticket);
    open.add(taking);
    await taking;
    open.delete(taking);
  };
  // The coordinator takes back a silent worker's reviews, as it must when Redis has forgotten them.
  const settings = { connection: link.redis, prefix: prefixOf(run), concurrency, skipStalledCheck: true };
  const jobs = dispatcher.stopped ? undefined : new Worker(QUEUE, take, { ...settings, runRetryDelay: 500 });
  // Its errors are of jobs that Redis has lost, or of an outage that the link reports.
  jobs?.on("error", () => {});

  await stopped;
  await Promise.all([jobs && briefly(jobs.close(true)), ...open]);
  const cause = dispatcher.stopped;
  const fault = reviewer.runStopped || cause === INTERRUPTED ? undefined : cause;
  // A worker that left a stopped run would only join it again.
  if (!reviewer.runStopped) {
    await briefly(line.tell({ type: "leave", fault: fault && publicFailure(fault).message }));
    line.close();
  }
  const coordinatorSilent = (await line.closed) === "silent";
  stopTicking();
  signal?.removeEventListener("abort", interrupt);
  // Asking for a job may have made a key after the coordinator removed them.
  await briefly(sweep(link.redis, run));
  return { decided: reviewer.decided, fault: fault?.message, coordinatorSilent };
}
