import { styleText } from "node:util";

/** Control characters but tab and line feed, and the marks that reorder text. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Users' text or a model's reply, made unable to move the cursor, recolour the terminal or command a CI runner. */
export function plain(text: string): string {
  return text
    .replace(/\r\n/g, "\n")
    .replace(UNSAFE, escaped)
    .replace(/^(\s*):(?=:)/gm, "$1: ")
    .replace(/##(?=(vso)?\[)/g, "## ");
}

export function oneLine(text: string): string {
  return plain(text.replace(/\s+/g, " ").trim());
}

/** Indented JSON in which the characters that a terminal would act on are escaped. */
export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2).replace(UNSAFE, escaped)}\n`;
}

/** Untrusted text, wrapped at `width` and indented. */
export function paragraph(text: string, indent: number, width = 100): string {
  const wrap = new RegExp(`(?=\\S|^ ).{1,${width - indent}}(?=\\s|$)|\\S+`, "g");
  const lines = text
    .trim()
    .split(/\r?\n/)
    .flatMap((line) => line.match(wrap) ?? [""]);
  return lines.map((line) => (line ? " ".repeat(indent) + plain(line.trimEnd()) : "")).join("\n");
}

/** Columns padded to one width: the first `left` to the left, the rest to the right. */
export function table(rows: readonly (readonly string[])[], left = 1): string {
  const cells = rows.map((row) => row.map(oneLine));
  const widthOf = (column: number): number => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = (cells[0] ?? []).map((_, column) => widthOf(column));
  const pad = (cell: string, column: number): string =>
    column < left ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** Progress counts at every turn, and making a format takes longer than using it. */
let grouping: Intl.NumberFormat | undefined;

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  grouping ??= new Intl.NumberFormat("en-US");
  return `${grouping.format(amount)} ${amount === 1 ? noun : plural}`;
}

export function dollars(cost: number | null): string {
  return cost === null ? "unknown" : `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
}

export type Paint = (style: "bold" | "dim" | "red" | "green" | "yellow", text: string) => string;

/** Colours text only for a terminal that wants colour. */
export function paintFor(stream: { readonly isTTY?: boolean }): Paint {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return coloured ? (style, text) => styleText(style, text) : (_, text) => text;
}
