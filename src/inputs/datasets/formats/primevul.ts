import { InputError } from "../../../../core/errors.js";
import { hasField } from "../../../io/files/fields.js";
import type { PlacedRecord } from "../../../io/files/records.js";
import { codeIn, labelIn, textOf, truthOf, truthOfRows } from "../cells.js";
import type { Draft, Format } from "../format.js";
import { functionOf, halvesOf, leadingName } from "../language.js";
import { isPairRow, pairColumnsIn } from "./own.js";

/** The unpaired release has the same rows as the paired one, so only the file name tells them apart. */
const unpairedName = /^primevul_(train|valid|test)\.\w+$/i;

/** A few published pairs differ in commit or in CVE, so a shared commit, CVE or function name makes a pair. */
function areUnrelated(first: PlacedRecord, second: PlacedRecord): boolean {
  const [one, other] = [truthOf(first.value), truthOf(second.value)];
  const stated = (["commit", "cve"] as const).filter((key) => one[key] && other[key]);
  if (stated.length === 0 || stated.some((key) => one[key] === other[key])) return false;
  return leadingName(codeIn(first, "func")) !== leadingName(codeIn(second, "func"));
}

function unpaired({ place }: PlacedRecord, why: string): InputError {
  return new InputError(
    `${place}: PrimeVul pairs adjacent rows, but ${why}. The file is shuffled, filtered or unpaired, so it can't be ` +
      'paired by position. Use a *_paired.jsonl file as published, or add a "pair" column.',
  );
}

function pairOf(first: PlacedRecord, second: PlacedRecord): Draft {
  const label = labelIn(first, "target");
  if (label === labelIn(second, "target")) {
    throw unpaired(first, `this row and the next are both ${label ? "vulnerable" : "benign"}`);
  }
  if (areUnrelated(first, second)) throw unpaired(first, "this row and the next share no commit, CVE or function name");
  const [before, after] = label ? [first, second] : [second, first];
  return {
    name: textOf(before.value, "idx"),
    place: first.place,
    format: "primevul",
    truth: truthOfRows(before.value, after.value),
    functions: halvesOf(before.value, codeIn(before, "func"), codeIn(after, "func")),
  };
}

function singleOf(row: PlacedRecord): Draft {
  const { value, place } = row;
  const only = functionOf(value, codeIn(row, "func"), labelIn(row, "target"));
  return { name: textOf(value, "idx"), place, format: "primevul", truth: truthOf(value), functions: [only] };
}

export const primeVul: Format = {
  name: "primevul",
  columns: ["idx", "func", "target", "func_hash"],
  // Devign (no CWE) and DiverseVul (no idx) have `func` and `target` too, and are single functions.
  fits: (first) =>
    !isPairRow(first) &&
    !pairColumnsIn(first) &&
    hasField(first, "func") &&
    hasField(first, "target") &&
    (hasField(first, "func_hash") || (hasField(first, "idx") && hasField(first, "cwe", "cve"))),
  async *read(records, { fileName }): AsyncGenerator<Draft> {
    let waiting: PlacedRecord | undefined;
    for await (const row of records) {
      if (unpairedName.test(fileName)) yield singleOf(row);
      else if (waiting) {
        yield pairOf(waiting, row);
        waiting = undefined;
      } else waiting = row;
    }
    if (waiting) throw unpaired(waiting, "this last row has no partner");
  },
};
