import type { PlacedRecord } from "../../io/files/records.js";
import type { DatasetFormat, Sample } from "./sample.js";

/** A sample as one file gives it, before it is given a unique id. */
export interface Draft extends Omit<Sample, "id"> {
  /** Its id in the file, if any. It may repeat. */
  readonly name: string | undefined;
}

export interface Source {
  /** Without its folder. */
  readonly fileName: string;
  /** The language that the user asked for, which is also that of a record that states none. */
  readonly language: string | undefined;
  /** Reports a record that gives no sample. Records are counted by `reason`, so keep it constant. */
  leaveOut(place: string, reason: string): void;
}

/** One layout of a dataset file. */
export interface Format {
  readonly name: DatasetFormat;
  /** The fields that mark it, which also find a table's header. */
  readonly columns: readonly string[];
  /** Whether a file that starts with this record has this layout. */
  fits(first: unknown): boolean;
  read(records: AsyncIterable<PlacedRecord>, source: Source): AsyncGenerator<Draft>;
}
