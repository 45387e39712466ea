import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { messageOf } from "../core/errors.js";
import { digest, type Json } from "../core/json.js";
import type { Notify } from "../core/notices.js";
import { writePrivateFile } from "../core/write-file.js";

/** Raise it when the layout of a stored index, or the way its vectors are made, changes. */
export const INDEX_FORMAT = 1;

function headerOf(content: Uint8Array, key: string): string {
  return `vulmoot-index ${INDEX_FORMAT} ${createHash("sha256").update(key).update(content).digest("hex")}\n`;
}

/** A stored part of an index: one line with the format and a checksum, then the content. Neither method fails. */
export class IndexFile {
  constructor(
    private readonly path: string,
    private readonly notify: Notify | undefined,
    /** The checksum covers it, so a file that was stored under another key counts as damaged. */
    private readonly key = "",
  ) {}

  /** The content, or `undefined` if the file is missing, unreadable or damaged. */
  async read(): Promise<Buffer | undefined> {
    const file = await readFile(this.path).catch(() => undefined);
    if (!file) return undefined;
    const start = file.indexOf("\n") + 1;
    const content = file.subarray(start);
    if (file.toString("latin1", 0, start) === headerOf(content, this.key)) return content;
    this.notify?.({ kind: "warning", message: `The index ${this.path} is damaged, so it is built again.` });
    return undefined;
  }

  /** Stores what `produce` gives, or warns. */
  async write(produce: () => Promise<Uint8Array>): Promise<void> {
    try {
      const content = await produce();
      await writePrivateFile(this.path, Buffer.concat([Buffer.from(headerOf(content, this.key)), content]));
    } catch (error) {
      const message = `Can't store the index ${this.path}, so the next run builds it again: ${messageOf(error)}`;
      this.notify?.({ kind: "warning", message });
    }
  }
}

/** The lexical index that `build` gives, read from `folder` if one was stored for the same `inputs`. */
export async function storedIndex<Index>(
  folder: string,
  inputs: Json,
  build: () => Index,
  notify: Notify | undefined,
): Promise<Index> {
  // The runtime decides the layout of the bytes, and which characters are letters.
  const key = digest([INDEX_FORMAT, process.version, process.arch, inputs]);
  const file = new IndexFile(join(folder, `${key}.lexical`), notify, key);
  const content = await file.read();
  if (content) return deserialize(content) as Index;
  const index = build();
  await file.write(async () => serialize(index));
  return index;
}
