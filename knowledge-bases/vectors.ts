import { CallError } from "../core/errors.js";
import { bestPositions, type Filter } from "./ranking.js";

/** Vectors of length 1, row after row, so that a dot product is a cosine. */
export interface Vectors {
  readonly count: number;
  readonly dimensions: number;
  readonly values: Float32Array;
}

/** Finds the positions of the `top` allowed vectors nearest to `query`, best first. */
export type VectorSearch = (query: Float32Array, top: number, allowed: Filter) => number[];

export function rowOf({ dimensions, values }: Vectors, position: number): Float32Array {
  return values.subarray(position * dimensions, (position + 1) * dimensions);
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}

/** The vector scaled to length 1. A zero vector stays zero. */
export function normalize(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

/** The vector of length 1 along the weighted sum of vectors, of which there must be at least one. */
export function meanDirection(vectors: readonly Float32Array[], weights?: readonly number[]): Float32Array {
  let sum = new Float32Array(vectors[0]?.length ?? 0);
  for (const [index, vector] of vectors.entries()) {
    sum = sum.map((value, i) => value + (weights?.[index] ?? 1) * (vector[i] as number));
  }
  return normalize(sum);
}

/** What a model returned, as vectors. Throws unless there are `count`, all as long as `dimensions` or as the first. */
export function checkVectors(returned: readonly unknown[], count: number, dimensions?: number): Float32Array[] {
  const failure = (what: string): CallError => new CallError("failed", `The embedding model returned ${what}.`);
  if (returned.length !== count) throw failure(`${returned.length} vectors for ${count} texts`);
  let wanted = dimensions;
  return returned.map((vector) => {
    const isList = vector instanceof Float32Array || Array.isArray(vector);
    if (!isList || vector.length === 0 || !vector.every(Number.isFinite)) {
      throw failure("a vector that is empty or holds a non-number");
    }
    wanted ??= vector.length;
    if (vector.length !== wanted) throw failure(`${vector.length} dimensions, not ${wanted}`);
    return vector instanceof Float32Array ? vector : Float32Array.from(vector);
  });
}

export function exactSearch(vectors: Vectors): VectorSearch {
  return (query, top, allowed) => {
    const scores = new Float64Array(vectors.count).map((_, position) => dot(query, rowOf(vectors, position)));
    return bestPositions(scores, top, allowed);
  };
}
