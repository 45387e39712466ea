import { open } from "node:fs/promises";
import { z } from "zod";

const BYTES = { F32: 4, F16: 2, BF16: 2 };
const LARGEST_HEADER = 100e6;

const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(z.int().nonnegative()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});

export interface Tensor {
  /** Outermost dimension first. */
  readonly shape: readonly number[];
  read(): Promise<Float32Array>;
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((product, length) => product * length, 1);
}

export function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

async function readBytes(path: string, start: number, length: number): Promise<ArrayBuffer> {
  const file = await open(path);
  try {
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length; ) {
      const { bytesRead } = await file.read(bytes, done, Math.min(length - done, 2 ** 30), start + done);
      if (bytesRead === 0) throw new Error("the safetensors file is cut short");
      done += bytesRead;
    }
    return bytes.buffer;
  } finally {
    await file.close();
  }
}

function decode(bytes: ArrayBuffer, type: keyof typeof BYTES): Float32Array {
  if (type === "F32") return new Float32Array(bytes);
  const halves = new Uint16Array(bytes);
  if (type === "F16") return new Float32Array(halves).map(fromHalf);
  const words = new Uint32Array(halves.length);
  for (let index = 0; index < halves.length; index++) words[index] = (halves[index] as number) << 16;
  return new Float32Array(words.buffer);
}

/** The tensors of a file, by name. Values are read when asked for, so one tensor is in memory at a time. */
export async function readSafetensors(path: string): Promise<Map<string, Tensor>> {
  const length = Number(new DataView(await readBytes(path, 0, 8)).getBigUint64(0, true));
  if (length > LARGEST_HEADER) throw new Error("the weights are not a safetensors file");
  const { __metadata__, ...header } = JSON.parse(Buffer.from(await readBytes(path, 8, length)).toString());
  const tensors = new Map<string, Tensor>();
  for (const [name, entry] of Object.entries(z.record(z.string(), entrySchema).parse(header))) {
    const { dtype, shape } = entry;
    const [start, end] = entry.data_offsets;
    const read = async (): Promise<Float32Array> => {
      if (dtype !== "F32" && dtype !== "F16" && dtype !== "BF16") throw new Error(`${name} has the type ${dtype}`);
      if (end - start !== sizeOf(shape) * BYTES[dtype]) throw new Error(`the size of ${name} doesn't fit its shape`);
      return decode(await readBytes(path, 8 + length + start, end - start), dtype);
    };
    tensors.set(name, { shape, read });
  }
  return tensors;
}
