import { InputError } from "../../../../core/errors.js";
import { fieldOf, hasField, labelOf } from "../../../io/files/fields.js";
import type { PlacedRecord } from "../../../io/files/records.js";
import { codeIn, labelIn, shown, textOf, truthOf, truthOfRows } from "../cells.js";
import type { Draft, Format, Source } from "../format.js";
import { functionOf, halvesOf, isCFamily, otherLanguage } from "../language.js";

const before = ["before", "code_before", "func_before", "function_before"];
const vulnerable = ["vulnerable_code", "vulnerable_function", "vuln_code", ...before, "vulnerable", "vuln", "bad"];
const after = ["after", "code_after", "func_after", "function_after"];
const fixed = ["fixed_code", "fixed_function", "patched_code", ...after, "fixed", "patched", "benign", "safe", "good"];
// `function` may hold a name and `source` an origin, so they are tried last.
const code = ["code", "func", "source_code", "function", "source"];
const label = ["label", "target", "is_vulnerable", "vul", "vulnerable"];
const pair = ["pair", "pair_id"];
const id = ["id", "idx", "index"];

/**
 * The first of `names` that the record has. An empty cell counts, so that it is reported and no other column is used.
 */
function columnIn({ value }: PlacedRecord, names: readonly string[], usual: string): string {
  return names.find((name) => hasField(value, name)) ?? usual;
}

const codeOf = (row: PlacedRecord): string => codeIn(row, columnIn(row, code, "code"));
const dateOf = ({ value }: PlacedRecord): string | undefined => textOf(value, "date", "commit_date");
const isVulnerable = (row: PlacedRecord): boolean => labelIn(row, columnIn(row, label, "label"));

async function* inCFamily(records: AsyncIterable<PlacedRecord>, { leaveOut }: Source): AsyncGenerator<PlacedRecord> {
  for await (const row of records) {
    if (isCFamily(textOf(row.value, "language", "lang") ?? "c")) yield row;
    else leaveOut(row.place, otherLanguage);
  }
}

/** A user's pairs, one a row. */
export const ownPairs: Format = {
  name: "pairs",
  columns: ["vulnerable", "fixed", ...vulnerable, ...fixed, ...id],
  fits: (first) =>
    hasField(first, ...vulnerable) && hasField(first, ...fixed) && labelOf(fieldOf(first, ...vulnerable)) === undefined,
  async *read(records, source): AsyncGenerator<Draft> {
    for await (const row of inCFamily(records, source)) {
      const { value, place } = row;
      if (labelOf(fieldOf(value, ...label.filter((name) => name !== "vulnerable"))) === false) {
        source.leaveOut(place, "not labelled vulnerable");
        continue;
      }
      const flawed = codeIn(row, columnIn(row, vulnerable, "vulnerable"));
      const functions = halvesOf(value, flawed, codeIn(row, columnIn(row, fixed, "fixed")));
      const name = textOf(value, ...id, ...pair);
      yield { name, place, format: "pairs", truth: truthOf(value), date: dateOf(row), functions };
    }
  },
};

function joined(name: string, first: PlacedRecord, second: PlacedRecord): Draft {
  if (isVulnerable(first) === isVulnerable(second)) {
    const kind = isVulnerable(first) ? "vulnerable" : "benign";
    throw new InputError(`${second.place}: both rows of pair ${shown(name)} are ${kind}. The other is ${first.place}.`);
  }
  const [flawed, fix] = isVulnerable(first) ? [first, second] : [second, first];
  const functions = halvesOf(flawed.value, codeOf(flawed), codeOf(fix));
  const truth = truthOfRows(flawed.value, fix.value);
  return { name, place: first.place, format: "pairs", truth, date: dateOf(flawed) ?? dateOf(fix), functions };
}

/** A user's pairs, one function a row, in any order. */
export const ownPairRows: Format = {
  name: "pairs",
  columns: ["code", "label", ...pair],
  fits: (first) => hasField(first, ...pair) && hasField(first, ...code) && hasField(first, ...label),
  async *read(records, source): AsyncGenerator<Draft> {
    const waiting = new Map<string, PlacedRecord>();
    const whole = new Set<string>();
    for await (const row of inCFamily(records, source)) {
      const name = textOf(row.value, ...pair);
      if (name === undefined) throw new InputError(`${row.place}: "pair" is missing or empty.`);
      if (whole.has(name)) throw new InputError(`${row.place}: pair ${shown(name)} has more than two rows.`);
      const first = waiting.get(name);
      if (first) {
        waiting.delete(name);
        whole.add(name);
        yield joined(name, first, row);
      } else waiting.set(name, row);
    }
    for (const [name, { place }] of waiting) throw new InputError(`${place}: pair ${shown(name)} has only this row.`);
  },
};

/** A user's single labelled functions. */
export const ownFunctions: Format = {
  name: "functions",
  columns: [...code, ...label],
  fits: (first) => hasField(first, ...code) && hasField(first, ...label),
  async *read(records, source): AsyncGenerator<Draft> {
    for await (const row of inCFamily(records, source)) {
      const { value, place } = row;
      const only = functionOf(value, codeOf(row), isVulnerable(row));
      const name = textOf(value, ...id);
      yield { name, place, format: "functions", truth: truthOf(value), date: dateOf(row), functions: [only] };
    }
  },
};
