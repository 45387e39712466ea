import { z } from "zod";
import type { GgufTensor, Metadata } from "./gguf.js";
import type { Tensor } from "./safetensors.js";

/** A model in the Hugging Face layout. */
export interface Checkpoint {
  readonly name: string;
  /** `undefined` when there is no such file. */
  readText(file: string): Promise<string | undefined>;
  /** Brings a safetensors file to disk, and gives its path. */
  fetchTensors(file: string): Promise<string>;
}

/** How one architecture is laid out in GGUF. It is made from the small files, before any weights are fetched. */
export interface Layout {
  readonly metadata: Metadata;
  tensors(find: (name: string) => Tensor): GgufTensor[];
}

export const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4, unused: 5 };

/** The keys of `config.json` that all supported architectures have. */
export const sizesSchema = z.object({
  vocab_size: z.int().positive(),
  hidden_size: z.int().positive(),
  intermediate_size: z.int().positive(),
  num_hidden_layers: z.int().positive(),
  num_attention_heads: z.int().positive(),
  max_position_embeddings: z.int().positive(),
});

export function sizeMetadata(architecture: string, sizes: z.infer<typeof sizesSchema>): Metadata {
  return {
    "general.architecture": architecture,
    [`${architecture}.context_length`]: sizes.max_position_embeddings,
    [`${architecture}.embedding_length`]: sizes.hidden_size,
    [`${architecture}.feed_forward_length`]: sizes.intermediate_size,
    [`${architecture}.block_count`]: sizes.num_hidden_layers,
    [`${architecture}.attention.head_count`]: sizes.num_attention_heads,
  };
}

/** A JSON file of the checkpoint. A missing file is read as `undefined`, which the schema may allow. */
export async function readJson<T>(checkpoint: Checkpoint, file: string, schema: z.ZodType<T>): Promise<T> {
  const text = await checkpoint.readText(file);
  const result = schema.safeParse(text === undefined ? undefined : JSON.parse(text));
  if (result.success) return result.data;
  if (text === undefined) throw new Error(`it has no ${file}`);
  throw new Error(`"${result.error.issues[0]?.path.join(".")}" in ${file} is missing or not supported`);
}

export const addedTokensSchema = z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() }));

/** The tokens and their types in the order of their ids, padded to the rows of the embedding matrix. */
export function listTokens(
  vocabulary: Record<string, number>,
  added: z.infer<typeof addedTokensSchema>,
  size: number,
): { tokens: string[]; types: number[] } {
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => TOKEN_TYPES.unused);
  const put = (id: number, token: string, type: number): void => {
    if (id >= size) throw new Error("its tokenizer has more tokens than vocab_size");
    tokens[id] = token;
    types[id] = type;
  };
  for (const [token, id] of Object.entries(vocabulary)) put(id, token, TOKEN_TYPES.normal);
  for (const { id, content, special } of added)
    put(id, content, special ? TOKEN_TYPES.control : TOKEN_TYPES.userDefined);
  return { tokens, types };
}
