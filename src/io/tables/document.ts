import { number } from "../wording.js";

/** A fraction, shown as a percentage. With `signed`, as a difference. */
export interface Share {
  readonly value: number | null;
  /** The ends of its interval, if it has one. */
  readonly low?: number | null;
  readonly high?: number | null;
  readonly signed?: boolean;
}

/** A number with its own wording, such as a cost or a p-value. CSV gets the number. */
export interface Amount {
  readonly amount: number | null;
  readonly text: string;
}

/** Text, a count, a fraction with or without its interval, an amount, or `null` for what doesn't apply. */
export type Cell = string | number | Share | Amount | null;

export interface Table {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
  /** How many leading columns name the row. Default: 1. */
  readonly labels?: number;
  readonly notes?: readonly string[];
}

/** A paragraph of its own. A `warning` is highlighted. */
export interface Note {
  readonly note: string;
  readonly warning?: boolean;
}

/** A result to print, in no format yet. Its text is untrusted, so each format escapes it. */
export type Document = readonly (Table | Note)[];

function percent(fraction: number, signed = false): string {
  const digits = Math.abs(fraction * 100).toFixed(2);
  if (Number(digits) === 0) return digits;
  return `${fraction < 0 ? "-" : signed ? "+" : ""}${digits}`;
}

/** Such as `40.00% [35.50, 44.67]`. */
export function cellText(cell: Cell): string {
  if (cell === null) return "-";
  if (typeof cell === "string") return cell;
  if (typeof cell === "number") return number(cell);
  if ("text" in cell) return cell.text;
  const { value, low = null, high = null, signed } = cell;
  if (value === null) return "n/a";
  const interval = low === null || high === null ? "" : ` [${percent(low, signed)}, ${percent(high, signed)}]`;
  return `${percent(value, signed)}%${interval}`;
}
