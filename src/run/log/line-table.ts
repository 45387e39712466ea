/** In place of a row: there is no such line. */
export const NO_ROW = -1;

const COLUMNS = 3;

/**
 * The offset and length of lines in a file, one row each. A row may link to an earlier one, so rows form lists that are
 * found by their last. A row takes 24 bytes, outside the heap.
 */
export class LineTable {
  #cells = new Float64Array(COLUMNS * 256);
  #rows = 0;

  /** Gives the new row's number. */
  add(offset: number, length: number, previous = NO_ROW): number {
    if (this.#rows * COLUMNS === this.#cells.length) {
      const larger = new Float64Array(2 * this.#cells.length);
      larger.set(this.#cells);
      this.#cells = larger;
    }
    this.#cells.set([offset, length, previous], this.#rows * COLUMNS);
    return this.#rows++;
  }

  offsetOf(row: number): number {
    return this.#cells[row * COLUMNS] as number;
  }

  lengthOf(row: number): number {
    return this.#cells[row * COLUMNS + 1] as number;
  }

  /** The rows of the list that ends with `last`, from its first. */
  list(last: number): number[] {
    const rows: number[] = [];
    for (let row = last; row !== NO_ROW; row = this.#cells[row * COLUMNS + 2] as number) rows.push(row);
    return rows.reverse();
  }
}
