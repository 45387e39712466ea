import { diffArrays } from "diff";

/** Past this many edits, every line counts as replaced, as aligning them takes quadratic time. */
const MOST_EDITS = 1000;

export interface Excerpt {
  readonly text: string;
  readonly startLine: number;
}

export interface LineDiff {
  /** Lines behind `-`, `+` or a space. `@@` stands for unchanged lines that are left out. */
  readonly text: string;
  readonly added: number[];
  /** By their numbers before the change. */
  readonly removed: number[];
  /** The added lines, and the line that follows a removal with nothing in its place. */
  readonly touched: number[];
}

type Line = { readonly text: string; readonly number: number };
type Row = Line & { readonly sign: "-" | "+" | " " };

function linesIn(excerpt: Excerpt | undefined): Line[] {
  return excerpt?.text.split("\n").map((text, index) => ({ text, number: excerpt.startLine + index })) ?? [];
}

function rowsOf(before: Line[], now: Line[], keyOf: (line: Line) => string): Row[] {
  const parts = diffArrays(before.map(keyOf), now.map(keyOf), { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: now.length },
  ];
  let [from, to] = [0, 0];
  return parts.flatMap(({ added, removed, count }) => {
    const lines = removed ? before.slice(from, from + count) : now.slice(to, to + count);
    if (!added) from += count;
    if (!removed) to += count;
    return lines.map((line): Row => ({ ...line, sign: removed ? "-" : added ? "+" : " " }));
  });
}

/** Compares two versions of some code, with `context` lines around each change. Spacing counts only if nothing else differs. */
export function lineDiff(before: Excerpt | undefined, now: Excerpt | undefined, context = 3): LineDiff {
  const [old, current] = [linesIn(before), linesIn(now)];
  const hasText = ({ text }: Line): boolean => text.trim() !== "";
  const unspaced = ({ text }: Line): string => (/["']/.test(text) ? text : text.replace(/\s+/g, " ")).trim();
  const isChanged = (row: Row | undefined): boolean => row !== undefined && row.sign !== " ";
  let rows = rowsOf(old.filter(hasText), current.filter(hasText), unspaced);
  if (!rows.some(isChanged) && (before?.text.includes('"') || before?.text.includes("\\")))
    rows = rowsOf(old, current, ({ text }) => text);
  const isShown = (index: number): boolean =>
    index === 0 || rows.slice(Math.max(0, index - context), index + context + 1).some(isChanged);
  const shown = rows.flatMap(({ sign, text }, index) =>
    isShown(index) ? [`${sign}${text}`.trimEnd()] : isShown(index - 1) ? ["@@"] : [],
  );
  const numbers = (test: (row: Row, index: number) => boolean): number[] => rows.filter(test).map((row) => row.number);
  return {
    text: rows.some(isChanged) ? shown.join("\n") : "",
    added: numbers(({ sign }) => sign === "+"),
    removed: numbers(({ sign }) => sign === "-"),
    touched: numbers(({ sign }, index) => sign === "+" || (sign === " " && rows[index - 1]?.sign === "-")),
  };
}
