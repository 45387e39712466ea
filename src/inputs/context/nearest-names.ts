import { distance } from "fastest-levenshtein";

const MOST_NAMES = 5;

/** The few names that a wrong one was most likely meant for: those that hold it, then by edit distance. */
export function nearestNames(wrong: string, names: Iterable<string>): string[] {
  const wanted = wrong.toLowerCase();
  return [...new Set(names)]
    .map((name) => {
      const lower = name.toLowerCase();
      return { name, apart: Number(!lower.includes(wanted)), edits: distance(wanted, lower) };
    })
    .sort((a, b) => a.apart - b.apart || a.edits - b.edits)
    .slice(0, MOST_NAMES)
    .map(({ name }) => name);
}
