import type { Embedder } from "./knowledge-base.js";
import { checkVectors, meanDirection, normalize } from "./vectors.js";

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

/**
 * One vector of length 1 for each text, none of which may be blank. A text too long for the model is the mean of its
 * pieces, weighted by their lengths, so its end counts as much as its start. `dimensions` is the length that they must have.
 */
export async function embedWhole(
  embedder: Embedder,
  texts: readonly string[],
  purpose: "query" | "document",
  dimensions?: number,
): Promise<Float32Array[]> {
  // Services reject blank input.
  const split = texts.map((text) => splitText(text, embedder.maxCharacters).filter((piece) => /\S/.test(piece)));
  const pieces = split.flat();
  const vectors = checkVectors(await embedder.embed(pieces, purpose), pieces.length, dimensions).map(normalize);
  return split.map((own) =>
    meanDirection(
      vectors.splice(0, own.length),
      own.map(({ length }) => length),
    ),
  );
}
