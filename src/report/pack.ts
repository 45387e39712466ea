import { gzipSync } from "node:zlib";
import type { Packed } from "./data.js";

/** Where a string or one of its lines begins or ends. Any cut keeps the text; these make the most pieces alike. */
const CUTS = /(?<=\\n|":")|(?="[,}])/;

/**
 * A JSON text as gzipped base64, in which nothing can be markup. A debate's prompts repeat its code and replies at
 * distances beyond gzip's 32 kB window, so each line is first stored only once.
 */
export function pack(json: string): string {
  const places = new Map<string, number>();
  let last = -1;
  const steps = json.split(CUTS).map((piece) => {
    const place = places.get(piece) ?? places.size;
    places.set(piece, place);
    const step = place - last;
    last = place;
    return step;
  });
  const packed: Packed = { pieces: [...places.keys()], steps };
  return gzipSync(JSON.stringify(packed)).toString("base64");
}
