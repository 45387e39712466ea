import { closeSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 1 << 18;

export interface Line {
  readonly text: string;
  /** From 1. */
  readonly number: number;
  /** In bytes, without the line feed. */
  readonly offset: number;
  readonly length: number;
}

/** The lines of a UTF-8 file of any size, with only one in memory at a time. */
export function* linesIn(path: string): Generator<Line> {
  const file = openSync(path, "r");
  try {
    let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let [filled, offset, number] = [0, 0, 0];
    for (;;) {
      if (filled === buffer.length) buffer = Buffer.concat([buffer], buffer.length * 2);
      const read = readSync(file, buffer, filled, buffer.length - filled, null);
      if (read === 0) break;
      const held = buffer.subarray(0, filled + read);
      let start = 0;
      for (let end = held.indexOf(10, filled); end >= 0; end = held.indexOf(10, start)) {
        yield {
          text: held.toString("utf8", start, end),
          number: ++number,
          offset: offset + start,
          length: end - start,
        };
        start = end + 1;
      }
      filled = held.copy(buffer, 0, start);
      offset += start;
    }
    if (filled > 0) yield { text: buffer.toString("utf8", 0, filled), number: number + 1, offset, length: filled };
  } finally {
    closeSync(file);
  }
}
