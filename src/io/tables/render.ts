import { type Paint, paragraph, table } from "../terminal/text.js";
import { csvText } from "./csv.js";
import { cellText, type Document, type Note, type Table } from "./document.js";
import { latexBlock } from "./latex.js";
import { markdownBlock } from "./markdown.js";

export type TableFormat = "text" | "markdown" | "csv" | "latex";

function wrapped(text: string): string {
  return paragraph(text.replace(/\s+/g, " "), 0);
}

/** A table's rows for a terminal, without its title and notes. */
export function gridText({ columns, rows, labels = 1 }: Table): string {
  return table([columns, ...rows.map((row) => row.map(cellText))], labels);
}

function textBlock(block: Table | Note, paint: Paint): string {
  if ("note" in block) return block.warning ? paint("yellow", wrapped(`WARNING: ${block.note}`)) : wrapped(block.note);
  const { title, notes = [] } = block;
  return [paint("bold", wrapped(title)), gridText(block), ...notes.map((note) => paint("dim", wrapped(note)))].join(
    "\n",
  );
}

/** The document in one format, ending in a line feed. `paint` colours `text` only. */
export function render(document: Document, format: TableFormat, paint: Paint = (_, text) => text): string {
  if (format === "csv") return csvText(document);
  const write = { text: textBlock, markdown: markdownBlock, latex: latexBlock }[format];
  return `${document.map((block) => write(block, paint)).join("\n\n")}\n`;
}
