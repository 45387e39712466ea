import { writeFile } from "node:fs/promises";
import { sizeOf, type Tensor } from "./safetensors.js";

const VERSION = 3;
const ALIGNMENT = 32;
const BLOCK_VALUES = 32;
const BLOCK_BYTES = 34;
const VALUE_TYPES = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const TENSOR_TYPES = { F32: 0, Q8_0: 8 };

/** A bare number is an unsigned integer. */
export type Metadata = Record<
  string,
  string | boolean | number | { float: number } | { strings: readonly string[] } | { integers: readonly number[] }
>;

export interface GgufTensor extends Tensor {
  readonly name: string;
  /** Stores it as Q8_0, if its rows are whole blocks. */
  readonly quantize?: boolean;
}

function word(value: number): Uint8Array {
  return new Uint8Array(Uint32Array.of(value).buffer);
}

function long(value: number): Uint8Array {
  return new Uint8Array(BigUint64Array.of(BigInt(value)).buffer);
}

function text(value: string): Uint8Array {
  return Buffer.concat([long(Buffer.byteLength(value)), Buffer.from(value)]);
}

function typed(value: Metadata[string]): Uint8Array[] {
  if (typeof value === "string") return [word(VALUE_TYPES.string), text(value)];
  if (typeof value === "boolean") return [word(VALUE_TYPES.bool), Uint8Array.of(Number(value))];
  if (typeof value === "number") return [word(VALUE_TYPES.uint32), word(value)];
  if ("float" in value) return [word(VALUE_TYPES.float32), new Uint8Array(Float32Array.of(value.float).buffer)];
  const [type, items] =
    "strings" in value ? [VALUE_TYPES.string, value.strings.map(text)] : [VALUE_TYPES.int32, value.integers.map(word)];
  return [word(VALUE_TYPES.array), word(type), long(items.length), Buffer.concat(items)];
}

/** The nearest half-precision bits of a number that is not negative. */
function toHalf(value: number): number {
  const exponent = Math.max(Math.floor(Math.log2(value)), -14);
  return Math.min((exponent + 14) * 1024 + Math.round(value * 2 ** (10 - exponent)), 0x7c00);
}

/** Q8_0: each block of 32 values is a half-precision scale and 32 signed bytes. */
export function quantize(values: Float32Array): Uint8Array {
  const bytes = new Uint8Array((values.length / BLOCK_VALUES) * BLOCK_BYTES);
  for (let start = 0, at = 0; start < values.length; start += BLOCK_VALUES) {
    const end = start + BLOCK_VALUES;
    let largest = 0;
    for (let index = start; index < end; index++) largest = Math.max(largest, Math.abs(values[index] as number));
    const scale = toHalf(largest / 127);
    bytes[at++] = scale;
    bytes[at++] = scale >> 8;
    const inverse = largest ? 127 / largest : 0;
    for (let index = start; index < end; index++) bytes[at++] = Math.floor((values[index] as number) * inverse + 0.5);
  }
  return bytes;
}

function isQuantized({ quantize, shape }: GgufTensor): boolean {
  return quantize === true && shape.length === 2 && (shape[1] ?? 0) % BLOCK_VALUES === 0;
}

function padding(length: number): Uint8Array {
  return new Uint8Array((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);
}

/** Writes a GGUF file, one tensor at a time. */
export function writeGguf(
  path: string,
  metadata: Metadata,
  tensors: readonly GgufTensor[],
  onTensor: (done: number) => void,
): Promise<void> {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from("GGUF"), word(VERSION), long(tensors.length), long(entries.length)];
  for (const [key, value] of entries) parts.push(text(key), ...typed(value));
  let offset = 0;
  for (const tensor of tensors) {
    const { name, shape } = tensor;
    const type = isQuantized(tensor) ? TENSOR_TYPES.Q8_0 : TENSOR_TYPES.F32;
    parts.push(text(name), word(shape.length), ...shape.toReversed().map(long), word(type), long(offset));
    offset += sizeOf(shape) * (isQuantized(tensor) ? BLOCK_BYTES / BLOCK_VALUES : 4);
    offset += padding(offset).length;
  }
  async function* content(): AsyncGenerator<Uint8Array> {
    const header = Buffer.concat(parts);
    yield* [header, padding(header.length)];
    for (const [index, tensor] of tensors.entries()) {
      const values = await tensor.read();
      const bytes = isQuantized(tensor)
        ? quantize(values)
        : new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
      yield* [bytes, padding(bytes.length)];
      onTensor(index + 1);
    }
  }
  return writeFile(path, content());
}
