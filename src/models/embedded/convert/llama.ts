import { z } from "zod";
import {
  addedTokensSchema,
  type Checkpoint,
  type Layout,
  listTokens,
  readJson,
  sizeMetadata,
  sizesSchema,
} from "./checkpoint.js";
import type { GgufTensor } from "./gguf.js";
import type { Tensor } from "./safetensors.js";

const configSchema = sizesSchema.extend({
  num_key_value_heads: z.int().positive().optional(),
  head_dim: z.int().positive().optional(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  rope_scaling: z.null().optional(),
  hidden_act: z.literal("silu").optional(),
  attention_bias: z.literal(false).optional(),
  mlp_bias: z.literal(false).optional(),
  tie_word_embeddings: z.boolean().default(false),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
});

/** llama.cpp knows pre-tokenizers by name, so only the one that it calls "smollm" is accepted. */
const tokenizerSchema = z.object({
  normalizer: z.null(),
  pre_tokenizer: z.object({
    pretokenizers: z.tuple([
      z.object({ type: z.literal("Digits"), individual_digits: z.literal(true) }),
      z.object({ type: z.literal("ByteLevel") }),
    ]),
  }),
  added_tokens: addedTokensSchema,
  model: z.object({
    type: z.literal("BPE"),
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(" "))])),
  }),
});

/** Hugging Face rotates row i of a head with row i + half, and llama.cpp rotates neighbours. */
function interleave({ shape, read }: Tensor, headRows: number): Tensor {
  const [rows = 0, columns = 0] = shape;
  return {
    shape,
    async read() {
      const source = await read();
      const result = new Float32Array(source.length);
      for (let row = 0; row < rows; row++) {
        const inHead = row % headRows;
        const from = row - inHead + (inHead >> 1) + (inHead % 2) * (headRows / 2);
        result.set(source.subarray(from * columns, (from + 1) * columns), row * columns);
      }
      return result;
    },
  };
}

/** A chat model of the SmolLM family, with its matrices in Q8_0. */
export async function llamaLayout(checkpoint: Checkpoint): Promise<Layout> {
  const config = await readJson(checkpoint, "config.json", configSchema);
  const { model, added_tokens } = await readJson(checkpoint, "tokenizer.json", tokenizerSchema);
  const template =
    (await checkpoint.readText("chat_template.jinja")) ??
    (await readJson(checkpoint, "tokenizer_config.json", z.object({ chat_template: z.string() }))).chat_template;
  const { tokens, types } = listTokens(model.vocab, added_tokens, config.vocab_size);
  const headRows = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  return {
    metadata: {
      ...sizeMetadata("llama", config),
      "llama.attention.head_count_kv": config.num_key_value_heads ?? config.num_attention_heads,
      "llama.attention.key_length": headRows,
      "llama.attention.value_length": headRows,
      "llama.attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
      "llama.rope.dimension_count": headRows,
      "llama.rope.freq_base": { float: config.rope_theta },
      "tokenizer.ggml.model": "gpt2",
      "tokenizer.ggml.pre": "smollm",
      "tokenizer.ggml.tokens": { strings: tokens },
      "tokenizer.ggml.token_type": { integers: types },
      "tokenizer.ggml.merges": { strings: model.merges },
      "tokenizer.ggml.bos_token_id": config.bos_token_id,
      "tokenizer.ggml.eos_token_id": config.eos_token_id,
      "tokenizer.ggml.add_bos_token": false,
      "tokenizer.ggml.add_space_prefix": false,
      "tokenizer.chat_template": template,
    },
    tensors(find) {
      const weight = (name: string, tensor: Tensor): GgufTensor => ({
        ...tensor,
        name: `${name}.weight`,
        quantize: true,
      });
      const layers = Array.from({ length: config.num_hidden_layers }, (_, layer) => {
        const part = (name: string): Tensor => find(`model.layers.${layer}.${name}.weight`);
        return Object.entries({
          attn_norm: part("input_layernorm"),
          attn_q: interleave(part("self_attn.q_proj"), headRows),
          attn_k: interleave(part("self_attn.k_proj"), headRows),
          attn_v: part("self_attn.v_proj"),
          attn_output: part("self_attn.o_proj"),
          ffn_norm: part("post_attention_layernorm"),
          ffn_gate: part("mlp.gate_proj"),
          ffn_up: part("mlp.up_proj"),
          ffn_down: part("mlp.down_proj"),
        }).map(([name, tensor]) => weight(`blk.${layer}.${name}`, tensor));
      });
      return [
        weight("token_embd", find("model.embed_tokens.weight")),
        ...layers.flat(),
        weight("output_norm", find("model.norm.weight")),
        ...(config.tie_word_embeddings ? [] : [weight("output", find("lm_head.weight"))]),
      ];
    },
  };
}
