import { basename } from "node:path";
import { InputError } from "../../../../core/errors.js";
import { digest, isRecord } from "../../../../core/json.js";
import type { Lesson, Pair } from "../../../../knowledge-bases/entries.js";
import { fieldOf } from "../../../io/files/fields.js";
import type { PlacedRecord } from "../../../io/files/records.js";
import { codeIn } from "../../datasets/cells.js";
import { filedTruthOf } from "../../datasets/formats/pairvul.js";
import { codeKey } from "../merge.js";

/** A model wrote these fields, and in the older release it sometimes wrote an object or a list for a text. */
function flattened(value: unknown): string {
  if (Array.isArray(value) || isRecord(value)) return Object.values(value).map(flattened).filter(Boolean).join("\n");
  return typeof value === "string" ? value.trim() : "";
}

function lessonOf({ value, place }: PlacedRecord): Lesson {
  const nested = fieldOf(value, "vulnerability_behavior");
  const field = (name: string, ...others: string[]): string => {
    const text = flattened(fieldOf(value, name) ?? fieldOf(nested, name, ...others));
    if (text) return text;
    throw new InputError(`${place}: "${name}" is missing or empty.`);
  };
  const solutions = Object.keys(isRecord(nested) ? nested : {}).filter((key) => /solution/i.test(key));
  return {
    purpose: field("GPT_purpose"),
    behaviour: field("GPT_function"),
    cause: {
      trigger: field("trigger_condition"),
      abstract: field("preconditions_for_vulnerability"),
      detail: field("specific_code_behavior_causing_vulnerability"),
    },
    fix: field("solution", ...solutions),
  };
}

/** An item of Vul-RAG's released knowledge. Only its file's name tells its CWE. */
export function vulRagPairOf(row: PlacedRecord, path: string): Pair {
  const { cwe, cve, commit } = filedTruthOf(row.value, basename(path));
  const code = { vulnerable: codeIn(row, "code_before_change"), fixed: codeIn(row, "code_after_change") };
  const lesson = lessonOf(row);
  return { id: `vul-rag-${digest([codeKey(code), lesson]).slice(0, 8)}`, cwe: [...cwe], ...code, cve, commit, lesson };
}
