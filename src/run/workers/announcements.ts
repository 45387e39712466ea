import type { Redis } from "ioredis";
import { PATIENCE_TICKS, TICK_MS } from "./redis-connection.js";

// All that Redis holds: this set of runs by the time that they began, and under each run's prefix its announcement and queue.
const RUNS = "vulmoot:runs";
const RUN_ID = /^[\da-f-]{36}$/;

/** In one step, and only if the run has not been announced again, so that a live queue is never half removed. */
const REMOVE = `
if redis.call("exists", KEYS[1]) == 1 then return end
redis.call("zrem", KEYS[2], ARGV[1])
for index = 3, #KEYS do redis.call("del", KEYS[index]) end`;

export const QUEUE = "reviews";
export const prefixOf = (run: string): string => `vulmoot:${run}`;
/** Where a run's coordinator listens or, with `shift`, one of its workers. */
export const channelOf = (run: string, shift = "coordinator"): string => `${prefixOf(run)}:${shift}`;
const announcementKey = (run: string): string => `${prefixOf(run)}:announcement`;

/** An announcement lapses unless it is made again. */
export async function announce(redis: Redis, run: string, began: number, text: string): Promise<void> {
  await Promise.all([
    redis.set(announcementKey(run), text, "PX", PATIENCE_TICKS * TICK_MS),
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
export async function sweep(redis: Redis, run: string): Promise<void> {
  const keys = [announcementKey(run), RUNS];
  for await (const found of redis.scanStream({ match: `${prefixOf(run)}:*`, count: 1000 })) keys.push(...found);
  await redis.eval(REMOVE, keys.length, keys.concat(run));
}

export async function withdraw(redis: Redis, run: string): Promise<void> {
  await redis.del(announcementKey(run));
}

/** The announced runs, oldest first. What a killed coordinator has left behind is removed on the way. */
export async function liveRuns(redis: Redis): Promise<string[]> {
  const live: string[] = [];
  for (const run of await redis.zrange(RUNS, "0", "-1")) {
    if (!RUN_ID.test(run)) continue;
    if (await isAnnounced(redis, run)) live.push(run);
    else await sweep(redis, run);
  }
  return live;
}
