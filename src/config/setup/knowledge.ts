import { InputError } from "../../../core/errors.js";
import type { Pair, Rule } from "../../../knowledge-bases/entries.js";
import { loadStarterPairs, loadStarterRules } from "../../../knowledge-bases/starter.js";
import { createCollection } from "../../inputs/knowledge/merge.js";
import { BUILT_IN, type EntryOf, entrySchemas, readBase } from "../../inputs/knowledge/store.js";
import { readEntries } from "../../io/files/entries.js";
import { isPath } from "../paths.js";

type Sources = string | readonly string[];

/**
 * Loads and joins the sources. Named bases may overlap, as the built-in rules and CERT's own pages do, so their
 * duplicates are merged into the first. Files are not merged: an id that one repeats is reported later, as an error.
 */
async function loadSources<Kind extends keyof typeof BUILT_IN>(
  kind: Kind,
  loadBuiltIn: () => Promise<EntryOf[Kind][]>,
  sources: Sources,
  place: string,
): Promise<EntryOf[Kind][]> {
  const load = async (source: string): Promise<EntryOf[Kind][]> => {
    if (isPath(source)) return readEntries(source, entrySchemas[kind]);
    if (source === BUILT_IN[kind]) return loadBuiltIn();
    try {
      return (await readBase(source, kind)).entries;
    } catch (cause) {
      throw cause instanceof InputError ? new InputError(`${place}: ${cause.message}`, { cause }) : cause;
    }
  };
  const names = [...new Set([sources].flat())];
  const loaded = await Promise.all(names.map(load));
  if (names.filter((name) => !isPath(name)).length < 2) return loaded.flat();
  const named = createCollection(kind);
  const spans = loaded.map((entries, index) => {
    if (isPath(names[index])) return () => entries;
    const start = named.entries.length;
    for (const entry of entries) named.add(entry);
    const end = named.entries.length;
    // A later base may still add a lesson or a CVE to these.
    return () => named.entries.slice(start, end);
  });
  return spans.flatMap((span) => span());
}

export function loadRules(sources: Sources, place: string): Promise<Rule[]> {
  return loadSources("rules", loadStarterRules, sources, place);
}

export function loadPairs(sources: Sources, place: string): Promise<Pair[]> {
  return loadSources("pairs", loadStarterPairs, sources, place);
}
