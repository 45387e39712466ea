import type { TextPart } from "./format.js";

/** A shorter text stays where it is, since a reference and a line of its own would take as much room. */
export const SHORTEST_TEXT = 120;

const FENCE_LINE = /((?:^|\n)```[^\n]*(?:\n|$))/;
/** A string that is a value in a JSON object. The closing quote is optional so that no text is scanned twice. */
const JSON_VALUE = /((?<=": ?)"[^"\\\n]*(?:\\.[^"\\\n]*){0,100000}"?)/;
const SURROGATE = /[\ud800-\udfff]/;
const PROBE_LENGTH = 40;

/** Stores a text, and gives its id. */
type Store = (text: string) => string;

/** A stored text that later ones may quote. */
export interface Quotable {
  readonly id: string;
  readonly text: string;
}

function numbered(text: string, firstLine: number): string {
  return text
    .split("\n")
    .map((line, index) => `${firstLine + index}| ${line}`)
    .join("\n");
}

/** What a part stands for, given the text that it refers to. */
export function expandPart({ from, to, json, firstLine }: Exclude<TextPart, string>, text: string): string {
  if (json) return JSON.stringify(text);
  return firstLine === undefined ? text.slice(from, to) : numbered(text, firstLine);
}

/** Joins neighbouring literal parts, and drops empty ones. */
function joined(parts: readonly TextPart[]): TextPart[] {
  const result: TextPart[] = [];
  for (const part of parts) {
    const last = result.at(-1);
    if (typeof part === "string" && typeof last === "string") result[result.length - 1] = last + part;
    else if (part !== "") result.push(part);
  }
  return result;
}

/** The string that `literal` is the JSON of, if JavaScript, Python and jq would all write it so. */
function decoded(literal: string): string | undefined {
  if (literal.length < SHORTEST_TEXT || literal.includes("\x7f")) return undefined;
  try {
    const text: string = JSON.parse(literal);
    return JSON.stringify(text) === literal ? text : undefined;
  } catch {
    return undefined;
  }
}

/** Stores each long string of the JSON in a text apart: an explanation is the same text in a reply and in a turn. */
export function jsonParts(text: string, store: Store): TextPart[] {
  return joined(
    text.split(JSON_VALUE).map((piece, index) => {
      const inner = index % 2 === 1 ? decoded(piece) : undefined;
      return inner === undefined ? piece : { id: store(inner), json: true };
    }),
  );
}

function blockPart(block: string, store: Store): TextPart {
  const firstLine = Number(/^(\d{1,9})\| /.exec(block)?.[1]);
  const code = firstLine > 0 ? block.replace(/^\d+\| /gm, "") : undefined;
  return code !== undefined && numbered(code, firstLine) === block
    ? { id: store(code), firstLine }
    : { id: store(block) };
}

/** Stores each fenced block of a prompt, and the wording between them, apart. Other prompts hold the same ones. */
export function promptParts(text: string, store: Store): TextPart[] {
  const pieces = text.split(FENCE_LINE);
  if (pieces.length === 1) return jsonParts(text, store);
  return joined(
    pieces.flatMap((piece) => {
      if (piece.length < SHORTEST_TEXT) return piece;
      return piece.startsWith('{"') ? jsonParts(piece, store) : blockPart(piece, store);
    }),
  );
}

/** The longest passage of a source that holds the characters at `at`, and starts in `text` at `earliest` or later. */
function passageAt(text: string, at: number, earliest: number, sources: readonly Quotable[]) {
  const probe = text.slice(at, at + PROBE_LENGTH);
  let best = { id: "", start: 0, from: 0, to: 0 };
  for (const { id, text: source } of sources) {
    let from = source.indexOf(probe);
    if (from < 0) continue;
    const shift = at - from;
    let to = from + probe.length;
    while (to < source.length && source.charCodeAt(to) === text.charCodeAt(to + shift)) to++;
    while (from > 0 && from + shift > earliest && source.charCodeAt(from - 1) === text.charCodeAt(from + shift - 1))
      from--;
    // JavaScript counts a character beyond U+FFFF as two and Python as one, so no offset may come after one.
    if (to - from > best.to - best.from && !SURROGATE.test(source.slice(0, to)))
      best = { id, start: from + shift, from, to };
  }
  return best.to - best.from >= SHORTEST_TEXT ? best : undefined;
}

/** Refers to the passages that a text shares with `sources`, as an explanation does with the reply that it is cut from. */
export function quotedParts(text: string, sources: readonly Quotable[]): TextPart[] {
  const parts: TextPart[] = [];
  let done = 0;
  // The stride doubles with each miss, so a text that quotes nothing is searched for only a few times.
  for (let at = 0, stride = PROBE_LENGTH; at + PROBE_LENGTH <= text.length; ) {
    const passage = passageAt(text, at, done, sources);
    if (passage) {
      const { id, start, from, to } = passage;
      parts.push(text.slice(done, start), { id, from, to });
      done = start + to - from;
      [at, stride] = [done, PROBE_LENGTH];
    } else [at, stride] = [at + stride, stride * 2];
  }
  return joined([...parts, text.slice(done)]);
}
