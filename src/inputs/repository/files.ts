import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../core/errors.js";
import type { Neighbour } from "../../../core/subject.js";
import { decodeText } from "../../io/files/decode.js";
import { systemReason } from "../../io/files/read.js";
import { blankComments } from "../source/comments.js";
import { type FoundFunctions, findFunctions, labelOf, type SourceFunction } from "../source/functions.js";
import { sourceLimits } from "../source/limits.js";

/** How much text is held, off the heap. Past it, the files read longest ago are read again when needed. */
const HELD_BYTES = 256 * 1024 * 1024;

/** Why a file was not read. It doesn't repeat the path. */
export type Refusal = { readonly refused: string };

const BINARY: Refusal = { refused: "it is a binary file, not text" };

/** A file as it is written, comments included. */
export type SourceFile = FoundFunctions & { readonly text: string };

type Outline = Omit<SourceFunction, "code">;
type Parsed = Omit<FoundFunctions, "functions"> & { readonly digest: string; readonly functions: StoredFunction[] };
type Held = { readonly bytes: Buffer; readonly encoding: "latin1" | "utf16le" };

/** A function that holds its place instead of its code, so that a large tree's fit in memory. */
export class StoredFunction implements Neighbour {
  readonly name: string;
  readonly path: string;
  readonly outline: Outline;
  readonly start: number;
  readonly end: number;
  readonly #files: Files;

  constructor(files: Files, path: string, { code, ...outline }: SourceFunction, start: number) {
    this.name = outline.name;
    this.path = path;
    this.outline = outline;
    this.start = start;
    this.end = start + code.length;
    this.#files = files;
  }

  /** Empty if the file has changed since it was parsed and is no longer held. */
  get code(): string {
    return this.#files.codeOf(this);
  }
}

function textOf(path: string): string | Refusal {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return { refused: "it is not a regular file" };
    if (stats.size > sourceLimits.fileBytes) {
      return { refused: `it is larger than the limit of ${sourceLimits.fileBytes} bytes` };
    }
    return decodeText(readFileSync(path)) ?? BINARY;
  } catch (error) {
    return { refused: systemReason(error) };
  }
}

async function functionsIn(text: string, path: string): Promise<FoundFunctions | Refusal> {
  try {
    return await findFunctions(text, path);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const rest = error.message.slice(labelOf(path).length);
    return { refused: rest.replace(/^:(?=\d)/, "line ").replace(/^: |\.$/g, "") };
  }
}

/** A source that is no file of the tree: standard input, a pipe, or a file at the merge base. */
export async function sourceOf(bytes: Uint8Array, path: string): Promise<SourceFile | Refusal> {
  const text = decodeText(bytes);
  if (text === undefined) return BINARY;
  const found = await functionsIn(text, path);
  return "refused" in found ? found : { text, ...found };
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** The source files below a folder, by their relative paths. Each is parsed once. */
export class Files {
  readonly #folder: string;
  readonly #blanks: boolean;
  readonly #heldBytes: number;
  readonly #parsed = new Map<string, Parsed>();
  readonly #parsing = new Map<string, Promise<Parsed | Refusal>>();
  /** The oldest first. */
  readonly #held = new Map<string, Held>();
  #size = 0;

  constructor(folder: string, blanks: boolean, heldBytes = HELD_BYTES) {
    this.#folder = folder;
    this.#blanks = blanks;
    this.#heldBytes = heldBytes;
  }

  parse(path: string): Promise<Parsed | Refusal> {
    const parsing = this.#parsing.get(path) ?? this.#parse(path);
    this.#parsing.set(path, parsing);
    return parsing;
  }

  async read(path: string): Promise<SourceFile | Refusal> {
    const parsed = await this.parse(path);
    if ("refused" in parsed) return parsed;
    const text = this.#readAgain(path);
    if (text === undefined) return { refused: "it changed during the scan" };
    const functions = parsed.functions.map(({ outline, start, end }) => ({ ...outline, code: text.slice(start, end) }));
    return { text, language: parsed.language, functions, unread: parsed.unread };
  }

  codeOf({ path, start, end }: StoredFunction): string {
    const { bytes, encoding } = this.#held.get(path) ?? this.#hold(path);
    const width = encoding === "latin1" ? 1 : 2;
    return bytes.toString(encoding, start * width, end * width);
  }

  async #parse(path: string): Promise<Parsed | Refusal> {
    const text = textOf(join(this.#folder, path));
    if (typeof text !== "string") return text;
    const found = await functionsIn(text, path);
    if ("refused" in found) return found;
    let [line, lineStart, end] = [1, 0, 0];
    const functions = found.functions.map((one) => {
      for (; line < one.startLine; line++) lineStart = text.indexOf("\n", lineStart) + 1;
      const start = text.indexOf(one.code, Math.max(lineStart, end));
      end = start + one.code.length;
      return new StoredFunction(this, path, one, start);
    });
    const parsed = { ...found, functions, digest: digestOf(text) };
    this.#parsed.set(path, parsed);
    return parsed;
  }

  #readAgain(path: string): string | undefined {
    const [text, parsed] = [textOf(join(this.#folder, path)), this.#parsed.get(path)];
    return typeof text === "string" && digestOf(text) === parsed?.digest ? text : undefined;
  }

  #hold(path: string): Held {
    const written = this.#readAgain(path) ?? "";
    const text = this.#blanks ? blankComments(written) : written;
    const encoding = /[\u0100-\uffff]/.test(text) ? "utf16le" : "latin1";
    const held = { bytes: Buffer.from(text, encoding), encoding } as const;
    this.#size += held.bytes.length;
    for (const [oldest, { bytes }] of this.#held) {
      if (this.#size <= this.#heldBytes) break;
      this.#held.delete(oldest);
      this.#size -= bytes.length;
    }
    this.#held.set(path, held);
    return held;
  }
}
