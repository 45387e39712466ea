import { distance } from "fastest-levenshtein";

const MOST_NAMES = 5;

/** Suggestions for a misspelt name: first the names that contain it, then by edit distance. */
export function nearestNames(wrong: string, names: Iterable<string>): string[] {
  const wanted = wrong.toLowerCase();
  return [...new Set(names)]
    .map((name) => {
      const lower = name.toLowerCase();
      return { name, lacksIt: Number(!lower.includes(wanted)), edits: distance(wanted, lower) };
    })
    .sort((a, b) => a.lacksIt - b.lacksIt || a.edits - b.edits)
    .slice(0, MOST_NAMES)
    .map(({ name }) => name);
}
