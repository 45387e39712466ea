import { InputError } from "../../core/errors.js";
import { shown } from "../inputs/datasets/cells.js";

/** The day of a date that starts with its year, as YYYY-MM-DD. Other orders are refused, since 01/02/2026 is two days. */
export function dayOf(date: string, place: string): string {
  const [, year, month = "", day = ""] = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:$|[T ]\d)/.exec(date) ?? [];
  const text = `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  if (year && new Date(text).toJSON()?.startsWith(text)) return text;
  throw new InputError(`${place}: ${shown(date)} is no date. Write year, month and day, such as 2026-01-31.`);
}
