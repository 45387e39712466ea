import { setMaxListeners } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { ChatModel } from "./chat.js";
import { CallError } from "./errors.js";

export function interruption(): CallError {
  return new CallError("interrupted", "The call was interrupted.");
}

/** Waits, or throws an `interrupted` error as soon as `signal` fires. */
export async function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  // One signal may serve any number of waits, and each removes its listener.
  if (signal) setMaxListeners(0, signal);
  await delay(milliseconds, undefined, { signal }).catch(() => Promise.reject(interruption()));
}

/**
 * Runs `attempt` until it succeeds, or fails with an error that asks for no other. This is the only place that retries.
 * `signal` ends any wait, and leaves an attempt in flight alone.
 */
export async function withRetries<Result>(
  model: Pick<ChatModel, "awaitTurn">,
  attempt: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  for (let failures = 0; ; ) {
    await model.awaitTurn?.(signal);
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      if (error.mended) continue;
      const next = error.retry?.(++failures) ?? error;
      if (typeof next !== "number") throw next;
      await sleep(next, signal);
    }
  }
}
