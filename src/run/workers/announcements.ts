import type { Redis } from "ioredis";
import { TICK_MS, TIMEOUT_TICKS } from "./redis-connection.js";

// Redis holds a set of runs, sorted by start time, and under each run's prefix its announcement and its queue.
const RUNS = "vulmoot:runs";
const RUN_ID = /^[\da-f-]{36}$/;

/** A script, so that the check and the deletes are atomic: the queue of a run that is announced again stays whole. */
const REMOVE = `
if redis.call("exists", KEYS[1]) == 1 then return end
redis.call("zrem", KEYS[2], ARGV[1])
for index = 3, #KEYS do redis.call("del", KEYS[index]) end`;

export const QUEUE = "reviews";
export const prefixOf = (run: string): string => `vulmoot:${run}`;
/** Where a run's coordinator listens or, with `lease`, one of its workers. */
export const channelOf = (run: string, lease = "coordinator"): string => `${prefixOf(run)}:${lease}`;
const announcementKey = (run: string): string => `${prefixOf(run)}:announcement`;

/** Tells workers of a run. The announcement expires unless it is renewed. */
export async function announce(redis: Redis, run: string, began: number, text: string): Promise<void> {
  await Promise.all([
    redis.set(announcementKey(run), text, "PX", TIMEOUT_TICKS * TICK_MS),
    redis.zadd(RUNS, began, run),
  ]);
}

export function announcementOf(redis: Redis, run: string): Promise<string | null> {
  return redis.get(announcementKey(run));
}

export async function isAnnounced(redis: Redis, run: string): Promise<boolean> {
  return (await redis.exists(announcementKey(run))) === 1;
}

/** Removes the keys of a run, unless it is announced. */
export async function removeRunKeys(redis: Redis, run: string): Promise<void> {
  const keys = [announcementKey(run), RUNS];
  for await (const found of redis.scanStream({ match: `${prefixOf(run)}:*`, count: 1000 })) keys.push(...found);
  await redis.eval(REMOVE, keys.length, keys.concat(run));
}

export async function withdraw(redis: Redis, run: string): Promise<void> {
  await redis.del(announcementKey(run));
}

/** The announced runs, oldest first. Also removes the keys that a killed coordinator left behind. */
export async function liveRuns(redis: Redis): Promise<string[]> {
  const live: string[] = [];
  for (const run of await redis.zrange(RUNS, "0", "-1")) {
    if (!RUN_ID.test(run)) continue;
    if (await isAnnounced(redis, run)) live.push(run);
    else await removeRunKeys(redis, run);
  }
  return live;
}
