import { extname } from "node:path";
import type { z } from "zod";
import { InputError } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import { readTextFile } from "./read.js";
import { parseJson, parseYaml } from "./structured.js";
import { validate } from "./validate.js";

function itemsOf(path: string, text: string): { value: unknown; place: string }[] {
  const extension = extname(path).toLowerCase();
  const hasLines = extension === ".jsonl" || extension === ".ndjson";
  if (hasLines && !/^\s*\[/.test(text)) {
    return text.split("\n").flatMap((line, index) => {
      const place = `${path}, line ${index + 1}`;
      return /\S/.test(line) ? [{ value: parseJson(line, place), place }] : [];
    });
  }
  const list = ((hasLines || extension === ".json") && /\S/.test(text) ? parseJson : parseYaml)(text, path) ?? [];
  if (!Array.isArray(list)) throw new InputError(`${path}: it must hold a list of entries.`);
  return list.map((value: unknown, index) => ({ value, place: `${path}, entry ${index + 1}` }));
}

/** Exports from tables write null where a field has no value. */
function withoutNulls(value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null)) : value;
}

/** The entries of a JSON Lines, JSON or YAML file, each checked against `schema`. */
export async function readEntries<Entry>(path: string, schema: z.ZodType<Entry>): Promise<Entry[]> {
  const items = itemsOf(path, await readTextFile(path));
  if (items.length === 0) throw new InputError(`${path}: it holds no entries.`);
  return items.map(({ value, place }) => {
    const id = isRecord(value) && typeof value.id === "string" ? ` (${value.id})` : "";
    return validate(schema, withoutNulls(value), place + id);
  });
}
