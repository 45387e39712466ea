import { stat } from "node:fs/promises";
import { CallError, InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import type { Embedder } from "../../../knowledge-bases/knowledge-base.js";
import { lazy } from "../../../knowledge-bases/lazy.js";
import { meanDirection, normalize } from "../../../knowledge-bases/vectors.js";
import { firstLine, inTurn, loadModel } from "./runtime.js";
import { ensureWeights, parseName } from "./weights.js";

const DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2";
const LARGEST_WINDOW = 2048;
/** The marks at the start and the end, and one place that the runtime keeps free. */
const RESERVED_TOKENS = 3;
/** About what the default model's 256 word pieces hold of C code. */
const MAX_CHARACTERS = 600;

/** Settings of an embedding model that runs in this process. */
export interface EmbeddedEmbedderSettings {
  /** Takes the same forms as a chat model's name. */
  readonly name?: string;
}

/** Embeds in this process. Vectors have length 1, and a text over the window gets the mean of its pieces. */
export function createEmbeddedEmbedder(settings: EmbeddedEmbedderSettings, notify: Notify): Embedder {
  const { name = DEFAULT_EMBEDDER } = settings;

  const load = lazy(async () => {
    const { model, threads } = await loadModel(await ensureWeights(name, notify), name, notify);
    if (!model.fileInfo.architectureMetadata.pooling_type && !/bert/.test(model.architecture)) {
      throw new InputError(`${name} is not an embedding model.`);
    }
    const window = Math.min(model.trainContextSize, LARGEST_WINDOW);
    // An encoder must see a whole piece in one batch.
    const context = await model.createEmbeddingContext({ contextSize: window, batchSize: window, threads });
    return { model, context, pieceTokens: window - RESERVED_TOKENS };
  });

  async function embedOne(text: string): Promise<Float32Array> {
    const { model, context, pieceTokens } = await load();
    const tokens = model.tokenize(text);
    const size = Math.ceil(tokens.length / Math.ceil(tokens.length / pieceTokens));
    const pieces: Float32Array[] = [];
    for (let start = 0; start < tokens.length; start += size) {
      const { vector } = await inTurn(() => context.getEmbeddingFor(tokens.slice(start, start + size)));
      pieces.push(normalize(Float32Array.from(vector)));
    }
    return pieces.length > 0 ? meanDirection(pieces) : new Float32Array(model.embeddingVectorSize);
  }

  return {
    maxCharacters: MAX_CHARACTERS,
    async identity() {
      const local = parseName(name).kind === "local";
      const file = local ? await stat(await ensureWeights(name, notify)) : undefined;
      return { provider: "embedded", name, ...(file && { bytes: file.size, modified: file.mtimeMs }) };
    },
    async embed(texts) {
      try {
        const vectors: Float32Array[] = [];
        for (const text of texts) vectors.push(await embedOne(text));
        return vectors;
      } catch (cause) {
        if (cause instanceof InputError) throw cause;
        throw new CallError("failed", `${name} could not embed a text: ${firstLine(cause)}`, { cause });
      }
    },
  };
}
