import { isRecord } from "../../../core/json.js";

/** A column's name without case or punctuation: `CVE ID`, `cve_id` and `cveId` are one name. */
export function fieldKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

const indexes = new WeakMap<object, ReadonlyMap<string, unknown>>();

function indexOf(record: unknown): ReadonlyMap<string, unknown> {
  if (!isRecord(record)) return new Map();
  const index = indexes.get(record) ?? new Map(Object.entries(record).map(([name, value]) => [fieldKey(name), value]));
  indexes.set(record, index);
  return index;
}

/** Whether the record has one of these fields, even an empty one. */
export function hasField(record: unknown, ...names: readonly string[]): boolean {
  const index = indexOf(record);
  return names.some((name) => index.has(fieldKey(name)));
}

/** The value of the first of these fields that is neither null nor blank. Names are compared by `fieldKey`. */
export function fieldOf(record: unknown, ...names: readonly string[]): unknown {
  const index = indexOf(record);
  return names
    .map((name) => index.get(fieldKey(name)))
    .find((value) => value !== undefined && value !== null && (typeof value !== "string" || /\S/.test(value)));
}

/** Whether a label says vulnerable, or `undefined` when it is no label. */
export function labelOf(value: unknown): boolean | undefined {
  if (typeof value === "boolean") return value;
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const text = String(value).trim();
  if (/^(1([.,]0+)?(e[+-]?0+)?|true|yes|y|vulnerable|unsafe)$/i.test(text)) return true;
  return /^(0([.,]0+)?(e[+-]?0+)?|false|no|n|benign|safe|fixed|patched|no[nt][ _-]?vulnerable)$/i.test(text)
    ? false
    : undefined;
}
