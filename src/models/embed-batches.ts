import { estimateTokens, type Usage } from "../../core/chat.js";
import { CallError, messageOf } from "../../core/errors.js";
import { withRetries } from "../../core/retry.js";
import type { Embedder, EmbeddingMeter } from "../../knowledge-bases/knowledge-base.js";
import { checkVectors, meanDirection } from "../../knowledge-bases/vectors.js";
import { Fault } from "./faults.js";
import type { RetryPolicy } from "./retry-policy.js";

/** Low on purpose: an input over the limit is rejected or silently cut, and dense code has short tokens. */
export const CHARACTERS_PER_INPUT_TOKEN = 2;

/** Any model takes in a shorter text, so a server that rejects one has another problem. */
const SHORTEST_HALVED_TEXT = 128;

export type Purpose = Parameters<Embedder["embed"]>[1];

/** A service or a LangChain object that embeds, and its limits. */
export interface EmbeddingSource {
  readonly policy: RetryPolicy;
  readonly dimensions?: number | undefined;
  /** The most texts, and the most tokens, in one request. */
  readonly batchInputs?: number;
  readonly batchTokens?: number;
  /** Each query needs a request of its own. */
  readonly queriesAlone?: boolean;
  /** One request. Gives vectors in the order of the texts, not yet checked, or throws a `Fault`. */
  send(texts: string[], purpose: Purpose): Promise<{ vectors: readonly unknown[]; usage?: Usage | undefined }>;
}

/** Services reject an empty input, and half of a surrogate pair, which cutting text into pieces can leave. */
function embeddable(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd") || " ";
}

const tokensIn = (content: string): number => estimateTokens([{ role: "user", content }]);

/** Embeds any number of texts in requests that the source accepts. A request that it rejects is halved. */
export function embedInBatches(source: EmbeddingSource): Embedder["embed"] {
  const { policy, batchTokens = Number.POSITIVE_INFINITY } = source;
  let { dimensions, batchInputs = Number.POSITIVE_INFINITY } = source;

  function checked(raw: readonly unknown[], count: number): Float32Array[] {
    let vectors: Float32Array[];
    try {
      vectors = checkVectors(raw, count, dimensions);
    } catch (error) {
      throw new Fault("invalid", messageOf(error));
    }
    // A client that takes a list of numbers for base64 gives these, and no error.
    if (vectors.some((vector) => !vector.some(Boolean))) throw new Fault("invalid", "a vector came back all zeros");
    dimensions ??= vectors[0]?.length;
    return vectors;
  }

  async function attempt(batch: string[], purpose: Purpose, meter?: EmbeddingMeter): Promise<Float32Array[]> {
    const settle = await meter?.beforeSend(batch.reduce((sum, text) => sum + tokensIn(text), 0));
    let answer: Awaited<ReturnType<EmbeddingSource["send"]>> | undefined;
    try {
      return await policy.attempt(async () => {
        answer = await source.send(batch, purpose);
        if (answer.vectors.length === 0) throw new Fault("empty", "the answer held no vectors");
        return checked(answer.vectors, batch.length);
      });
    } finally {
      settle?.(!!answer?.vectors.length, answer?.usage);
    }
  }

  async function embedBatch(batch: string[], purpose: Purpose, meter?: EmbeddingMeter): Promise<Float32Array[]> {
    try {
      return await withRetries(policy, () => attempt(batch, purpose, meter));
    } catch (error) {
      const fault = error instanceof CallError && error.cause instanceof Fault ? error.cause : undefined;
      const isLong = fault?.kind === "long";
      if (batch.length > 1 && (isLong || (fault?.kind === "invalid" && fault.complaint))) {
        const half = Math.ceil(batch.length / 2);
        // Services word a limit on the number of texts in too many ways to recognise, so any rejection may be one.
        if (!isLong) batchInputs = Math.min(batchInputs, half);
        const first = await embed(batch.slice(0, half), purpose, meter);
        return [...first, ...(await embed(batch.slice(half), purpose, meter))];
      }
      const [text = ""] = batch;
      if (!isLong || text.length < SHORTEST_HALVED_TEXT) throw error;
      // Dense code can have as many tokens as characters.
      return [
        meanDirection(await embed([text.slice(0, text.length / 2), text.slice(text.length / 2)], purpose, meter)),
      ];
    }
  }

  async function embed(texts: readonly string[], purpose: Purpose, meter?: EmbeddingMeter): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    let batch: string[] = [];
    let total = 0;
    for (const text of texts.map(embeddable)) {
      const most = purpose === "query" && source.queriesAlone ? 1 : batchInputs;
      if (batch.length >= most || (batch.length > 0 && total + tokensIn(text) > batchTokens)) {
        vectors.push(...(await embedBatch(batch, purpose, meter)));
        batch = [];
        total = 0;
      }
      batch.push(text);
      total += tokensIn(text);
    }
    return batch.length > 0 ? [...vectors, ...(await embedBatch(batch, purpose, meter))] : vectors;
  }

  return embed;
}
