import { stringify } from "csv-stringify/sync";
import { escapeFormula } from "../../io/tables/csv.js";
import { visible } from "../../io/wording.js";
import type { Export } from "./rows.js";

export type ExportFormat = "csv" | "jsonl";

/** All text is quoted, so that empty text differs from no value. A list is written as JSON. */
function csvLine(cells: readonly unknown[]): string {
  return stringify([cells], { quoted_string: true, cast: { string: escapeFormula } });
}

/** The text of an export, a record at a time. */
export function* exportLines({ columns, rows }: Export, format: ExportFormat): Generator<string> {
  if (format === "csv") yield stringify([columns]);
  for (const row of rows) {
    if (format === "jsonl") yield `${visible(JSON.stringify(row))}\n`;
    else yield csvLine(columns.map((column) => row[column as keyof typeof row]));
  }
}
