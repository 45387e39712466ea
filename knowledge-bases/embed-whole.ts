import { CallError } from "../core/errors.js";
import type { Embedder } from "./knowledge-base.js";
import { normalize } from "./vectors.js";

/** Cuts text into pieces of at most `limit` characters, after a line where one ends in a piece's second half. */
export function splitText(text: string, limit: number): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length; ) {
    let piece = text.slice(start, start + Math.max(1, limit));
    if (start + piece.length < text.length) {
      const lineEnd = piece.lastIndexOf("\n") + 1;
      if (lineEnd > piece.length / 2) piece = piece.slice(0, lineEnd);
      else if (piece.length > 1 && /[\ud800-\udbff]/.test(piece.slice(-1))) piece = piece.slice(0, -1);
    }
    pieces.push(piece);
    start += piece.length;
  }
  return pieces;
}

/** Fails unless the vector could be compared with others of `dimensions` numbers. */
export function checkVector(vector: Float32Array, dimensions: number): void {
  if (vector.length === 0 || !vector.every(Number.isFinite)) {
    throw new CallError("failed", "The embedding model returned a vector that is empty or holds a non-number.");
  }
  if (vector.length !== dimensions) {
    throw new CallError("failed", `The embedding model returned ${vector.length} dimensions, not ${dimensions}.`);
  }
}

/**
 * One vector of length 1 for each text, none of which may be blank. A text too long for the model is the mean of its
 * pieces, weighted by their lengths, so its end counts as much as its start.
 */
export async function embedWhole(
  embedder: Embedder,
  texts: readonly string[],
  purpose: "query" | "document",
): Promise<Float32Array[]> {
  // Services reject blank input.
  const split = texts.map((text) => splitText(text, embedder.maxCharacters).filter((piece) => /\S/.test(piece)));
  const pieces = split.flat();
  const vectors = await embedder.embed(pieces, purpose);
  if (vectors.length !== pieces.length) {
    throw new CallError("failed", `The embedding model returned ${vectors.length} vectors for ${pieces.length} texts.`);
  }
  const dimensions = vectors[0]?.length ?? 0;
  for (const vector of vectors) checkVector(vector, dimensions);
  let next = 0;
  return split.map((own) => {
    let sum = new Float32Array(dimensions);
    for (const { length } of own) {
      const vector = normalize(vectors[next++] as Float32Array);
      sum = sum.map((value, i) => value + length * (vector[i] as number));
    }
    return normalize(sum);
  });
}
