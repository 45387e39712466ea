// The embedded all-MiniLM-L6-v2 behind a disk cache, so that a benchmark pays for each piece of text once.
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheFolder } from "../../dist/core/folders.js";
import { createEmbeddedEmbedder } from "../../dist/src/models/embedded/embedder.js";

const MODEL = "sentence-transformers/all-MiniLM-L6-v2";
/** A piece's SHA-256 and its 384 floats in base64. A line that an interrupted run cut short doesn't match. */
const LINE = /^([0-9a-f]{64}) ([\w+/]{2048})$/gm;

function readCache(path) {
  const vectors = new Map();
  for (const [, key, encoded] of (existsSync(path) ? readFileSync(path, "latin1") : "").matchAll(LINE)) {
    // The copy aligns the bytes as floats need.
    vectors.set(key, new Float32Array(new Uint8Array(Buffer.from(encoded, "base64")).buffer));
  }
  return vectors;
}

/** An `Embedder`. The model embeds queries and documents alike, so they share the cache, which is only appended to. */
export function cachedEmbedder(path = join(cacheFolder(), "bench", "all-MiniLM-L6-v2.txt")) {
  const embedder = createEmbeddedEmbedder({ name: MODEL }, ({ message }) => console.error(message));
  const known = readCache(path);
  mkdirSync(dirname(path), { recursive: true });

  async function embedOne(text, purpose) {
    const key = createHash("sha256").update(text).digest("hex");
    if (!known.has(key)) {
      const [vector] = await embedder.embed([text], purpose);
      appendFileSync(path, `\n${key} ${Buffer.from(vector.buffer).toString("base64")}\n`);
      known.set(key, vector);
    }
    return known.get(key);
  }

  return {
    identity: () => embedder.identity(),
    maxCharacters: embedder.maxCharacters,
    async embed(texts, purpose) {
      const vectors = [];
      for (const text of texts) vectors.push(await embedOne(text, purpose));
      return vectors;
    },
  };
}
