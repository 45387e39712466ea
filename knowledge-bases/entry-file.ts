import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { parse as parseYaml } from "yaml";
import type { z } from "zod";
import { codeOf, InputError, messageOf } from "../core/errors.js";
import { isRecord } from "../core/json.js";

/** An unchecked entry, and how to name its place in the file. */
interface Item {
  readonly value: unknown;
  readonly place: string;
}

const READ_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: "no such file",
  EISDIR: "it is a folder, not a file",
  EACCES: "permission denied",
};

async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((cause: unknown) => {
    throw new InputError(`${path}: ${READ_FAULTS[codeOf(cause) ?? ""] ?? messageOf(cause)}.`, { cause });
  });
  const mark = bytes.toString("hex", 0, 2);
  const encoding = mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch (cause) {
    throw new InputError(`${path}: it is not ${encoding.toUpperCase()} text.`, { cause });
  }
}

function parseAt(place: string, format: "JSON" | "YAML", text: string): unknown {
  try {
    return format === "JSON" ? JSON.parse(text) : parseYaml(text, { logLevel: "error", merge: true });
  } catch (cause) {
    // Parsers quote the input, which may hold line breaks and terminal escapes.
    const reason = messageOf(cause)
      .split(":\n")[0]
      ?.replace(/\p{Cc}+/gu, " ");
    throw new InputError(`${place}: invalid ${format}: ${reason}`, { cause });
  }
}

function itemsOf(path: string, text: string): Item[] {
  if (!/\S/.test(text)) return [];
  const extension = extname(path).toLowerCase();
  if (extension === ".jsonl" || extension === ".ndjson") {
    return text.split("\n").flatMap((line, index) => {
      const place = `${path}, line ${index + 1}`;
      return /\S/.test(line) ? [{ value: parseAt(place, "JSON", line), place }] : [];
    });
  }
  const list = parseAt(path, extension === ".json" ? "JSON" : "YAML", text) ?? [];
  if (!Array.isArray(list)) throw new InputError(`${path}: it must hold a list of entries.`);
  return list.map((value: unknown, index) => ({ value, place: `${path}, entry ${index + 1}` }));
}

function check<Entry>({ value, place }: Item, schema: z.ZodType<Entry>): Entry {
  const result = schema.safeParse(value, { error: ({ input }) => (input === undefined ? "is missing" : undefined) });
  if (result.success) return result.data;
  const id = isRecord(value) && typeof value.id === "string" ? ` (${value.id})` : "";
  const faults = result.error.issues.map(({ path, message }) => [...path.slice(0, 1), message].join(": "));
  throw new InputError(`${place}${id}: ${faults.join("; ")}.`.replace(/\p{Cc}+/gu, " "));
}

/**
 * The entries in a JSON Lines (`.jsonl`, `.ndjson`), JSON (`.json`) or YAML (any other name) file. A file that is
 * unreadable, has no entry or has an entry that doesn't fit `schema` is an `InputError` that names the place.
 */
export async function readEntryFile<Entry>(path: string, schema: z.ZodType<Entry>): Promise<Entry[]> {
  const items = itemsOf(path, await readText(path));
  if (items.length === 0) throw new InputError(`${path}: it holds no entries.`);
  return items.map((item) => check(item, schema));
}
