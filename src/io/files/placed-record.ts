export interface PlacedRecord {
  /** A JSON value, or a table's row as strings by column. Look its fields up with `fieldOf`. */
  readonly value: unknown;
  /** Such as `pairs.csv, line 7`: the line on which the record starts. */
  readonly place: string;
}
