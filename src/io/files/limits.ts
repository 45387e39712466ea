import { InputError } from "../../../core/errors.js";

/** The most characters in one line or one record of a data file. */
export const MOST_CHARACTERS = 256_000_000;
/** Of a file that is read whole. */
export const MOST_BYTES = 256_000_000;
export const MOST_NESTING = 100;

export function tooDeep(place: string): InputError {
  return new InputError(`${place}: it is nested deeper than the limit of ${MOST_NESTING}.`);
}

export function tooLong(what: "line" | "record"): string {
  return `a ${what} is longer than the limit of ${MOST_CHARACTERS / 1e6} million characters. Write one record a line`;
}

/** Whether code that walks this value could overflow the stack. */
export function isTooDeep(record: unknown): boolean {
  const isNested = (value: unknown): value is object => typeof value === "object" && value !== null;
  let level = [record].filter(isNested);
  for (let depth = 0; depth < MOST_NESTING && level.length > 0; depth++)
    level = [...new Set(level.flatMap((value) => Object.values(value).filter(isNested)))];
  return level.length > 0;
}

export function checkNesting(record: unknown, place: string): void {
  if (isTooDeep(record)) throw tooDeep(place);
}
