import { createHash } from "node:crypto";
import { InputError } from "../../core/errors.js";
import { digest } from "../../core/json.js";
import { endLineOf, type Subject } from "../../core/subject.js";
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

function codeKey({ path, startLine, code }: Subject): string {
  return digest([path, startLine, code]);
}

/**
 * Whether a review of `logged` covers `now`, which starts on its line: it holds all that code, however it was decoded,
 * and `now` doesn't stand for a changed definition that it never saw.
 */
function covers(logged: Subject, now: Subject): boolean {
  if (!logged.question && now.question?.kind === "change" && now.question.definitions.length > 0) return false;
  return logged.code.includes(now.code) || (/\P{ASCII}/u.test(logged.code) && endLineOf(logged) === endLineOf(now));
}

/**
 * Goes on with a scan that an older release began. This one may name, bound and decode functions otherwise, and list
 * more or fewer, so all that must hold is that no logged code has been edited. Logged items stay as agents saw them,
 * with today's suppression and baseline. Code that none of them covers is added to the run.
 */
export async function extendInputs(
  folder: string,
  log: RunLog,
  was: Manifest["inputs"],
  items: Items,
  isUnedited: (item: Item) => boolean,
): Promise<Manifest["inputs"]> {
  const unmatched = new Set(log.ids());
  const idsByCode = new Map(Array.from(log.ids(), (id) => [codeKey(log.item(id).subject), id]));
  const updates: Item[] = [];
  for await (const item of items) {
    const { subject, about } = item;
    const id =
      [`${subject.id}+`, subject.id].find((id) => log.has(id)) ?? idsByCode.get(codeKey(subject)) ?? subject.id;
    const logged = log.has(id) ? log.item(id) : undefined;
    if (logged?.subject.code === subject.code) unmatched.delete(id);
    if (!logged) updates.push(item);
    else if (!covers(logged.subject, subject)) updates.push({ ...item, subject: { ...subject, id: `${subject.id}+` } });
    else if (digest([logged.about]) !== digest([about])) updates.push({ ...item, subject: logged.subject });
  }
  const edited = Array.from(unmatched, (id) => log.item(id)).filter((item) => !isUnedited(item));
  const changes = edited.map(({ subject }) => `${nameOf(subject)} has changed, moved or gone`);
  if (changes.length > 0) refuseResuming(folder, changes);
  for (const item of updates) log.append({ type: "subject", ...item });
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
