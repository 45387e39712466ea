export interface RawTensor {
  readonly dtype: string;
  readonly shape: number[];
  readonly bytes: Uint8Array;
}

export function safetensors(tensors: Record<string, RawTensor>): Buffer {
  let offset = 0;
  const entries = Object.entries(tensors).map(([name, { dtype, shape, bytes }]) => {
    offset += bytes.length;
    return [name, { dtype, shape, data_offsets: [offset - bytes.length, offset] }];
  });
  const header = Buffer.from(JSON.stringify({ __metadata__: { format: "pt" }, ...Object.fromEntries(entries) }));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length));
  return Buffer.concat([length, header, ...Object.values(tensors).map(({ bytes }) => bytes)]);
}

/** Every value is the number of its row. */
function numberedRows(rows: number, columns?: number): RawTensor {
  const values = Float32Array.from({ length: rows * (columns ?? 1) }, (_, index) => Math.floor(index / (columns ?? 1)));
  return { dtype: "F32", shape: columns ? [rows, columns] : [rows], bytes: new Uint8Array(values.buffer) };
}

/** The files of a one-layer llama with two heads of four rows, which share one key head. */
export function tinyLlama(config: object = {}): Record<string, string | Buffer> {
  const layer = Object.entries({
    input_layernorm: numberedRows(8),
    post_attention_layernorm: numberedRows(8),
    "self_attn.q_proj": numberedRows(8, 8),
    "self_attn.k_proj": numberedRows(4, 8),
    "self_attn.v_proj": numberedRows(4, 8),
    "self_attn.o_proj": numberedRows(8, 8),
    "mlp.gate_proj": numberedRows(32, 8),
    "mlp.up_proj": numberedRows(32, 8),
    "mlp.down_proj": numberedRows(8, 32),
  }).map(([name, tensor]) => [`model.layers.0.${name}.weight`, tensor]);
  return {
    "config.json": JSON.stringify({
      model_type: "llama",
      vocab_size: 5,
      hidden_size: 8,
      intermediate_size: 32,
      num_hidden_layers: 1,
      num_attention_heads: 2,
      num_key_value_heads: 1,
      max_position_embeddings: 64,
      rms_norm_eps: 1e-5,
      rope_theta: 10000,
      tie_word_embeddings: true,
      bos_token_id: 0,
      eos_token_id: 0,
      ...config,
    }),
    "tokenizer.json": JSON.stringify({
      normalizer: null,
      pre_tokenizer: { pretokenizers: [{ type: "Digits", individual_digits: true }, { type: "ByteLevel" }] },
      added_tokens: [{ id: 0, content: "<|im_end|>", special: true }],
      model: { type: "BPE", vocab: { a: 1, Ġ: 2, Ġa: 3 }, merges: [["Ġ", "a"]] },
    }),
    "tokenizer_config.json": JSON.stringify({ chat_template: "{{ messages }}" }),
    "model.safetensors": safetensors({
      "model.embed_tokens.weight": numberedRows(5, 8),
      "model.norm.weight": numberedRows(8),
      ...Object.fromEntries(layer),
    }),
  };
}
