import { Fault } from "./faults.js";

/** Low on purpose: an input over the limit is rejected or silently cut, and dense code has short tokens. */
export const CHARACTERS_PER_INPUT_TOKEN = 2;

/** Services reject an empty input, and half of a surrogate pair, which cutting text into pieces can leave. */
export function embeddable(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd") || " ";
}

/** Throws a `Fault` unless there are `count` usable vectors, all of one length, which is `length` if given. */
export function checkVectors(vectors: readonly unknown[], count: number, length?: number): Float32Array[] {
  if (vectors.length !== count) throw new Fault("invalid", `${vectors.length} vectors came back for ${count} texts`);
  let wanted = length;
  return vectors.map((numbers) => {
    const values = numbers instanceof Float32Array ? Array.from(numbers) : numbers;
    if (!Array.isArray(values) || !values.every(Number.isFinite)) {
      throw new Fault("invalid", "a vector came back that is not a list of numbers");
    }
    wanted ??= values.length;
    if (values.length !== wanted) {
      throw new Fault("invalid", `a vector came back with ${values.length} dimensions, not ${wanted}`);
    }
    if (values.every((value) => value === 0)) throw new Fault("invalid", "a vector came back empty or all zeros");
    return Float32Array.from(values);
  });
}

/** The unit vector along the sum of vectors of one length. */
export function meanDirection(vectors: readonly Float32Array[]): Float32Array {
  const sum = vectors.reduce((total, vector) => total.map((value, index) => value + (vector[index] ?? 0)));
  const norm = Math.hypot(...sum) || 1;
  return sum.map((value) => value / norm);
}
