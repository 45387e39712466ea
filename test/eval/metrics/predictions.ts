import type { Prediction } from "../../../src/eval/metrics/tally.js";

const VERDICTS = { v: "vulnerable", b: "benign", u: "unknown" } as const;

/** So many pairs of each kind. `vb` is a pair whose vulnerable half is judged vulnerable and whose fixed half benign. */
export function pairsOf(kinds: Record<string, number>, more: Partial<Prediction> = {}): Prediction[] {
  return Object.entries(kinds)
    .flatMap(([kind, amount]) => new Array<string>(amount).fill(kind))
    .flatMap((kind, index) =>
      [...kind].map((letter, half) => ({
        pair: `${more.cwe ?? "p"}/${index}`,
        repeat: 0,
        label: half === 0,
        verdict: VERDICTS[letter as keyof typeof VERDICTS],
        ...more,
      })),
    );
}

export function repeated(predictions: readonly Prediction[], times: number): Prediction[] {
  return Array.from({ length: times }, (_, repeat) => predictions.map((one) => ({ ...one, repeat }))).flat();
}
