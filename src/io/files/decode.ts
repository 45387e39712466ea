import { isAscii, isUtf8 } from "node:buffer";
import { analyse } from "chardet";
import iconv from "iconv-lite";

/** How many bytes chardet is given. It takes about a third of a second for each megabyte. */
const SAMPLE_BYTES = 65_536;

/** Code has too little prose to tell one-byte encodings apart: chardet takes a lone "é" for Cyrillic. */
const MULTI_BYTE = /^(UTF-16|UTF-32|Shift_JIS|EUC-|Big5|GB)/;

export const NOT_TEXT = "it is a binary file, or UTF-16 without a byte order mark";

/** UTF-8 if at least half of the non-ASCII characters are valid in it: for one stray byte, chardet says Latin-1. */
export function encodingOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return "UTF-8";
  const nonAscii = bytes.toString().replace(/\p{ASCII}+/gu, "");
  if (nonAscii.replaceAll("\ufffd", "").length * 2 >= nonAscii.length) return "UTF-8";
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 1024);
  const [guess] = analyse(bytes.subarray(start, start + SAMPLE_BYTES));
  // A confidence of 10 means only that the bytes are possible in that encoding.
  return guess && guess.confidence > 10 && MULTI_BYTE.test(guess.name) ? guess.name : "windows-1252";
}

/** Text has no NUL, and few control characters other than white space, DOS's end of file and escape. */
function isBinary(text: string): boolean {
  const head = text.slice(0, 8192).replaceAll("\x1b", "");
  return text.includes("\0") || (head.match(/[^\P{Cc}\s\cG\cH\cZ\x7f-\x9f]/gu)?.length ?? 0) > head.length / 20;
}

/** A file's text, without its byte order mark and with every line ended by LF. `undefined` for a binary file. */
export function decodeText(bytes: Buffer, encoding = encodingOf(bytes)): string | undefined {
  const text = iconv.decode(bytes, encoding);
  if (isBinary(text)) return undefined;
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** Decodes a stream. Call it without bytes at the end. Invalid UTF-8 is an error, so that no record is garbled. */
function decoderFor(head: Buffer): (bytes?: Buffer) => string {
  const encoding = encodingOf(head);
  const [utf8, other] = [new TextDecoder("utf-8", { fatal: true }), iconv.getDecoder(encoding)];
  if (encoding !== "UTF-8") return (bytes) => (bytes ? other.write(bytes) : (other.end() ?? ""));
  return (bytes) => utf8.decode(bytes, { stream: bytes !== undefined });
}

/** The text of a file of any size, in pieces. Its first non-ASCII bytes choose the encoding. Line ends are kept. */
export async function* decodeChunks(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decode: ReturnType<typeof decoderFor> | undefined;
  let pending = Buffer.alloc(0);
  for await (const chunk of chunks) {
    pending = Buffer.concat([pending, chunk]);
    if (!decode && !isAscii(pending)) {
      if (pending.length <= SAMPLE_BYTES) continue;
      decode = decoderFor(pending);
    }
    yield decode ? decode(pending) : pending.toString();
    pending = Buffer.alloc(0);
  }
  decode ??= decoderFor(pending);
  yield decode(pending) + decode();
}
