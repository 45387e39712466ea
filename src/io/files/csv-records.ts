import { pipeline } from "node:stream";
import { CsvError, parse } from "csv-parse";
import { InputError } from "../../../core/errors.js";
import { fieldKey } from "./fields.js";
import { MOST_CHARACTERS, tooLong } from "./limits.js";
import type { PlacedRecord } from "./placed-record.js";

const separators = [",", ";", "\t", "|"];
const headerSearchLines = 50;

interface Header {
  readonly index: number;
  readonly separator: string;
  readonly known: number;
}

/** The earliest line that names the most known columns, and the separator with which it does. */
function findHeader(head: readonly string[], columns: ReadonlySet<string>): Header | undefined {
  const declared = /^"?sep=(.)/i.exec(head[0] ?? "")?.[1];
  let best: Header | undefined;
  for (const [index, line] of head.entries()) {
    // An odd number of quotes opens a cell of several lines, and code in that cell may look like a header.
    if (best && best.known > 1 && line.split('"').length % 2 === 0) break;
    for (const separator of declared ? [declared, ...separators] : separators) {
      const known = new Set(
        line
          .split(separator)
          .map(fieldKey)
          .filter((key) => columns.has(key)),
      ).size;
      if (known > (best?.known ?? 0)) best = { index, separator, known };
    }
  }
  return best;
}

function namesOf(cells: readonly string[], columns: ReadonlySet<string>, place: string): string[] {
  const keys = cells.map(fieldKey);
  const twice = keys.findIndex((key, index) => columns.has(key) && keys.indexOf(key) < index);
  if (twice >= 0) throw new InputError(`${place}: two columns are named "${cells[twice]?.trim()}". Rename one.`);
  return cells.slice(0, keys.findLastIndex(Boolean) + 1).map((cell) => cell.trim());
}

function problemOf({ code }: CsvError): string {
  if (code === "CSV_MAX_RECORD_SIZE") return tooLong("record");
  return code === "CSV_QUOTE_NOT_CLOSED"
    ? "a quote in the row that starts here is never closed"
    : 'a quote is out of place in the row that starts here. Put its cell in quotes, and write each " in it as ""';
}

/** The rows of a table under its header. `skipped` lines came before `lines`. */
export async function* csvRecords(
  lines: AsyncGenerator<string>,
  path: string,
  skipped: number,
  columnNames: readonly string[],
): AsyncGenerator<PlacedRecord> {
  const columns = new Set(columnNames.map(fieldKey));
  const head: string[] = [];
  while (head.length < headerSearchLines) {
    const next = await lines.next();
    if (next.done) break;
    head.push(next.value);
  }
  const header = findHeader(head, columns);
  if (!header) {
    const some = columnNames.slice(0, 6).join(", ");
    throw new InputError(`${path}: it is neither JSON nor a table whose header names columns such as ${some}.`);
  }
  const { index, separator } = header;
  async function* text(): AsyncGenerator<string> {
    for (const line of head.slice(index)) yield `${line}\n`;
    for await (const line of lines) yield `${line}\n`;
  }
  const linesBefore = skipped + index;
  // The parser runs ahead of its reader, so each row's line is noted as it is parsed.
  let nextLine = linesBefore + 1;
  const starts: number[] = [];
  const parser = parse({
    delimiter: separator,
    record_delimiter: "\n",
    max_record_size: MOST_CHARACTERS,
    relax_column_count: true,
    // Tab-separated files are often written with no quoting at all.
    relax_quotes: separator === "\t",
    // Code keeps its indentation, unless the header shows that cells are padded.
    trim: separator !== "\t" && [`${separator} `, ` ${separator}`].some((padded) => head[index]?.includes(padded)),
    on_record: (cells, info) => {
      starts.push(nextLine);
      nextLine = linesBefore + info.lines + 1;
      return cells;
    },
  });
  // An error in either stage reaches the loop below, through the parser.
  const rows: AsyncIterable<string[]> = pipeline(text, parser, () => {});
  let names: string[] | undefined;
  try {
    for await (const cells of rows) {
      const place = `${path}, line ${starts.shift()}`;
      names ??= namesOf(cells, columns, place);
      const filled = cells.findLastIndex((cell) => /\S/.test(cell)) + 1;
      // Skip empty rows, and the header where concatenated files repeat it.
      if (filled === 0 || names.every((name, at) => name === cells[at]?.trim())) continue;
      // Skip the end of a pasted code fence. Its start was skipped with the lines above the header.
      if (filled === 1 && cells[0]?.trim() === "```") continue;
      if (filled > names.length) {
        const counts = `the row has ${filled} cells and the header ${names.length}`;
        throw new InputError(`${place}: ${counts}. Put a cell that holds ${JSON.stringify(separator)} in quotes.`);
      }
      yield { value: Object.fromEntries(names.flatMap((name, at) => (name ? [[name, cells[at] ?? ""]] : []))), place };
    }
  } catch (cause) {
    throw cause instanceof CsvError
      ? new InputError(`${path}, line ${nextLine}: ${problemOf(cause)}.`, { cause })
      : cause;
  }
}
