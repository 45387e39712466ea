import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { getSystemErrorMap } from "node:util";
import { InputError, messageOf } from "../../../core/errors.js";
import { decodeChunks, decodeText } from "./decode.js";

/** A system error in words, such as "permission denied", without the call and path that Node adds. */
export function systemReason(error: unknown): string {
  const errno = error instanceof Error && "errno" in error ? error.errno : undefined;
  const [code, words] = (typeof errno === "number" && getSystemErrorMap().get(errno)) || [];
  return code === "EISDIR" ? "it is a folder, not a file" : (words ?? messageOf(error));
}

/** A user's text file, whatever its encoding and line ends. */
export async function readTextFile(path: string): Promise<string> {
  const bytes = await readFile(path).catch((cause: unknown) => {
    throw new InputError(`${path}: ${systemReason(cause)}.`, { cause });
  });
  const text = decodeText(bytes);
  if (text === undefined) throw new InputError(`${path}: it is a binary file, not text.`);
  return text;
}

/** The lines of a user's text file of any size, whatever its encoding and line ends. */
export async function* textLinesIn(path: string): AsyncGenerator<string> {
  let line = "";
  let afterReturn = false;
  try {
    for await (const text of decodeChunks(createReadStream(path))) {
      if (text === "") continue;
      const [first = "", ...others] = text.slice(afterReturn && text.startsWith("\n") ? 1 : 0).split(/\r\n?|\n/);
      afterReturn = text.endsWith("\r");
      line += first;
      for (const next of others) {
        yield line;
        line = next;
      }
    }
  } catch (cause) {
    throw new InputError(`${path}: ${systemReason(cause)}.`, { cause });
  }
  if (line !== "") yield line;
}
