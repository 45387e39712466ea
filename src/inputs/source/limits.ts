import { InputError } from "../../../core/errors.js";

/** What one source file may hold. */
export const sourceLimits = {
  /** Checked before a file is read. */
  fileBytes: 32 * 1024 * 1024,
  fileCharacters: 32 * 1024 * 1024,
  nesting: 500,
  conditionalNesting: 100,
  /** The scopes of one name, as in `a::b::c`. */
  qualifiers: 100,
  functionLines: 50_000,
} as const;

/** A file past one of `sourceLimits`, before its path and line are known. */
export class LimitError extends InputError {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}
