import { stringify } from "csv-stringify/sync";
import { oneLine } from "../terminal/text.js";
import { type Cell, cellText, type Document, type Note, type Table } from "./document.js";

type Field = string | number | null | undefined;

function fieldsOf(cell: Exclude<Cell, null>): [value: Field, low: Field, high: Field] {
  if (typeof cell !== "object") return [cell, null, null];
  return "text" in cell ? [cell.amount, null, null] : [cell.value, cell.low, cell.high];
}

function noteRecord(table: string, kind: string, text: string): Field[] {
  return [table, "", kind, text, null, null];
}

function recordsOf(block: Table | Note): Field[][] {
  if ("note" in block) return [noteRecord("", block.warning ? "warning" : "note", block.note)];
  const { title, columns, rows, labels = 1, notes = [] } = block;
  const cells = rows.flatMap((row) => {
    const name = row.slice(0, labels).map(cellText).filter(Boolean).join(" / ");
    return row.flatMap((cell, column) =>
      column < labels || cell === null ? [] : [[title, name, columns[column], ...fieldsOf(cell)]],
    );
  });
  return [...cells, ...notes.map((note) => noteRecord(title, "note", note))];
}

/**
 * Puts a ' before text that a spreadsheet would run as a formula, and before text that starts with one, so that dropping
 * a leading ' always gives the text back. csv-stringify's option does neither that nor leave negative numbers alone.
 */
export function escapeFormula(text: string): string {
  return /^(['\t\r]|[\s\p{C}]*[=+\-@\uff1d\uff0b\uff0d\uff20])/u.test(text) ? `'${text}` : text;
}

/** One record for each cell, so that tables of different shapes make one rectangle. Fractions are not rounded. */
export function csvText(document: Document): string {
  return stringify([["table", "row", "column", "value", "low", "high"], ...document.flatMap(recordsOf)], {
    cast: { string: (text) => escapeFormula(oneLine(text)) },
    // Where spreadsheets split at semicolons, what follows one could begin a formula.
    quoted_match: /;/,
  });
}
