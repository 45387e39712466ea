import { setImmediate as nextLoop } from "node:timers/promises";

let last: Promise<void> = Promise.resolve();

/**
 * Lets waiting work through one piece for each turn of the event loop. Replies that arrive in between are logged and
 * their slots refilled at once, instead of waiting behind every other reply's reading, graph steps and searches.
 */
export function yieldToIo(): Promise<void> {
  last = last.then(() => nextLoop());
  return last;
}
