import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { readGgufFileInfo } from "node-llama-cpp";
import { expect, test } from "vitest";
import { convertToGguf } from "../../../src/models/embedded/convert/convert.js";
import { quantize } from "../../../src/models/embedded/convert/gguf.js";
import { fromHalf, readSafetensors } from "../../../src/models/embedded/convert/safetensors.js";
import { checkGgufHeader } from "../../../src/models/embedded/gguf-header.js";
import { folderWith } from "../../support/files.js";
import { safetensors, tinyLlama } from "./checkpoints.js";

async function convert(files: Record<string, string | Buffer>, fetched: string[] = []): Promise<string> {
  const folder = folderWith(files);
  const fetchTensors = async (file: string): Promise<string> => {
    fetched.push(file);
    return join(folder, file);
  };
  const target = join(folder, "out.gguf");
  await convertToGguf(
    { name: "a/b", readText: async (file) => files[file]?.toString(), fetchTensors },
    target,
    () => {},
  );
  return target;
}

test("the runtime's own reader finds the tokenizer, the types and the interleaved rows", async () => {
  const path = await convert(tinyLlama());
  const { metadata, tensorInfo = [] } = await readGgufFileInfo(path);
  expect(metadata.tokenizer.ggml).toMatchObject({
    pre: "smollm",
    tokens: ["<|im_end|>", "a", "Ġ", "Ġa", "[PAD4]"],
    token_type: [3, 1, 1, 1, 5],
    merges: ["Ġ a"],
  });
  const tensors = new Map(tensorInfo.map((tensor) => [tensor.name, tensor]));
  const rowsOf = (name: string, rows: number): number[] =>
    Array.from({ length: rows }, (_, row) =>
      readFileSync(path).readFloatLE(Number(tensors.get(`blk.0.${name}.weight`)?.fileOffset) + row * 8 * 4),
    );
  expect(rowsOf("attn_q", 8)).toEqual([0, 2, 1, 3, 4, 6, 5, 7]);
  expect(rowsOf("attn_k", 4)).toEqual([0, 2, 1, 3]);
  expect(rowsOf("attn_v", 4)).toEqual([0, 1, 2, 3]);
  expect(tensors.get("blk.0.ffn_down.weight")).toMatchObject({ ggmlType: 8, dimensions: [32, 8] });
  expect(tensors.has("output.weight")).toBe(false);
});

test.each([
  [{ model_type: "gpt2" }, /architecture is gpt2/],
  [{ rope_scaling: { factor: 8 } }, /"rope_scaling" in config.json/],
  [{ vocab_size: 2 }, /more tokens than vocab_size/],
])("%j is refused before any weights are fetched", async (config, message) => {
  const fetched: string[] = [];
  await expect(convert(tinyLlama(config), fetched)).rejects.toThrow(message);
  expect(fetched).toEqual([]);
});

test("a header that is cut anywhere is noticed", async () => {
  const path = await convert(tinyLlama());
  await checkGgufHeader(path);
  const bytes = readFileSync(path);
  await fc.assert(
    fc.asyncProperty(fc.nat(bytes.indexOf("output_norm.weight") + 40), async (length) => {
      const cut = join(folderWith({ cut: bytes.subarray(0, length) }), "cut");
      await expect(checkGgufHeader(cut)).rejects.toThrow(/cut short/);
    }),
  );
});

test("missing and truncated tensors are named", async () => {
  await expect(convert(tinyLlama({ tie_word_embeddings: false }))).rejects.toThrow(/no tensor lm_head.weight/);
  const files = tinyLlama();
  const cut = (files["model.safetensors"] as Buffer).subarray(0, -1);
  await expect(convert({ ...files, "model.safetensors": cut })).rejects.toThrow(/cut short/);
});

test.each([
  ["BF16", [0x3f80, 0xc020, 0x3380]],
  ["F16", [0x3c00, 0xc100, 0x0001]],
])("%s is decoded", async (dtype, bits) => {
  const bytes = new Uint8Array(Uint16Array.from(bits).buffer);
  const folder = folderWith({ file: safetensors({ x: { dtype, shape: [3], bytes } }) });
  const tensors = await readSafetensors(join(folder, "file"));
  expect(await tensors.get("x")?.read()).toEqual(Float32Array.of(1, -2.5, 2 ** -24));
});

test("Q8_0 keeps every value within about half a step", () => {
  const blocks = fc.float32Array({ minLength: 32, maxLength: 32, min: -100, max: 100, noNaN: true });
  fc.assert(
    fc.property(blocks, (values) => {
      const bytes = Buffer.from(quantize(values));
      const scale = fromHalf(bytes.readUInt16LE(0));
      const errors = values.map((value, index) => Math.abs(bytes.readInt8(2 + index) * scale - value));
      expect(Math.max(...errors)).toBeLessThanOrEqual((0.57 * Math.max(...values.map(Math.abs))) / 127 + 4e-6);
    }),
  );
});
