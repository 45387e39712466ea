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

export function exactSearch(vectors: Vectors): VectorSearch {
  return (query, top, allowed) => {
    const scores = new Float64Array(vectors.count).map((_, position) => dot(query, rowOf(vectors, position)));
    return bestPositions(scores, top, allowed);
  };
}
