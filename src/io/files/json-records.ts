import { InputError } from "../../../core/errors.js";
import { checkNesting, MOST_CHARACTERS, tooLong } from "./limits.js";
import type { PlacedRecord } from "./placed-record.js";
import { parseJson } from "./structured.js";

/** The index after the string that opens at `start`, or -1 if it isn't closed on this line. */
function stringEnd(line: string, start: number): number {
  for (let at = line.indexOf('"', start + 1); at >= 0; at = line.indexOf('"', at + 1)) {
    let slashes = 0;
    while (line[at - 1 - slashes] === "\\") slashes++;
    if (slashes % 2 === 0) return at + 1;
  }
  return -1;
}

function invalid(place: string, problem: string): InputError {
  return new InputError(`${place}: not valid JSON: ${problem}.`);
}

function problemOutsideRecord(text: string): string {
  if (text.startsWith("```")) return "remove the code fence";
  if (/^(\/[/*]|#)/.test(text)) return "it allows no comments";
  return `a record starts with "{", not with ${JSON.stringify(text.charAt(0))}`;
}

/** Python writes a bare NaN where a table has no value. */
function parseRecord(text: string, place: string): unknown {
  const nullForNaN = (token: string): string => (token === "NaN" ? "null" : token);
  const value = parseJson(
    text.includes("NaN") ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\bNaN\b/g, nullForNaN) : text,
    place,
  );
  checkNesting(value, place);
  return value;
}

/**
 * Finds where the objects in a list or in a sequence begin and end, so that each is parsed alone and has its own line.
 */
class Splitter {
  private inList = false;
  private depth = 0;
  private text = "";
  private place = "";
  private count = 0;

  constructor(private readonly path: string) {}

  get isIdle(): boolean {
    return !this.inList && this.depth === 0;
  }

  *take(line: string, number: number): Generator<PlacedRecord> {
    const here = `${this.path}, line ${number}`;
    const marks = /[^\s,]/g;
    let start = 0;
    for (let mark = marks.exec(line); mark; mark = marks.exec(line)) {
      const [sign] = mark;
      if (this.depth === 0) {
        if (sign === (this.inList ? "]" : "[")) {
          this.inList = !this.inList;
          continue;
        }
        if (sign !== "{") throw invalid(here, problemOutsideRecord(line.slice(mark.index)));
        start = mark.index;
        this.count++;
        this.place = line.search(/\S/) < start ? `${here}, record ${this.count}` : here;
      }
      if (sign === '"') {
        const end = stringEnd(line, mark.index);
        if (end < 0) throw invalid(here, "a string isn't closed");
        marks.lastIndex = end;
      } else if (sign === "{") this.depth++;
      else if (sign === "}" && --this.depth === 0) {
        yield { value: parseRecord(this.text + line.slice(start, marks.lastIndex), this.place), place: this.place };
        this.text = "";
      }
    }
    if (this.depth > 0) this.text += `${line.slice(start)}\n`;
    if (this.text.length > MOST_CHARACTERS) throw new InputError(`${this.place}: ${tooLong("record")}.`);
  }

  end(): void {
    if (this.depth > 0) throw invalid(this.place, "the record that starts here isn't closed");
    if (this.inList) throw invalid(this.path, "the list isn't closed, so the file may be cut off");
  }
}

function parsedOrUndefined(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** The objects of JSON Lines, of a JSON list, or of indented JSON. `skipped` lines came before `lines`. */
export async function* jsonRecords(
  lines: AsyncIterable<string>,
  path: string,
  skipped: number,
): AsyncGenerator<PlacedRecord> {
  const splitter = new Splitter(path);
  let number = skipped;
  let isJsonLines = false;
  for await (const line of lines) {
    const place = `${path}, line ${++number}`;
    const value = splitter.isIdle && /^\s*\{/.test(line) ? parsedOrUndefined(line) : undefined;
    if (value !== undefined) {
      isJsonLines = true;
      checkNesting(value, place);
      yield { value, place };
      continue;
    }
    yield* splitter.take(line, number);
    // A record left open in JSON Lines would take in the rest of the file, so it is reported at once.
    if (isJsonLines) splitter.end();
  }
  splitter.end();
}
