import { diffArrays } from "diff";
import type { SourceFile } from "../inputs/repository/repository.js";
import type { SourceFunction, UnreadRegion } from "../inputs/source/functions.js";

/** Past this many edits, lines are counted without aligning them, as that takes quadratic time. */
const MOST_EDITS = 1000;

export interface Touched {
  readonly functions: SourceFunction[];
  readonly unread: UnreadRegion[];
  /** Lines added or removed outside functions, blank ones aside. */
  readonly linesOutside: number;
}

/** The parts of `now` whose keys are not in `before`. Each key in `before` matches at most one part. */
function unmatched<Part>(now: readonly Part[], before: readonly string[], keyOf: (part: Part) => string): Part[] {
  const left = new Map<string, number>();
  for (const key of before) left.set(key, (left.get(key) ?? 0) + 1);
  return now.filter((part) => {
    const key = keyOf(part);
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    return count <= 0;
  });
}

function linesOutsideFunctions({ text, functions, unread }: SourceFile): string[] {
  const pieces: string[] = [];
  const lines = text.split("\n");
  for (const { startLine, endLine } of [...functions, ...unread]) lines.fill("", startLine - 1, endLine);
  for (const line of lines) if (line.trim() !== "") pieces.push(line);
  return pieces;
}

function countEdits(before: string[], now: string[]): number {
  const edits = diffArrays(before, now, { maxEditLength: MOST_EDITS });
  if (edits) return edits.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0);
  return Math.max(MOST_EDITS, unmatched(now, before, String).length + unmatched(before, now, String).length);
}

/**
 * What a change touched in a file. Whole functions are compared, not hunks: a line diff can't tell whether a deletion
 * between two functions belonged to one of them.
 */
export function touchedIn(now: SourceFile, before: SourceFile | undefined): Touched {
  const keyOf = ({ name, code }: SourceFunction): string => `${name}\0${code}`;
  const regionsOf = (file: SourceFile): ((region: UnreadRegion) => string) => {
    const lines = file.text.split("\n");
    return ({ startLine, endLine }) => lines.slice(startLine - 1, endLine).join("\n");
  };
  return {
    functions: unmatched(now.functions, before?.functions.map(keyOf) ?? [], keyOf),
    unread: unmatched(now.unread, before?.unread.map(regionsOf(before)) ?? [], regionsOf(now)),
    linesOutside: countEdits(before ? linesOutsideFunctions(before) : [], linesOutsideFunctions(now)),
  };
}
