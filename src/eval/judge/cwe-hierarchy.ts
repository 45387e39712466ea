import { weaknesses } from "../../../knowledge-bases/weaknesses.js";
import { loadCatalogue } from "../../inputs/knowledge/catalogue.js";

/** CWE-120 is two steps below CWE-119. A third step reaches pillars such as CWE-664, which cover most flaws. */
const NEAR_STEPS = 2;

interface Entry {
  readonly name: string;
  readonly parents: readonly string[];
  readonly categories: readonly string[];
}

/** How a claimed CWE stands to a known one. */
export interface Relation {
  /** They are near enough to name one flaw. */
  readonly matches: boolean;
  readonly text: string;
}

/** The parent and category relations between CWEs. */
export class CweHierarchy {
  constructor(private readonly entries: ReadonlyMap<string, Entry>) {}

  /** Every claimed id against every known one. */
  relations(claimed: readonly string[], known: readonly string[]): Relation[] {
    return claimed.flatMap((one) => known.map((other) => this.#relate(one, other)));
  }

  #relate(claimed: string, known: string): Relation {
    const say = (matches: boolean, how: string): Relation => ({
      matches,
      text: `The finding's ${this.#title(claimed)} ${how} the known ${this.#title(known)}.`,
    });
    if (claimed === known) return say(true, "is");
    const [ours, theirs] = [this.#ancestors(claimed), this.#ancestors(known)];
    const [up, down] = [ours.get(known), theirs.get(claimed)];
    if (up) return say(up <= NEAR_STEPS, up === 1 ? "is a child of" : `is a descendant, ${up} steps down, of`);
    if (down) return say(down <= NEAR_STEPS, down === 1 ? "is a parent of" : `is an ancestor, ${down} steps up, of`);
    if (this.entries.get(claimed)?.categories.includes(known)) return say(true, "is in the category of");
    if (this.entries.get(known)?.categories.includes(claimed)) return say(true, "is a category that holds");
    const shared = [...ours].find(([id, steps]) => steps === 1 && theirs.get(id) === 1)?.[0];
    if (shared) return say(false, `is a sibling, under ${shared}, of`);
    const listed = this.entries.has(claimed) && this.entries.has(known);
    return say(false, listed ? "is neither above nor below" : "has no relation on record to");
  }

  /**
   * Each ancestor, with its distance. Iterating over the growing map is a breadth-first search that survives cycles.
   */
  #ancestors(id: string): Map<string, number> {
    const found = new Map([[id, 0]]);
    for (const [child, steps] of found)
      for (const parent of this.entries.get(child)?.parents ?? []) if (!found.has(parent)) found.set(parent, steps + 1);
    return found;
  }

  #title(id: string): string {
    const name = this.entries.get(id)?.name;
    return name ? `${id} (${name})` : id;
  }
}

/** The built-in table, and over it the CWE catalogue if that is imported. */
export async function loadCweHierarchy(): Promise<CweHierarchy> {
  const table = [...weaknesses().values()];
  const categoriesOf = (id: string): string[] =>
    table.filter(({ members }) => members.includes(id)).map(({ id }) => id);
  const entries = new Map<string, Entry>();
  for (const entry of table) entries.set(entry.id, { ...entry, categories: categoriesOf(entry.id) });
  for (const entry of (await loadCatalogue()).values())
    entries.set(entry.id, { ...entry, categories: [...entry.categories, ...categoriesOf(entry.id)] });
  return new CweHierarchy(entries);
}
