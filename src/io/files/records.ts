import { csvRecords } from "./csv-records.js";
import { jsonRecords } from "./json-records.js";
import type { PlacedRecord } from "./placed-record.js";
import { textLinesIn } from "./read.js";

export type { PlacedRecord };

export interface RecordOptions {
  /** The names of the columns that the caller knows, which find a table's header. With none, only JSON is read. */
  readonly columns: readonly string[];
}

export function hasJsonName(path: string): boolean {
  return /\.(jsonl?|ndjson)$/i.test(path);
}

/** The records of a JSON Lines, JSON, CSV or TSV file, told apart by content. It holds a line or a record at a time. */
export async function* recordsIn(path: string, { columns }: RecordOptions): AsyncGenerator<PlacedRecord> {
  const lines = textLinesIn(path);
  try {
    let blanks = 0;
    let first = await lines.next();
    for (; !first.done && !/\S/.test(first.value); first = await lines.next()) blanks++;
    if (first.done) return;
    const all = withFirst(first.value, lines);
    const isJson = columns.length === 0 || startsJson(first.value, path);
    yield* isJson ? jsonRecords(all, path, blanks) : csvRecords(all, path, blanks, columns);
  } finally {
    await lines.return(undefined);
  }
}

/**
 * A bracket alone isn't enough, as a table's title may start with one. In a .json file a comment or a code fence counts
 * too, so that the JSON reader reports it.
 */
function startsJson(line: string, path: string): boolean {
  return (hasJsonName(path) ? /^\s*([[{]|\/[/*]|```)/ : /^\s*(\{\s*(["'}]|$)|\[\s*([[{\]]|$))/).test(line);
}

/** Puts back an item that was taken from `rest` to peek at it. */
export async function* withFirst<Item>(first: Item, rest: AsyncIterable<Item>): AsyncGenerator<Item> {
  yield first;
  yield* rest;
}
