import { createHash } from "node:crypto";
import { InputError } from "../../core/errors.js";
import { digest } from "../../core/json.js";
import type { Subject } from "../../core/subject.js";
import type { Item, Manifest } from "./log/format.js";
import type { RunLog } from "./log/log.js";
import { refuseResuming } from "./manifest.js";

export type Items = Iterable<Item> | AsyncIterable<Item>;

function nameOf({ id, path, name }: Subject): string {
  return path && name ? `${name} in ${path}` : id;
}

/** A benchmark's `otherHalf` repeats the code of another item, and not every stored run has it, so it doesn't count. */
function digestOf(item: Item): string {
  const { otherHalf, ...about } = item.about ?? {};
  return digest(otherHalf === undefined ? item : { ...item, about });
}

async function summarize(items: Items, visit: (item: Item, position: number) => void): Promise<Manifest["inputs"]> {
  const hash = createHash("sha256");
  let count = 0;
  for await (const item of items) {
    visit(item, count);
    hash.update(digestOf(item));
    count++;
  }
  return { count, digest: hash.digest("hex").slice(0, 32) };
}

/** Logs every function before any is reviewed: bad input is found before anything is spent, and the log is enough. */
export function logInputs(log: RunLog, items: Items): Promise<Manifest["inputs"]> {
  return summarize(items, (item) => {
    if (log.has(item.subject.id)) throw new InputError(`${nameOf(item.subject)} is in the input twice.`);
    log.append({ type: "subject", ...item });
  });
}

/**
 * Goes on with a scan that an older release began. This one may find more code in the same files, and show other code
 * beside a function, so only each logged function's own code must be the same. What is new is added to the run.
 */
export async function extendInputs(
  folder: string,
  log: RunLog,
  was: Manifest["inputs"],
  items: Items,
): Promise<Manifest["inputs"]> {
  const added: Item[] = [];
  let kept = 0;
  for await (const item of items) {
    if (!log.has(item.subject.id)) added.push(item);
    else if (log.item(item.subject.id).subject.code === item.subject.code) kept++;
    else refuseResuming(folder, [`${nameOf(item.subject)} has changed`]);
  }
  if (kept < log.size) refuseResuming(folder, [`${log.size - kept} of the run's functions moved or are gone`]);
  for (const item of added) log.append({ type: "subject", ...item });
  return { ...was, count: log.size };
}

/** Refuses inputs other than the run's own, naming the first that differs. It restores any whose line was damaged. */
export async function checkInputs(folder: string, log: RunLog, was: Manifest["inputs"], items: Items): Promise<void> {
  const lost: (Item & { position: number })[] = [];
  let change: string | undefined;
  const now = await summarize(items, (item, position) => {
    if (log.has(item.subject.id)) {
      if (!change && digestOf(log.item(item.subject.id)) !== digestOf(item))
        change = `${nameOf(item.subject)} has changed`;
    } else if (log.size + lost.length < was.count) lost.push({ ...item, position });
    else change ??= `${nameOf(item.subject)} is new, or has moved`;
  });
  if (now.digest !== was.digest) {
    const counts = now.count === was.count ? [] : [`the input had ${was.count} functions and now has ${now.count}`];
    refuseResuming(
      folder,
      change || counts.length > 0 ? [...counts, ...(change ? [change] : [])] : ["the input's order has changed"],
    );
  }
  for (const item of lost) log.append({ type: "subject", ...item });
}
