import { isAscii, isUtf8 } from "node:buffer";

const sampleLength = 8192;

// Node's own windows-1252 decoder reads 0x80 to 0x9F as Latin-1 controls in some releases.
const windows1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/**
 * The text of a file in UTF-8, UTF-16 or Windows-1252, without its byte order mark and with every line ended by LF.
 * Gives `undefined` for a binary file.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  return isBinary(text) ? undefined : text.replace(/\r\n?/g, "\n");
}

function decode(bytes: Buffer): string {
  const utf16 = utf16Encoding(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  return hasUtf8Mark(bytes) || isUtf8(bytes) ? new TextDecoder().decode(bytes) : fromWindows1252(bytes);
}

/** The pieces of a text of any size, in the encodings of `decodeText`. Line ends stay as they are. */
export async function* decodeChunks(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decode: ChunkDecoder | undefined;
  for await (const chunk of chunks) {
    const isFirst = !decode;
    decode ??= decoderFor(chunk);
    const text = decode(chunk);
    if (isFirst ? isBinary(text) : text.includes("\0")) throw new Error("it is a binary file, not text");
    yield text;
  }
  if (decode) yield decode();
}

/** Called without bytes at the end, to give what it held back. */
type ChunkDecoder = (bytes?: Buffer) => string;

function decoderFor(head: Buffer): ChunkDecoder {
  const known = utf16Encoding(head) ?? (hasUtf8Mark(head) ? "utf-8" : undefined);
  if (known) {
    const decoder = new TextDecoder(known);
    return (bytes) => decoder.decode(bytes, { stream: bytes !== undefined });
  }
  let held: Buffer = Buffer.alloc(0);
  let utf8: boolean | undefined;
  return (bytes) => {
    const all = bytes ? Buffer.concat([held, bytes]) : held;
    // A cut after an ASCII byte splits no character.
    const end = bytes ? all.findLastIndex((byte) => byte < 0x80) + 1 : all.length;
    const whole = all.subarray(0, end);
    held = all.subarray(end);
    if (isAscii(whole)) return whole.toString("latin1");
    utf8 ??= isUtf8(whole);
    if (utf8 && !isUtf8(whole)) throw new Error("it starts in UTF-8 and goes on in another encoding. Save it as UTF-8");
    return utf8 ? whole.toString("utf8") : fromWindows1252(whole);
  };
}

function hasUtf8Mark(bytes: Buffer): boolean {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
}

function fromWindows1252(bytes: Buffer): string {
  return bytes.toString("latin1").replace(/[\x80-\x9f]/g, (byte) => windows1252.charAt(byte.charCodeAt(0) - 0x80));
}

/** Without a mark, UTF-16 shows in the zero high bytes of its ASCII characters. */
function utf16Encoding(bytes: Buffer): "utf-16le" | "utf-16be" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  if (bytes.length % 2 !== 0) return undefined;
  const length = Math.min(bytes.length, sampleLength);
  let even = 0;
  let odd = 0;
  for (let index = 0; index < length; index += 2) {
    if (bytes[index] === 0) even++;
    if (bytes[index + 1] === 0) odd++;
  }
  if (Math.max(even, odd) < length / 8) return undefined;
  if (odd > even * 4) return "utf-16le";
  return even > odd * 4 ? "utf-16be" : undefined;
}

function isBinary(text: string): boolean {
  if (text.includes("\0")) return true;
  const length = Math.min(text.length, sampleLength);
  let controls = 0;
  for (let index = 0; index < length; index++) {
    const code = text.charCodeAt(index);
    // Bell to carriage return, DOS's end of file and escape do occur in text.
    if (code < 7 || (code > 13 && code < 32 && code !== 26 && code !== 27)) controls++;
  }
  return controls > length / 20;
}
