import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "../../../core/errors.js";
import { cacheFolder, indexesFolder } from "../../../core/folders.js";
import { digest } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../../core/write-file.js";
import type { Embedder } from "../../../knowledge-bases/knowledge-base.js";
import { systemReason } from "../../io/files/read.js";

/** A new layout gets a new folder, and this one stays readable. */
const LAYOUT = "v1";

function answersFolder(): string {
  return join(cacheFolder(), "answers");
}

/** Answers that outlive a run, one file each. A file appears whole or not at all, so processes can share the cache. */
export class AnswerCache {
  readonly #folder = join(answersFolder(), LAYOUT);
  readonly #notify: Notify;
  #writable = true;
  #madePrivate = false;

  constructor(notify: Notify) {
    this.#notify = notify;
  }

  /** A missing or damaged entry is `undefined`. */
  get(key: string): unknown {
    const path = this.#pathOf(key);
    try {
      // Most keys are new, and an exception costs more than asking.
      return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
    } catch {
      return undefined;
    }
  }

  /** A cache that can't be written costs a warning, not the run. */
  async put(key: string, value: unknown): Promise<void> {
    if (!this.#writable) return;
    try {
      const path = this.#pathOf(key);
      mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
      // A folder that was there already may be open to all.
      if (!this.#madePrivate) chmodSync(answersFolder(), PRIVATE_FOLDER);
      this.#madePrivate = true;
      // An entry is small and can be made again, so it is worth neither the thread pool nor a wait for the disk.
      // write-file-atomic takes six times as long, as it resolves the path and sets up signal handlers for each file.
      const temporary = `${path}.${randomUUID()}`;
      writeFileSync(temporary, JSON.stringify(value), { mode: PRIVATE_FILE });
      renameSync(temporary, path);
    } catch (error) {
      this.#notify({ kind: "warning", message: `${this.#folder}: ${systemReason(error)}. Nothing more is cached.` });
      this.#writable = false;
    }
  }

  #pathOf(key: string): string {
    return join(this.#folder, key.slice(0, 2), `${key}.json`);
  }
}

export type Answers = Pick<AnswerCache, "get" | "put">;

/** Answers that last as long as the process. */
export function answersInMemory(): Answers {
  const answers = new Map<string, unknown>();
  return { get: (key) => answers.get(key), put: async (key, value) => void answers.set(key, value) };
}

/** An embedder whose queries are cached. Documents need no cache, as their index is stored. */
export function cachingQueries(embedder: Embedder, address: string, cache: Answers): Embedder {
  return {
    identity: () => embedder.identity(),
    maxCharacters: embedder.maxCharacters,
    price: embedder.price,
    async embed(texts, purpose) {
      if (purpose !== "query") return embedder.embed(texts, purpose);
      const key = digest([address, await embedder.identity(), texts]);
      const cached = cache.get(key);
      if (Array.isArray(cached) && cached.length === texts.length)
        return cached.map((vector: number[]) => Float32Array.from(vector));
      const vectors = await embedder.embed(texts, purpose);
      await cache.put(
        key,
        vectors.map((vector) => [...vector]),
      );
      return vectors;
    },
  };
}

export interface FolderSize {
  readonly folder: string;
  readonly entries: number;
  readonly bytes: number;
}

/** Every file takes up bytes, but only one whose name matches `entry` is an entry. */
async function sizeOf(folder: string, entry: RegExp): Promise<FolderSize> {
  let [entries, bytes] = [0, 0];
  for (const name of await readdir(folder, { recursive: true }).catch(() => [])) {
    const file = await stat(join(folder, name)).catch(() => undefined);
    if (!file?.isFile()) continue;
    if (entry.test(name)) entries++;
    bytes += file.size;
  }
  return { folder, entries, bytes };
}

/** The size of the cached answers, and of the stored indexes. A dense index is its vectors and, if large, a graph. */
export async function cacheSize(): Promise<FolderSize & { readonly indexes: FolderSize }> {
  return {
    ...(await sizeOf(answersFolder(), /\.json$/)),
    indexes: await sizeOf(indexesFolder(), /\.(vectors|lexical)$/),
  };
}

/** Removes every cached answer and stored index. Runs, imported knowledge and downloaded weights stay. */
export async function clearCache(): Promise<void> {
  for (const folder of [answersFolder(), indexesFolder()]) {
    // A run that is writing to the cache can refill a folder while it is being emptied.
    await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch((cause: unknown) => {
      throw new InputError(`${folder}: ${systemReason(cause)}.`, { cause });
    });
  }
}
