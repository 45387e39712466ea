import { hash } from "node:crypto";

/** A value that survives `JSON.stringify`. */
export type Json = string | number | boolean | null | readonly Json[] | JsonObject;

/** A JSON object. An `undefined` member counts as absent. */
export interface JsonObject {
  readonly [key: string]: Json | undefined;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object that a text is the JSON of, or `undefined`. */
export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? (value as JsonObject) : undefined;
  } catch {
    return undefined;
  }
}

function sortKeys(_key: string, value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** 128 bits of the SHA-256 of a value's JSON, whatever the order of its keys. Stored runs and caches depend on it. */
export function digest(value: unknown): string {
  return digestOfJson(JSON.stringify(value, sortKeys));
}

/** As `digest`, for JSON that holds no object. Sorting keys takes a call for each item of a long list. */
export function digestOfJson(json: string): string {
  return hash("sha256", json).slice(0, 32);
}
