/** The share of their lines that an old and a new text must have in common to count as versions of one. */
const LEAST_SHARE = 0.5;
/** How many old texts are compared with each new one, by name and again by lines. It keeps the work linear. */
const MOST_COMPARED = 8;

export interface Text {
  /** Texts of one name are tried first. */
  readonly name: string;
  readonly text: string;
}

function linesIn({ text }: Text): Set<string> {
  return new Set(text.split("\n").filter((line) => /\w/.test(line)));
}

function firstOf<T>(groups: readonly (Set<T> | undefined)[]): Set<T> {
  const first = new Set<T>();
  for (const group of groups) for (const one of group ?? []) if (first.add(one).size >= MOST_COMPARED) return first;
  return first;
}

/** For each new text, the most similar old one, if any is similar enough. No old text is used twice. */
export function pairSimilar<T extends Text>(added: readonly T[], removed: readonly T[]): Map<T, T> {
  const pairs = new Map<T, T>();
  if (added.length === 0 || removed.length === 0) return pairs;
  const linesOf = new Map(removed.map((one) => [one, linesIn(one)]));
  const holders = new Map<string, Set<T>>();
  const keysOf = (one: T): string[] => [`\n${one.name}`, ...(linesOf.get(one) ?? [])];
  for (const one of removed) for (const key of keysOf(one)) holders.set(key, (holders.get(key) ?? new Set()).add(one));
  for (const one of added) {
    const lines = [...linesIn(one)];
    const rarestFirst = lines.flatMap((line) => holders.get(line) ?? []).sort((a, b) => a.size - b.size);
    let best: { other?: T; share: number } = { share: 0 };
    for (const other of new Set([...firstOf([holders.get(`\n${one.name}`)]), ...firstOf(rarestFirst)])) {
      const theirs = linesOf.get(other) as Set<string>;
      const share = lines.filter((line) => theirs.has(line)).length / Math.max(lines.length, theirs.size);
      if (share >= LEAST_SHARE && share > best.share) best = { other, share };
    }
    if (!best.other) continue;
    pairs.set(one, best.other);
    for (const key of keysOf(best.other)) holders.get(key)?.delete(best.other);
  }
  return pairs;
}
