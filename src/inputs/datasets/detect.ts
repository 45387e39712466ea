import { InputError } from "../../../core/errors.js";
import { isRecord } from "../../../core/json.js";
import { hasField } from "../../io/files/fields.js";
import type { PlacedRecord } from "../../io/files/records.js";
import { shown, truthColumns } from "./cells.js";
import type { Format } from "./format.js";
import { jitVul } from "./formats/jitvul.js";
import { anyTable } from "./formats/own.js";
import { isVulRagKnowledge, pairVul } from "./formats/pairvul.js";
import { primeVul } from "./formats/primevul.js";
import { reposVul } from "./formats/reposvul.js";
import { sven } from "./formats/sven.js";

/** Tried in this order. */
const formats: readonly Format[] = [pairVul, jitVul, sven, reposVul, primeVul, anyTable];

export const datasetColumns: readonly string[] = [
  ...new Set(["vulnerable", "fixed", "code", "label", ...formats.flatMap(({ columns }) => columns), ...truthColumns]),
];

export function fitsDataset(first: unknown): boolean {
  return formats.some(({ fits }) => fits(first));
}

export function formatOf({ value, place }: PlacedRecord, path: string): Format {
  if (isVulRagKnowledge(value)) {
    throw new InputError(`${path}: it is Vul-RAG knowledge, not a dataset. Import it with "vulmoot kb import".`);
  }
  const format = formats.find(({ fits }) => fits(value));
  if (format) return format;
  if (hasField(value, "prediction")) {
    throw new InputError(`${path}: it holds predictions, not a dataset. Score it with "vulmoot score".`);
  }
  const found = Object.keys(isRecord(value) ? value : {})
    .slice(0, 12)
    .map(shown)
    .join(", ");
  throw new InputError(
    `${place}: no known dataset has these fields: ${found || "none"}. ` +
      'Pairs need "vulnerable" and "fixed", and single functions need "code" and "label".',
  );
}
