import { oneLine } from "../terminal/text.js";
import { type Cell, cellText, type Note, type Table } from "./document.js";

/** Text on one line that Markdown shows as written: no markup, HTML, link, formula, mention or cell border. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]|~#$]/g, "\\$&")
    .replace(/[&<>]/g, (mark) => (mark === "&" ? "&amp;" : mark === "<" ? "&lt;" : "&gt;"))
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2")
    .replace(/:(?=\/\/)|(?<=www)\./gi, "\\$&")
    .replace(/@(?=\w)/g, "@&#8203;");
}

function cellMarkdown(cell: Cell): string {
  const isText = typeof cell === "string" || (typeof cell === "object" && cell !== null && "text" in cell);
  return isText ? escapeMarkdown(cellText(cell)) : cellText(cell);
}

export function markdownBlock(block: Table | Note): string {
  if ("note" in block) return `${block.warning ? "**Warning:** " : ""}${escapeMarkdown(block.note)}`;
  const { title, columns, rows, labels = 1, notes = [] } = block;
  const grid = [
    columns.map(escapeMarkdown),
    columns.map((_, column) => (column < labels ? "---" : "---:")),
    ...rows.map((row) => row.map(cellMarkdown)),
  ];
  const lines = grid.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  return [`### ${escapeMarkdown(title)}`, lines, ...notes.map(escapeMarkdown)].join("\n\n");
}
