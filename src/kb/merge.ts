import { digest } from "../../core/json.js";
import type { Pair } from "../../knowledge-bases/entries.js";
import type { BaseKind, EntryOf } from "./store.js";

/** The same for two pairs that differ only in layout. Comments count, since a fix may be explained in one. */
export function codeKey({ vulnerable, fixed }: Pick<Pair, "vulnerable" | "fixed">): string {
  return digest([vulnerable, fixed].map((code) => code.replace(/\s+/g, "")));
}

/** The union of two lists in text. The leak guard reads every CVE and commit in such a list. */
function joined(first: string | undefined, second: string | undefined, mark: string): string | undefined {
  return [...new Set([first, second].flatMap((text) => text?.split(mark) ?? []))].join(mark) || undefined;
}

/** The first pair, with all that only its duplicate knows. */
function absorb(first: Pair, second: Pair): Pair {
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
      const twin = alike.find((position) => {
        const { lesson } = entries[position] as Pair;
        return !lesson || !pair.lesson || digest(lesson) === digest(pair.lesson);
      });
      if (twin !== undefined) {
        entries[twin] = absorb(entries[twin] as Pair, pair);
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

/** A rule or a weakness is known by its id, which others cite. */
function collectionById<Entry extends { readonly id: string }>(): Collection<Entry> {
  const entries: Entry[] = [];
  const contents = new Map<string, string>();
  return {
    entries,
    add(entry): Outcome {
      const content = digest({ ...entry, source: undefined, licence: undefined });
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
