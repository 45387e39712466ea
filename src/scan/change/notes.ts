import { count } from "../../io/terminal/text.js";

type Range = [first: number, last: number];

/** What a change did that no agent was shown, or showed to only some of its users. It doesn't fail a scan. */
export type ChangeNote = {
  readonly path: string;
  readonly repositoryPath?: string;
  readonly message: string;
  readonly lines: readonly Range[];
  /** By their numbers at the merge base. */
  readonly removedLines: readonly Range[];
  /** Of a changed definition with too many users. */
  readonly users?: { readonly reviewed: number; readonly unreviewed: number };
};

type Lines = { readonly startLine: number; readonly endLine: number };

function merged(ranges: readonly Range[]): Range[] {
  const result: Range[] = [];
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const previous = result.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else result.push([first, last]);
  }
  return result;
}

/** Gathers notes, with one for each file and message. */
export class Notes {
  readonly #notes = new Map<string, ChangeNote & { lines: Range[]; removedLines: Range[] }>();

  add(
    path: string,
    message: string,
    { now, before }: { now?: Lines | undefined; before?: Lines | undefined },
    users?: ChangeNote["users"],
  ): void {
    const key = `${path}\0${message}`;
    const note = this.#notes.get(key) ?? { path, message, lines: [], removedLines: [], ...(users && { users }) };
    if (now) note.lines.push([now.startLine, now.endLine]);
    if (before) note.removedLines.push([before.startLine, before.endLine]);
    this.#notes.set(key, note);
  }

  list(): ChangeNote[] {
    return Array.from(this.#notes.values(), (note) => ({
      ...note,
      lines: merged(note.lines),
      removedLines: merged(note.removedLines),
    }));
  }
}

/** Such as "function f was removed (at the merge base: lines 3-9)". Not yet escaped. */
export function noteText({ message, lines, removedLines }: ChangeNote): string {
  const listed = (ranges: readonly Range[]): string => {
    const parts = ranges.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
    return `${/^\d+$/.test(parts.join()) ? "line" : "lines"} ${parts.join(", ")}`;
  };
  const places = [
    lines.length > 0 && listed(lines),
    removedLines.length > 0 && `at the merge base: ${listed(removedLines)}`,
  ];
  return places.some(Boolean) ? `${message} (${places.filter(Boolean).join("; ")})` : message;
}

export function usersMessage(name: string, { reviewed, unreviewed }: NonNullable<ChangeNote["users"]>): string {
  return `${name} changed, and ${unreviewed} of its ${count(reviewed + unreviewed, "user")} ${unreviewed === 1 ? "was" : "were"} not reviewed`;
}
