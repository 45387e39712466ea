import { InputError } from "../../../core/errors.js";
import { cwesOf, shown } from "../../inputs/datasets/cells.js";
import { fieldOf, hasField, labelOf } from "../../io/files/fields.js";
import { recordsIn } from "../../io/files/records.js";
import type { Prediction } from "../metrics/tally.js";

const REQUIRED = ["pair", "label", "prediction"];

function verdictOf(value: unknown): Prediction["verdict"] | undefined {
  if (value === undefined || (typeof value === "string" && /^\s*(unknown|null)\s*$/i.test(value))) return "unknown";
  const vulnerable = labelOf(value);
  if (vulnerable === undefined) return undefined;
  return vulnerable ? "vulnerable" : "benign";
}

function idOf(value: unknown): string | undefined {
  // JSON.parse rounds a longer number, such as a hash, and two pairs could become one.
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER ? undefined : String(value);
  return typeof value === "string" ? value.trim().normalize() : undefined;
}

function repeatOf(value: unknown = 0): number | undefined {
  const digits = typeof value === "object" ? undefined : /^\s*(\d{1,9})([.,]0+)?\s*$/.exec(String(value))?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** `null` for an empty cell. A spreadsheet may write a decimal comma. */
function riskOf(value: unknown): number | null | undefined {
  const text = typeof value === "object" ? undefined : String(value ?? "").trim();
  if (text === undefined) return undefined;
  if (/^(unknown|null|nan?)?$/i.test(text)) return null;
  const risk = /^(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text.replace(",", ".")) : Number.NaN;
  return risk <= 100 ? risk : undefined;
}

function predictionIn(record: unknown, place: string): Prediction {
  const missing = REQUIRED.find((name) => !hasField(record, name));
  if (missing) throw new InputError(`${place}: it has no "${missing}". A prediction needs pair, label and prediction.`);
  const field = <Value>(name: string, read: (value: unknown) => Value | undefined, wanted: string): Value => {
    const given = fieldOf(record, name);
    const value = read(given);
    if (value === undefined) throw new InputError(`${place}: ${name} is ${shown(given)}. It must be ${wanted}.`);
    return value;
  };
  return {
    pair: field("pair", idOf, "text, or a number of up to 15 digits"),
    label: field("label", labelOf, "1 (vulnerable) or 0"),
    verdict: field("prediction", verdictOf, "1 (vulnerable), 0, or empty for unknown"),
    repeat: field("repeat", repeatOf, "a whole number from 0 up"),
    risk: field("risk", riskOf, "a number from 0 to 100, or empty") ?? undefined,
    cwe: cwesOf(fieldOf(record, "cwe"))[0],
  };
}

/** Anyone's predictions, one function a record, in JSON Lines, JSON or CSV. */
export async function readPredictions(path: string): Promise<Prediction[]> {
  const predictions: Prediction[] = [];
  const places = new Map<string, string>();
  for await (const { value, place } of recordsIn(path, { columns: [...REQUIRED, "repeat", "cwe", "risk"] })) {
    const prediction = predictionIn(value, place);
    const key = `${prediction.label} ${prediction.repeat} ${prediction.pair}`;
    const earlier = places.get(key);
    if (earlier) {
      throw new InputError(
        `${place}: pair ${shown(prediction.pair)} already has label ${Number(prediction.label)} at ${earlier.replace(`${path}, `, "")}. Give each pair its own id, or number the repeats under "repeat".`,
      );
    }
    places.set(key, place);
    predictions.push(prediction);
  }
  if (predictions.length === 0) throw new InputError(`${path}: it holds no predictions.`);
  return predictions;
}
