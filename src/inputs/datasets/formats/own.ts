import { InputError } from "../../../../core/errors.js";
import { fieldOf, hasField, labelOf } from "../../../io/files/fields.js";
import type { PlacedRecord } from "../../../io/files/records.js";
import { codeIn, labelIn, shown, textOf, truthOf, truthOfRows } from "../cells.js";
import type { Draft, Format } from "../format.js";
import { functionOf, halvesOf, statedLanguage } from "../language.js";

const before = ["code_before", "func_before", "function_before"];
const after = ["after", "code_after", "func_after", "function_after"];
const body = ["code", "func", "func_body", "source_code"];

/** The names that each column goes by, the first preferred. */
const names = {
  vulnerable: ["vulnerable_code", "vulnerable_function", "vuln_code", "before", ...before, "vulnerable", "vuln", "bad"],
  fixed: ["fixed_code", "fixed_function", "patched_code", ...after, "fixed", "patched", "benign", "safe", "good"],
  // `function` may hold a name and `source` an origin, so they are tried last.
  code: [...body, ...before, "function", "source"],
  label: ["label", "target", "is_vulnerable", "is_vul", "vul", "safety", "before_change", "vulnerable"],
  pair: ["pair", "pair_id"],
  id: ["id", "idx", "index"],
};

/** The first of the names that the record has. An empty cell counts, so that no other column is used in its place. */
function columnIn(record: unknown, among: readonly string[]): string | undefined {
  return among.find((name) => hasField(record, name));
}

/** The columns of the vulnerable and the fixed half, if the record holds a whole pair. */
export function pairColumnsIn(record: unknown): [string, string] | undefined {
  const [flawed, fix] = [columnIn(record, names.vulnerable), columnIn(record, names.fixed)];
  if (flawed && fix && labelOf(fieldOf(record, flawed)) === undefined) return [flawed, fix];
  // Beside the code before a fix, the plain column is the code after it, whatever the label says. That is so in MegaVul.
  const earlier = columnIn(record, before);
  const later = columnIn(record, body);
  return earlier && later ? [earlier, later] : undefined;
}

const codeOf = (row: PlacedRecord): string => codeIn(row, columnIn(row.value, names.code) ?? "code");

function isVulnerable(row: PlacedRecord): boolean {
  const column = columnIn(row.value, names.label) ?? "label";
  if (column === "safety" && !/vulnerable|safe|benign|fixed|patched/i.test(textOf(row.value, column) ?? ""))
    throw new InputError(`${row.place}: "safety" must be the word vulnerable or the word safe.`);
  const label = labelIn(row, column);
  if (label && column === "is_vul" && columnIn(row.value, names.code) === "func") {
    throw new InputError(
      `${row.place}: "func_before" is missing. Where MegaVul's "is_vul" is true, "func" is the fixed code. ` +
        'If this is another set, and "func" is the flawed code, rename "is_vul" to "label".',
    );
  }
  return label;
}

function detailsOf(record: unknown): Pick<Draft, "date" | "source" | "licence"> {
  const date = textOf(record, "date", "commit_date");
  const sourceIsCode = !pairColumnsIn(record) && columnIn(record, names.code) === "source";
  return {
    // Ten digits are seconds since 1970.
    date: /^\d{10}$/.test(date ?? "") ? new Date(Number(date) * 1000).toISOString() : date,
    source: sourceIsCode ? undefined : textOf(record, "source"),
    licence: textOf(record, "licence", "license"),
  };
}

function joined(name: string, first: PlacedRecord, second: PlacedRecord, language: string | undefined): Draft {
  if (isVulnerable(first) === isVulnerable(second)) {
    const kind = isVulnerable(first) ? "vulnerable" : "benign";
    throw new InputError(`${second.place}: both rows of pair ${shown(name)} are ${kind}. The other is ${first.place}.`);
  }
  const [flawed, fix] = isVulnerable(first) ? [first, second] : [second, first];
  const stated = statedLanguage(flawed.value) ?? statedLanguage(fix.value) ?? language;
  const functions = halvesOf(flawed.value, codeOf(flawed), codeOf(fix), stated);
  const [one, other] = [detailsOf(flawed.value), detailsOf(fix.value)];
  const details = {
    date: one.date ?? other.date,
    source: one.source ?? other.source,
    licence: one.licence ?? other.licence,
  };
  return {
    name,
    place: first.place,
    format: "pairs",
    truth: truthOfRows(flawed.value, fix.value),
    ...details,
    functions,
  };
}

function fitsFunction(record: unknown): boolean {
  return hasField(record, ...names.code) && hasField(record, ...names.label);
}

/** Whether the record is one half of a pair that a `pair` column joins. */
export function isPairRow(record: unknown): boolean {
  return hasField(record, ...names.pair) && fitsFunction(record) && !pairColumnsIn(record);
}

/** Any table, by its columns' names: a pair a row, a pair in two rows in any order, or single labelled functions. */
export const anyTable: Format = {
  name: "pairs",
  columns: Object.values(names).flat(),
  fits: (first) => pairColumnsIn(first) !== undefined || fitsFunction(first),
  async *read(records, source): AsyncGenerator<Draft> {
    const waiting = new Map<string, PlacedRecord>();
    const whole = new Set<string>();
    let first: unknown;
    for await (const row of records) {
      const { value, place } = row;
      first ??= value;
      // Some exports drop a field that is empty, so a row that lacks one is read as the first row was.
      const halves = pairColumnsIn(value) ?? pairColumnsIn(first);
      const language = statedLanguage(value) ?? source.language;
      const common = { place, truth: truthOf(value), ...detailsOf(value) };
      if (halves) {
        if (labelOf(fieldOf(value, ...names.label.filter((name) => name !== "vulnerable"))) === false) {
          source.leaveOut(place, "not labelled vulnerable");
          continue;
        }
        const functions = halvesOf(value, codeIn(row, halves[0]), codeIn(row, halves[1]), language);
        yield { ...common, name: textOf(value, ...names.id, ...names.pair), format: "pairs", functions };
      } else if (isPairRow(first)) {
        const name = textOf(value, ...names.pair);
        if (name === undefined) throw new InputError(`${place}: "pair" is missing or empty.`);
        if (whole.has(name)) throw new InputError(`${place}: pair ${shown(name)} has more than two rows.`);
        const other = waiting.get(name);
        if (other) {
          waiting.delete(name);
          whole.add(name);
          yield joined(name, other, row, source.language);
        } else waiting.set(name, row);
      } else {
        const code = codeOf(row);
        const only = functionOf(value, code, code !== "" && isVulnerable(row), language);
        yield { ...common, name: textOf(value, ...names.id), format: "functions", functions: [only] };
      }
    }
    for (const [name, { place }] of waiting) throw new InputError(`${place}: pair ${shown(name)} has only this row.`);
  },
};
