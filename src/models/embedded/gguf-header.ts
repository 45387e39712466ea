import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";

const LARGEST_HEADER = 64 * 2 ** 20;
const STRING = 8;
const ARRAY = 9;
/** By GGUF's number for the type. */
const VALUE_BYTES = [1, 1, 2, 2, 4, 4, 4, 1, undefined, undefined, 8, 8, 8];

/**
 * Throws unless a GGUF file's header is whole. node-llama-cpp reads on past the end of a damaged one, and may never
 * return. llama.cpp checks the tensors itself.
 */
export async function checkGgufHeader(path: string): Promise<void> {
  const bytes = await buffer(createReadStream(path, { end: LARGEST_HEADER, highWaterMark: 2 ** 22 }));
  let at = 0;
  const skip = (length: number | undefined): number => {
    if (length === undefined || at + length > bytes.length) throw new Error("its header is damaged or cut short");
    at += length;
    return at - length;
  };
  const word = (): number => bytes.readUInt32LE(skip(4));
  const long = (): number => Number(bytes.readBigUInt64LE(skip(8)));
  const skipValue = (type: number): number => skip(type === STRING ? long() : VALUE_BYTES[type]);

  skip("GGUF".length);
  if (![2, 3].includes(word())) throw new Error("its GGUF version is not 2 or 3");
  const [tensors, entries] = [long(), long()];
  for (let entry = 0; entry < entries; entry++) {
    skipValue(STRING);
    const type = word();
    const [itemType, items] = type === ARRAY ? [word(), long()] : [type, 1];
    for (let item = 0; item < items; item++) skipValue(itemType);
  }
  for (let tensor = 0; tensor < tensors; tensor++) {
    skipValue(STRING);
    // The dimensions, then the type and the offset.
    skip(word() * 8 + 4 + 8);
  }
}
