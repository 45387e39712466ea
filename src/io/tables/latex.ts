import { oneLine } from "../terminal/text.js";
import { type Cell, cellText, type Note, type Table } from "./document.js";

const COMMANDS: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
};

function escapeLatex(text: string): string {
  return (
    oneLine(text)
      .replace(/[\\~^<>|&%$#_{}]/g, (mark) => COMMANDS[mark] ?? `\\${mark}`)
      .replace(/-(?=-)/g, "-{}")
      // The row before ends in \\ or a rule, which would take a leading [ or * as its argument.
      .replace(/^[[*]/, "{$&}")
  );
}

function cellLatex(cell: Cell): string {
  const text = escapeLatex(cellText(cell));
  return typeof cell === "string" ? text : text.replace(/(?<!e)-(?=\d)/g, () => "$-$");
}

/** A `table` float that needs the booktabs package, or a paragraph. */
export function latexBlock(block: Table | Note): string {
  if ("note" in block) return `${block.warning ? "\\textbf{Warning:} " : ""}${escapeLatex(block.note)}`;
  const { title, columns, rows, labels = 1, notes = [] } = block;
  const line = (cells: readonly Cell[]): string => `${cells.map(cellLatex).join(" & ")} \\\\`;
  return [
    "\\begin{table}[htbp]",
    "\\centering\\small",
    `\\caption{${escapeLatex(title)}}`,
    `\\begin{tabular}{${columns.map((_, column) => (column < labels ? "l" : "r")).join("")}}`,
    "\\toprule",
    line(columns),
    "\\midrule",
    ...rows.map(line),
    "\\bottomrule",
    "\\end{tabular}",
    ...notes.map((note) => `\\par\\smallskip{\\footnotesize ${escapeLatex(note)}\\par}`),
    "\\end{table}",
  ].join("\n");
}
