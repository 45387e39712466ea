import { isRecord, type JsonObject } from "../../core/json.js";
import type { Notify } from "../../core/notices.js";
import type { Embedder } from "../../knowledge-bases/knowledge-base.js";
import { tokens } from "./chat-format.js";
import { CHARACTERS_PER_INPUT_TOKEN, embedInBatches, type Purpose } from "./embed-batches.js";
import { createEmbeddedEmbedder } from "./embedded/index.js";
import { successOf } from "./faults.js";
import { createService } from "./service.js";
import type { EmbeddingSettings } from "./settings.js";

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

/** 512 vectors of 3,072 numbers, one to a line, take about 45 MB. */
const LARGEST_ANSWER_MB = 128;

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
function vectorsIn(data: unknown): unknown[] {
  const items = Array.isArray(data) ? data.filter(isRecord) : [];
  const byIndex = new Map(items.map((item, position) => [item.index ?? position, item.embedding]));
  return items.map((_, index) => byIndex.get(index));
}

/** The embedder that `settings` describe. Making one is free, and reads no key. */
export function createEmbedder(settings: EmbeddingSettings, notify: Notify): Embedder {
  if (settings.provider === "embedded") return createEmbeddedEmbedder(settings, notify);
  const limits = DEFAULTS[settings.provider];
  const { provider, name = limits.name, dimensions, contextTokens = limits.contextTokens } = settings;
  const service = createService(settings, `${provider}:${name}`, notify);
  const embed = embedInBatches({
    ...limits,
    dimensions,
    policy: service.policy,
    async send(texts, purpose) {
      const body = embeddingBody({ ...settings, name }, texts, purpose);
      const answer = await service.send("embeddings", { body, largestMb: LARGEST_ANSWER_MB });
      const { data, usage } = successOf(answer.status, answer.body, answer.retryAfterMs);
      const input = isRecord(usage) ? tokens(usage.prompt_tokens) || tokens(usage.total_tokens) : undefined;
      return { vectors: vectorsIn(data), usage: input ? { input, cachedInput: 0, output: 0 } : undefined };
    },
  });
  return {
    identity: async () => ({ provider, name, dimensions, contextTokens }),
    maxCharacters: contextTokens * CHARACTERS_PER_INPUT_TOKEN,
    price: settings.price && { ...settings.price, output: 0 },
    async embed(texts, purpose, meter) {
      service.checkKey();
      return embed(texts, purpose, meter);
    },
  };
}
