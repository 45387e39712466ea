import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../core/errors.js";
import type { Neighbour } from "../../../core/subject.js";
import { decodeText, encodingOf, NOT_TEXT } from "../../io/files/decode.js";
import { bytesUpTo, systemReason } from "../../io/files/read.js";
import { blankComments } from "../source/comments.js";
import { type FoundFunctions, findFunctions, labelOf, type SourceFunction } from "../source/functions.js";
import { sourceLimits } from "../source/limits.js";
import type { DeclaringFile } from "./declarations.js";

/**
 * How much text is cached, in buffers outside the heap. Past it, the files read longest ago are read again when
 * needed.
 */
const CACHE_BYTES = 256 * 1024 * 1024;

/** Why a file was not read. It doesn't repeat the path. */
export type Refusal = { readonly refused: string };

const TOO_LARGE: Refusal = { refused: `it is larger than the limit of ${sourceLimits.fileBytes} bytes` };

/** A file as it is written, comments included. */
export type SourceFile = FoundFunctions & { readonly text: string };

type Outline = Omit<SourceFunction, "code">;
export type ParsedFile = Omit<FoundFunctions, "functions"> &
  DeclaringFile & { readonly digest: string; readonly functions: StoredFunction[] };
type CachedText = { readonly bytes: Buffer; readonly encoding: "latin1" | "utf16le" };

/** A function stored as offsets into its file, so that all functions of a large tree fit in memory. */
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

  /** Empty if the file has changed since it was parsed and is no longer cached. */
  get code(): string {
    return this.#files.codeOf(this);
  }
}

export function bytesOf(path: string): Buffer | Refusal {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return { refused: "it is not a regular file" };
    if (stats.size > sourceLimits.fileBytes) {
      return TOO_LARGE;
    }
    return readFileSync(path);
  } catch (error) {
    return { refused: systemReason(error) };
  }
}

/** Reads standard input or a pipe, and no further than `sourceOf` needs to refuse it. */
export function sourceBytesIn(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  return bytesUpTo(stream, sourceLimits.fileBytes);
}

/** Decodes and parses the bytes of a source file. */
export async function sourceOf(bytes: Buffer, path: string): Promise<SourceFile | Refusal> {
  if (bytes.length > sourceLimits.fileBytes) return TOO_LARGE;
  const encoding = encodingOf(bytes);
  const text = decodeText(bytes, encoding);
  if (text === undefined) return { refused: NOT_TEXT };
  // A wrong guess can break the syntax: in Shift-JIS, the second byte of a character may be that of a backslash.
  const hint = encoding.startsWith("UTF") ? "" : ` (the file was read as ${encoding}; if it isn't, save it as UTF-8)`;
  try {
    const found = await findFunctions(text, path);
    return { ...found, text, unread: found.unread.map((region) => ({ ...region, reason: region.reason + hint })) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const rest = error.message.slice(labelOf(path).length);
    return { refused: rest.replace(/^:(?=\d)/, "line ").replace(/^: |\.$/g, "") };
  }
}

/** The offset of each of a file's functions. */
export function startsOf(text: string, functions: readonly SourceFunction[]): number[] {
  let [line, lineStart, end] = [1, 0, 0];
  return functions.map((one) => {
    for (; line < one.startLine; line++) lineStart = text.indexOf("\n", lineStart) + 1;
    const start = text.indexOf(one.code, Math.max(lineStart, end));
    end = start + one.code.length;
    return start;
  });
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** The source files below a folder, by their relative paths. Each is parsed once. */
export class Files {
  readonly #folder: string;
  readonly #blanksComments: boolean;
  readonly #cacheBytes: number;
  readonly #parsed = new Map<string, ParsedFile>();
  readonly #parsing = new Map<string, Promise<ParsedFile | Refusal>>();
  /** The oldest first. */
  readonly #cache = new Map<string, CachedText>();
  #size = 0;

  constructor(folder: string, blanksComments: boolean, cacheBytes = CACHE_BYTES) {
    this.#folder = folder;
    this.#blanksComments = blanksComments;
    this.#cacheBytes = cacheBytes;
  }

  parse(path: string): Promise<ParsedFile | Refusal> {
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
    return { text, language: parsed.language, functions, unread: parsed.unread, declarations: parsed.declarations };
  }

  codeOf({ path, start, end }: Pick<StoredFunction, "path" | "start" | "end">): string {
    const { bytes, encoding } = this.#cache.get(path) ?? this.#load(path);
    const width = encoding === "latin1" ? 1 : 2;
    return bytes.toString(encoding, start * width, end * width);
  }

  async #parse(path: string): Promise<ParsedFile | Refusal> {
    const bytes = bytesOf(join(this.#folder, path));
    const source = "refused" in bytes ? bytes : await sourceOf(bytes, path);
    if ("refused" in source) return source;
    const { text, ...found } = source;
    const starts = startsOf(text, found.functions);
    const functions = found.functions.map((one, index) => new StoredFunction(this, path, one, starts[index] ?? 0));
    const parsed = { ...found, path, functions, digest: digestOf(text), slice: this.#slicer(path) };
    this.#parsed.set(path, parsed);
    // While there is room, this spares reading the file again. Blanking costs more than that, and may never be needed.
    if (!this.#blanksComments && this.#size < this.#cacheBytes / 4) this.#load(path, text);
    return parsed;
  }

  /** A function made in `#parse` would keep the file's text in memory. */
  #slicer(path: string): ParsedFile["slice"] {
    return (start, end) => this.codeOf({ path, start, end });
  }

  #readAgain(path: string): string | undefined {
    const bytes = bytesOf(join(this.#folder, path));
    const text = "refused" in bytes ? undefined : decodeText(bytes);
    return text !== undefined && digestOf(text) === this.#parsed.get(path)?.digest ? text : undefined;
  }

  #load(path: string, written = this.#readAgain(path) ?? ""): CachedText {
    const text = this.#blanksComments ? blankComments(written) : written;
    const encoding = /[\u0100-\uffff]/.test(text) ? "utf16le" : "latin1";
    const cached = { bytes: Buffer.from(text, encoding), encoding } as const;
    this.#size += cached.bytes.length;
    for (const [oldest, { bytes }] of this.#cache) {
      if (this.#size <= this.#cacheBytes) break;
      this.#cache.delete(oldest);
      this.#size -= bytes.length;
    }
    this.#cache.set(path, cached);
    return cached;
  }
}
