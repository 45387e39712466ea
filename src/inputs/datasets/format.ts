import type { PlacedRecord } from "../../io/files/records.js";
import type { DatasetFormat, Sample } from "./sample.js";

/** A sample as one file gives it, before it has an id among the others. */
export interface Draft extends Omit<Sample, "id"> {
  /** What the file calls it, if anything. It may repeat. */
  readonly name: string | undefined;
}

export interface Source {
  /** Without its folder. */
  readonly fileName: string;
  /** `reason` comes from a small set, so that records can be counted by it. */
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
