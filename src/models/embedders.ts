import { estimateTokens } from "../../core/chat.js";
import { CallError } from "../../core/errors.js";
import { isRecord, type JsonObject } from "../../core/json.js";
import type { Notify } from "../../core/notices.js";
import type { Embedder } from "../../knowledge-bases/knowledge-base.js";
import { createClient } from "./client.js";
import { createEmbeddedEmbedder } from "./embedded/index.js";
import { Fault, successOf } from "./faults.js";
import type { EmbeddingSettings } from "./settings.js";
import { CHARACTERS_PER_INPUT_TOKEN, checkVectors, embeddable, meanDirection } from "./vectors.js";

interface Limits {
  readonly name?: string;
  readonly contextTokens: number;
  readonly batchInputs: number;
  readonly batchTokens: number;
}

/** OpenAI allows 2,048 inputs and 300,000 tokens; a third of that holds even if each character is a token. */
const DEFAULTS: Record<Exclude<EmbeddingSettings["provider"], "embedded">, Limits> = {
  openai: { name: "text-embedding-3-small", contextTokens: 8192, batchInputs: 512, batchTokens: 100_000 },
  jina: { name: "jina-embeddings-v3", contextTokens: 8192, batchInputs: 128, batchTokens: 50_000 },
  ollama: { contextTokens: 512, batchInputs: 32, batchTokens: 16_000 },
  "openai-compatible": { contextTokens: 512, batchInputs: 32, batchTokens: 16_000 },
};

/** Any model takes in a shorter text, so a server that rejects one has another problem. */
const SHORTEST_HALVED_TEXT = 128;

type Purpose = Parameters<Embedder["embed"]>[1];

function embeddingBody(
  { provider, name = "", dimensions }: EmbeddingSettings,
  input: string[],
  purpose: Purpose,
): JsonObject {
  if (provider !== "jina") return { model: name, input, dimensions, encoding_format: "float" };
  const task = purpose === "query" ? "retrieval.query" : "retrieval.passage";
  const hasTasks = /^jina-embeddings-v[3-9]/.test(name);
  return { model: name, input, dimensions, embedding_type: "float", normalized: true, ...(hasTasks && { task }) };
}

/** The answer's vectors in the order of the inputs, not yet checked. */
function readEmbeddings(status: number, body: unknown): unknown[] {
  const { data } = successOf(status, body);
  if (!Array.isArray(data) || data.length === 0) throw new Fault("empty", "the answer held no vectors");
  const items = data.filter(isRecord);
  const byIndex = new Map(items.map((item, position) => [item.index ?? position, item.embedding]));
  return items.map((_, index) => byIndex.get(index));
}

function* batchesOf(texts: readonly string[], { batchInputs, batchTokens }: Limits): Generator<string[]> {
  let batch: string[] = [];
  let total = 0;
  for (const content of texts) {
    const size = estimateTokens([{ role: "user", content }]);
    if (batch.length === batchInputs || (batch.length > 0 && total + size > batchTokens)) {
      yield batch;
      batch = [];
      total = 0;
    }
    batch.push(content);
    total += size;
  }
  if (batch.length > 0) yield batch;
}

/** The embedder that `settings` describe. Making one is free, and reads no key. */
export function createEmbedder(settings: EmbeddingSettings, notify: Notify): Embedder {
  if (settings.provider === "embedded") return createEmbeddedEmbedder(settings, notify);
  const limits = DEFAULTS[settings.provider];
  const { provider, name = limits.name, dimensions, contextTokens = limits.contextTokens } = settings;
  const client = createClient(settings, `${provider}:${name}`, notify);
  let length = dimensions;

  async function embedBatch(batch: string[], purpose: Purpose): Promise<Float32Array[]> {
    const body = embeddingBody({ ...settings, name }, batch, purpose);
    const read = (status: number, answer: unknown): Float32Array[] => {
      const vectors = checkVectors(readEmbeddings(status, answer), batch.length, length);
      length ??= vectors[0]?.length;
      return vectors;
    };
    try {
      return await client.run(() => client.post("embeddings", body, read), {});
    } catch (error) {
      if (!(error instanceof CallError && error.reason === "too-long")) throw error;
      const [text = ""] = batch;
      if (batch.length === 1) {
        // Dense code can have as many tokens as characters.
        if (text.length < SHORTEST_HALVED_TEXT) throw error;
        const halves = [text.slice(0, text.length / 2), text.slice(text.length / 2)];
        return [meanDirection(await embedBatch(halves.map(embeddable), purpose))];
      }
      // The server's limit on a whole request may be lower than ours.
      const half = Math.ceil(batch.length / 2);
      return [...(await embedBatch(batch.slice(0, half), purpose)), ...(await embedBatch(batch.slice(half), purpose))];
    }
  }

  return {
    identity: async () => ({ provider, name, dimensions, contextTokens }),
    maxCharacters: contextTokens * CHARACTERS_PER_INPUT_TOKEN,
    async embed(texts, purpose) {
      client.checkKey();
      const vectors: Float32Array[] = [];
      for (const batch of batchesOf(texts.map(embeddable), limits)) vectors.push(...(await embedBatch(batch, purpose)));
      return vectors;
    },
  };
}
