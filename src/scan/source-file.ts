import { InputError } from "../../core/errors.js";
import { decodeText } from "../files/decode.js";
import type { Refusal, SourceFile } from "../repository/repository.js";
import { findFunctions } from "../source/functions.js";

/** A source that is no file of the tree: standard input, a pipe, or a file at the merge base. */
export async function sourceOf(bytes: Uint8Array, path: string): Promise<SourceFile | Refusal> {
  const text = decodeText(bytes);
  if (text === undefined) return { refused: "it is a binary file, not text" };
  try {
    return { text, ...(await findFunctions(text, path)) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      refused: error.message.replace(/^.*?:(\d+:)? |\.$/g, (_, line?: string) => (line ? `line ${line} ` : "")),
    };
  }
}
