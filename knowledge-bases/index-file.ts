import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { messageOf } from "../core/errors.js";
import type { Notify } from "../core/notices.js";
import { writePrivateFile } from "../core/write-file.js";

/** Raise it when the layout of a stored index, or the way its vectors are made, changes. */
export const INDEX_FORMAT = 1;

function headerOf(content: Uint8Array): string {
  return `vulmoot-index ${INDEX_FORMAT} ${createHash("sha256").update(content).digest("hex")}\n`;
}

/** A stored part of an index: one line with the format and a checksum, then the content. Neither method fails. */
export class IndexFile {
  constructor(
    private readonly path: string,
    private readonly notify: Notify | undefined,
  ) {}

  /** The content, or `undefined` if the file is missing, unreadable or damaged. */
  async read(): Promise<Buffer | undefined> {
    const file = await readFile(this.path).catch(() => undefined);
    if (!file) return undefined;
    const start = file.indexOf("\n") + 1;
    const content = file.subarray(start);
    if (file.toString("latin1", 0, start) === headerOf(content)) return content;
    this.notify?.({ kind: "warning", message: `The index ${this.path} is damaged, so it is built again.` });
    return undefined;
  }

  /** Stores what `produce` gives, or warns. */
  async write(produce: () => Promise<Uint8Array>): Promise<void> {
    try {
      const content = await produce();
      await writePrivateFile(this.path, Buffer.concat([Buffer.from(headerOf(content)), content]));
    } catch (error) {
      const message = `Can't store the index ${this.path}, so the next run builds it again: ${messageOf(error)}`;
      this.notify?.({ kind: "warning", message });
    }
  }
}
