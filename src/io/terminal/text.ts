import { styleText } from "node:util";
import { visible } from "../wording.js";

export { count, dollars } from "../wording.js";

/** How a CI runner's command begins, wherever in a line: `##[`, `##vso[`, `##teamcity[`. */
const RUNNER_COMMAND = /##(?=\w{0,20}\[)/g;

/** Users' text or a model's reply, made unable to move the cursor, recolour the terminal or command a CI runner. */
export function plain(text: string): string {
  return visible(text.replace(/\r\n/g, "\n"))
    .replace(/^(\s*):(?=:)/gm, "$1: ")
    .replace(RUNNER_COMMAND, "## ");
}

export function oneLine(text: string): string {
  return plain(text.replace(/\s+/g, " ").trim());
}

/** Indented JSON in which the characters that a terminal or a CI runner would act on are escaped. */
export function jsonText(value: unknown): string {
  // Strict readers, such as jq, refuse half of a surrogate pair.
  const wellFormed = (_: string, part: unknown): unknown =>
    typeof part === "string" ? part.replace(/\p{Surrogate}/gu, "\ufffd") : part;
  return `${visible(JSON.stringify(value, wellFormed, 2)).replace(RUNNER_COMMAND, "#\\u0023")}\n`;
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

export type Paint = (style: "bold" | "dim" | "red" | "green" | "yellow", text: string) => string;

/** Colours text only for a terminal that wants colour. */
export function paintFor(stream: { readonly isTTY?: boolean }): Paint {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return coloured ? (style, text) => styleText(style, text) : (_, text) => text;
}
