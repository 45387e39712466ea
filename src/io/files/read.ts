import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { codeOf, InputError, messageOf } from "../../../core/errors.js";
import { decodeChunks, decodeText, NOT_TEXT } from "./decode.js";
import { MOST_BYTES, MOST_CHARACTERS, tooLong } from "./limits.js";

/** A system error in words, such as "permission denied", without the call and path that Node adds. */
export function systemReason(error: unknown): string {
  const errno = error instanceof Error && "errno" in error ? error.errno : undefined;
  const [code, words] = (typeof errno === "number" && getSystemErrorMap().get(errno)) || [];
  return code === "EISDIR" ? "it is a folder, not a file" : (words ?? messageOf(error));
}

/** A `catch` handler that turns a system error into an `InputError` that names `path`. */
export function throwFileError(path: string): (cause: unknown) => never {
  return (cause) => {
    throw cause instanceof InputError ? cause : new InputError(`${path}: ${systemReason(cause)}.`, { cause });
  };
}

/** The bytes of a stream. It stops once it has more than `most`, so a longer result means that there was too much. */
export async function bytesUpTo(stream: AsyncIterable<Buffer>, most: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > most) break;
  }
  return Buffer.concat(chunks);
}

/** A user's text file, whatever its encoding and line ends. */
export async function readTextFile(path: string, mostBytes = MOST_BYTES): Promise<string> {
  const { size } = await stat(path).catch(throwFileError(path));
  // A pipe's size is known only once it is read.
  const bytes = size <= mostBytes && (await bytesUpTo(createReadStream(path), mostBytes).catch(throwFileError(path)));
  if (!bytes || bytes.length > mostBytes)
    throw new InputError(`${path}: it is larger than the limit of ${mostBytes / 1e6} MB.`);
  const text = decodeText(bytes);
  if (text === undefined) throw new InputError(`${path}: ${NOT_TEXT}.`);
  return text;
}

/** The lines of a user's text file of any size, whatever its encoding and line ends. */
export async function* textLinesIn(path: string): AsyncGenerator<string> {
  let line = "";
  let afterReturn = false;
  try {
    for await (const text of decodeChunks(createReadStream(path))) {
      if (text === "") continue;
      if (text.includes("\0")) throw new Error(NOT_TEXT);
      const [first = "", ...others] = text.slice(afterReturn && text.startsWith("\n") ? 1 : 0).split(/\r\n?|\n/);
      afterReturn = text.endsWith("\r");
      line += first;
      if (line.length > MOST_CHARACTERS) throw new Error(tooLong("line"));
      for (const next of others) {
        yield line;
        line = next;
      }
    }
  } catch (cause) {
    const isMixed = codeOf(cause) === "ERR_ENCODING_INVALID_ENCODED_DATA";
    const reason = isMixed ? "it is UTF-8 with bytes of another encoding. Save it as UTF-8" : systemReason(cause);
    throw new InputError(`${path}: ${reason}.`, { cause });
  }
  if (line !== "") yield line;
}
