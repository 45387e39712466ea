import type { z } from "zod";
import { InputError } from "../../../core/errors.js";
import { isRecord } from "../../../core/json.js";
import { hasJsonName, type PlacedRecord, recordsIn } from "./records.js";
import { readYamlFile } from "./structured.js";
import { validate } from "./validate.js";

async function* itemsIn(path: string): AsyncGenerator<PlacedRecord> {
  if (hasJsonName(path)) return yield* recordsIn(path, { columns: [] });
  if (/\.[ct]sv$/i.test(path))
    throw new InputError(`${path}: entries must be YAML or JSON. Import a table of pairs with "vulmoot kb import".`);
  const list = (await readYamlFile(path)) ?? [];
  if (!Array.isArray(list)) throw new InputError(`${path}: it must hold a list of entries.`);
  yield* list.map((value: unknown, index) => ({ value, place: `${path}, entry ${index + 1}` }));
}

/** Exports from tables write null where a field has no value. */
export function withoutNulls(value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null)) : value;
}

/** The entries of a JSON Lines, JSON or YAML file, each checked against `schema`. */
export async function readEntries<Entry>(path: string, schema: z.ZodType<Entry>): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const { value, place } of itemsIn(path)) {
    const id = isRecord(value) && typeof value.id === "string" ? ` (${value.id})` : "";
    entries.push(validate(schema, withoutNulls(value), place + id));
  }
  if (entries.length === 0) throw new InputError(`${path}: it holds no entries.`);
  return entries;
}
