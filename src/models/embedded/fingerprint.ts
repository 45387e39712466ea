import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";

const SAMPLE_BYTES = 2 ** 20;

/**
 * Tells a file of weights from one that has replaced it, by its size, head and tail: hashing gigabytes would take too
 * long. It is `undefined` for a file that can't be read, which loading the model will report.
 */
export function fingerprintOf(path: string): string | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size } = fstatSync(file);
    const sample = Buffer.alloc(Math.min(size, SAMPLE_BYTES));
    const hash = createHash("sha256");
    for (const start of [0, size - sample.length]) {
      hash.update(sample.subarray(0, readSync(file, sample, 0, sample.length, start)));
    }
    return `${size}:${hash.digest("hex").slice(0, 32)}`;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
