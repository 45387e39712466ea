/** How many of the sorted items have a key no greater than `value`. */
export function countUpTo<T>(sorted: ArrayLike<T>, value: number, keyOf: (item: T) => number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(sorted[middle] as T) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Turns offsets in a text into lines, counted from 1. */
export class Lines {
  private readonly text: string;
  private readonly starts: number[] = [0];

  constructor(text: string) {
    this.text = text;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
  }

  lineOf(offset: number): number {
    return countUpTo(this.starts, offset, (start) => start);
  }

  rangeOf(start: number, end: number): { startLine: number; endLine: number } {
    return { startLine: this.lineOf(start), endLine: this.lineOf(end - 1) };
  }

  /** The start of the line if only white space comes before `offset` on it, or else `offset`. */
  indentStart(offset: number): number {
    let at = offset;
    while (this.text[at - 1] === " " || this.text[at - 1] === "\t") at--;
    return at === 0 || this.text[at - 1] === "\n" ? at : offset;
  }
}
