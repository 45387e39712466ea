import { digest } from "../../../core/json.js";
import type { Pair } from "../../../knowledge-bases/entries.js";
import { areNearCopies } from "../source/near-copies.js";
import type { BaseKind, EntryOf } from "./store.js";
import type { Weakness } from "./weakness.js";

/** The same for two pairs that differ only in layout. Comments count, since a fix may be explained in one. */
export function codeKey({ vulnerable, fixed }: Pick<Pair, "vulnerable" | "fixed">): string {
  return digest([vulnerable, fixed].map((code) => code.replace(/\s+/g, "")));
}

/** The union of two lists in text. The leak guard reads every CVE and commit in such a list. */
function joined(first: string | undefined, second: string | undefined, mark: string): string | undefined {
  return [...new Set([first, second].flatMap((text) => text?.split(mark) ?? []))].join(mark) || undefined;
}

/** Merges two pairs with the same code. Lists are joined; for other fields the first pair wins. */
function mergePairs(first: Pair, second: Pair): Pair {
  return {
    ...first,
    cwe: [...new Set([...first.cwe, ...second.cwe])],
    description: first.description ?? second.description,
    lesson: first.lesson ?? second.lesson,
    cve: joined(first.cve, second.cve, ", "),
    commit: joined(first.commit, second.commit, ", "),
    source: joined(first.source, second.source, "; "),
    licence: joined(first.licence, second.licence, "; "),
  };
}

/**
 * `stored` updated by `pair`, if that has the same source and similar code. An id isn't enough: two sources may share
 * it.
 */
function editedPair(stored: Pair, pair: Pair): Pair | undefined {
  const sources = stored.source?.split("; ") ?? [];
  if (!pair.source?.split("; ").every((source) => sources.includes(source))) return undefined;
  const halves = (["vulnerable", "fixed"] as const).map((half) => [stored[half], pair[half]] as const);
  if (!halves.some(([was, now]) => was === now || areNearCopies(was, now))) return undefined;
  const sameCode = codeKey(stored) === codeKey(pair);
  // CVEs and commits stay for the leak guard, and so does what other sources said of the same code.
  const { cve, commit, source, licence } = mergePairs(stored, pair);
  const edited = sameCode && source !== pair.source ? mergePairs(pair, stored) : pair;
  const lesson = pair.lesson ?? (sameCode ? stored.lesson : undefined);
  return { ...edited, id: stored.id, lesson, cve, commit, source, licence };
}

/** The stored entries, with the new version in place of each one that is imported again. */
export function withEdits<Kind extends BaseKind>(
  kind: Kind,
  stored: readonly EntryOf[Kind][],
  imported: readonly EntryOf[Kind][],
): EntryOf[Kind][] {
  const firstById = new Map(imported.toReversed().map((entry) => [entry.id, entry]));
  return stored.map((entry) => {
    // A pair whose id was taken is stored with a number after it.
    const again = firstById.get(entry.id) ?? (kind === "pairs" && firstById.get(entry.id.replace(/-\d+$/, "")));
    if (!again) return entry;
    if (kind === "pairs") return editedPair(entry as Pair, again as Pair) ?? entry;
    // The categories of a weakness come from other files, which this import may lack.
    const keepsCategories = kind === "weaknesses" && !(again as Weakness).categories?.length;
    const kept = keepsCategories && { categories: (entry as Weakness).categories };
    return { ...again, ...kept, licence: again.licence ?? entry.licence };
  }) as EntryOf[Kind][];
}

/** A digest of an entry without its source and licence. */
export function contentOf(entry: object): string {
  return digest({ ...entry, source: undefined, licence: undefined });
}

/** `duplicate`: it is there already. `conflict`: another entry has its id, and stays. */
export type Outcome = "added" | "duplicate" | "conflict";

/** Gathers entries of one kind, each once and in the order of arrival. */
export interface Collection<Entry> {
  readonly entries: Entry[];
  add(entry: Entry): Outcome;
}

/** Pairs are the same when their code is. Two lessons from one pair are two items of knowledge, so both stay. */
function pairCollection(): Collection<Pair> {
  const entries: Pair[] = [];
  const positions = new Map<string, number[]>();
  const ids = new Set<string>();
  return {
    entries,
    add(pair): Outcome {
      const key = codeKey(pair);
      const alike = positions.get(key) ?? [];
      const duplicate = alike.find((position) => {
        const { lesson } = entries[position] as Pair;
        return !lesson || !pair.lesson || digest(lesson) === digest(pair.lesson);
      });
      if (duplicate !== undefined) {
        entries[duplicate] = mergePairs(entries[duplicate] as Pair, pair);
        return "duplicate";
      }
      // Two sources may each number their pairs from 1, and neither pair should be lost for it.
      let { id } = pair;
      for (let copy = 2; ids.has(id); copy++) id = `${pair.id}-${copy}`;
      ids.add(id);
      positions.set(key, [...alike, entries.push({ ...pair, id }) - 1]);
      return "added";
    },
  };
}

/** Rules and weaknesses are cited by id, so two with one id are a conflict and neither is renamed. */
function collectionById<Entry extends { readonly id: string }>(): Collection<Entry> {
  const entries: Entry[] = [];
  const contents = new Map<string, string>();
  return {
    entries,
    add(entry): Outcome {
      const content = contentOf(entry);
      const known = contents.get(entry.id);
      if (known !== undefined) return known === content ? "duplicate" : "conflict";
      contents.set(entry.id, content);
      entries.push(entry);
      return "added";
    },
  };
}

export function createCollection<Kind extends BaseKind>(kind: Kind): Collection<EntryOf[Kind]> {
  return (kind === "pairs" ? pairCollection() : collectionById()) as Collection<EntryOf[Kind]>;
}
