import { z } from "zod";
import {
  addedTokensSchema,
  type Checkpoint,
  type Layout,
  listTokens,
  readJson,
  sizeMetadata,
  sizesSchema,
  TOKEN_TYPES,
} from "./checkpoint.js";
import type { GgufTensor } from "./gguf.js";

const POOLING = { mean: 1, firstToken: 2 };

const configSchema = sizesSchema.extend({
  layer_norm_eps: z.number(),
  type_vocab_size: z.int().positive(),
  hidden_act: z.literal("gelu"),
  position_embedding_type: z.literal("absolute").optional(),
});

const tokenizerSchema = z.object({
  normalizer: z.object({ lowercase: z.literal(true) }),
  added_tokens: addedTokensSchema,
  model: z.object({ vocab: z.record(z.string(), z.int()), continuing_subword_prefix: z.literal("##") }),
});

const windowSchema = z.object({ max_seq_length: z.int().positive() }).optional();
const poolingSchema = z.object({ pooling_mode_cls_token: z.boolean() }).optional();

const LAYER_PARTS = {
  attn_q: "attention.self.query",
  attn_k: "attention.self.key",
  attn_v: "attention.self.value",
  attn_output: "attention.output.dense",
  attn_output_norm: "attention.output.LayerNorm",
  ffn_up: "intermediate.dense",
  ffn_down: "output.dense",
  layer_output_norm: "output.LayerNorm",
};

/** WordPiece marks the pieces that continue a word, and llama.cpp those that start one. */
function respell(token: string): string {
  return token.startsWith("##") ? token.slice(2) : `\u2581${token}`;
}

/** An uncased sentence encoder, in full precision. Its window is the one it was trained on as an embedder. */
export async function bertLayout(checkpoint: Checkpoint): Promise<Layout> {
  const config = await readJson(checkpoint, "config.json", configSchema);
  const { model, added_tokens } = await readJson(checkpoint, "tokenizer.json", tokenizerSchema);
  const trained = await readJson(checkpoint, "sentence_bert_config.json", windowSchema);
  const pooling = await readJson(checkpoint, "1_Pooling/config.json", poolingSchema);
  const window = Math.min(config.max_position_embeddings, trained?.max_seq_length ?? Number.POSITIVE_INFINITY);
  const { tokens, types } = listTokens(model.vocab, added_tokens, config.vocab_size);
  const idOf = (token: string): number => {
    if (!tokens.includes(token)) throw new Error(`its tokenizer has no ${token}`);
    return tokens.indexOf(token);
  };
  return {
    metadata: {
      ...sizeMetadata("bert", { ...config, max_position_embeddings: window }),
      "bert.attention.layer_norm_epsilon": { float: config.layer_norm_eps },
      "bert.attention.causal": false,
      "bert.pooling_type": pooling?.pooling_mode_cls_token ? POOLING.firstToken : POOLING.mean,
      "tokenizer.ggml.model": "bert",
      "tokenizer.ggml.token_type_count": config.type_vocab_size,
      "tokenizer.ggml.tokens": {
        strings: tokens.map((token, id) => (types[id] === TOKEN_TYPES.normal ? respell(token) : token)),
      },
      "tokenizer.ggml.token_type": { integers: types },
      "tokenizer.ggml.bos_token_id": idOf("[CLS]"),
      // GGUF spells the key this way.
      "tokenizer.ggml.seperator_token_id": idOf("[SEP]"),
      "tokenizer.ggml.unknown_token_id": idOf("[UNK]"),
      "tokenizer.ggml.padding_token_id": idOf("[PAD]"),
    },
    tensors(find) {
      const withBias = (name: string, source: string): GgufTensor[] =>
        ["weight", "bias"].map((kind) => ({ ...find(`${source}.${kind}`), name: `${name}.${kind}` }));
      const positions = find("embeddings.position_embeddings.weight");
      const layers = Array.from({ length: config.num_hidden_layers }, (_, layer) =>
        Object.entries(LAYER_PARTS).flatMap(([name, source]) =>
          withBias(`blk.${layer}.${name}`, `encoder.layer.${layer}.${source}`),
        ),
      );
      return [
        { ...find("embeddings.word_embeddings.weight"), name: "token_embd.weight" },
        { ...find("embeddings.token_type_embeddings.weight"), name: "token_types.weight" },
        {
          name: "position_embd.weight",
          shape: [window, config.hidden_size],
          read: async () => (await positions.read()).subarray(0, window * config.hidden_size),
        },
        ...withBias("token_embd_norm", "embeddings.LayerNorm"),
        ...layers.flat(),
      ];
    },
  };
}
