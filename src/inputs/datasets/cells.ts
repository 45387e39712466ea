import { normalizeCwe } from "../../../core/cwe.js";
import { InputError } from "../../../core/errors.js";
import { fieldOf, hasField, labelOf } from "../../io/files/fields.js";
import type { PlacedRecord } from "../../io/files/records.js";
import { sourceLimits } from "../source/limits.js";
import type { Truth } from "./sample.js";

/** A field as text. Exports write "None", "nan" or "N/A" where there is no value. */
export function textOf(value: unknown, ...names: readonly string[]): string | undefined {
  return names
    .map((name) => fieldOf(value, name))
    .flatMap((field) => (typeof field === "string" || typeof field === "number" ? [String(field).trim()] : []))
    .find((text) => !/^(none|null|nan|#?n\/a)$/i.test(text));
}

/** A function's code, or "" where its field is empty. */
export function codeIn({ value, place }: PlacedRecord, ...names: readonly string[]): string {
  if (!hasField(value, ...names))
    throw new InputError(`${place}: "${names[0]}" is missing. It must hold a function's code.`);
  const code = fieldOf(value, ...names);
  if (
    code === undefined ||
    (typeof code !== "object" && typeof code !== "boolean" && textOf(value, ...names) === undefined)
  )
    return "";
  if (typeof code === "string" && code.length > sourceLimits.fileCharacters)
    throw new InputError(
      `${place}: "${names[0]}" is longer than the limit of ${sourceLimits.fileCharacters} characters.`,
    );
  if (typeof code === "string" && labelOf(code) === undefined) return code;
  throw new InputError(`${place}: "${names[0]}" must hold a function's code, not ${shown(code)}.`);
}

export function labelIn({ value, place }: PlacedRecord, ...names: readonly string[]): boolean {
  const field = fieldOf(value, ...names);
  const label = labelOf(field);
  if (label !== undefined) return label;
  const problem = field === undefined ? "is missing or empty" : `is ${shown(field)}, which is no label`;
  throw new InputError(`${place}: "${names[0]}" ${problem}. Write 1 or 0, true or false, vulnerable or benign.`);
}

/** A user's value, short and on one line. */
export function shown(value: unknown): string {
  const text = JSON.stringify(value) ?? "empty";
  return text.length > 40 ? `${text.slice(0, 40)}...` : text;
}

/** From a list, or from a cell such as `CWE-20; CWE-787` or `['CWE-20']`. `NVD-CWE-Other` is no CWE. */
export function cwesOf(field: unknown): string[] {
  const parts = [field].flat().flatMap((item) => String(item).split(/[,;|/[\]'"]|(?=\bCWE)/i));
  return [...new Set(parts.flatMap((part) => normalizeCwe(part.replace(/\.0\s*$/, "")) ?? []))];
}

const truthFields = {
  cwe: ["cwe", "cwe_id", "cwes", "cwe_ids", "cwe_list", "vul_type"],
  cve: ["cve", "cve_id", "cve_list"],
  commit: [
    "commit",
    "commit_id",
    "commit_hash",
    "vulnerability_fixing_commit_id",
    "commit_link",
    "commit_url",
    "git_url",
  ],
  description: ["description", "cve_desc", "cve_description"],
  commitMessage: ["commit_message", "commit_msg", "vulnerability_fixing_commit_message"],
  patch: ["patch", "diff"],
  project: ["project", "repo", "repository", "repo_name"],
} as const;

export const truthColumns: readonly string[] = Object.values(truthFields).flat();

/** One fix may close several CVEs, and the leak guard must know them all. Text that names none is kept as it is. */
function cvesOf(value: unknown): string | undefined {
  const list = fieldOf(value, ...truthFields.cve);
  const text = (Array.isArray(list) ? list.join() : textOf(value, ...truthFields.cve))?.toUpperCase();
  return [...new Set(text?.match(/CVE-\d+-\d+/g))].join(", ") || text || undefined;
}

/** What a record says of its flaw, under the names that any of the formats use. */
export function truthOf(value: unknown): Truth {
  const commit = textOf(value, ...truthFields.commit)?.toLowerCase();
  return {
    cwe: cwesOf(fieldOf(value, ...truthFields.cwe)),
    cve: cvesOf(value),
    commit: commit?.match(/\b[0-9a-f]{7,64}\b/g)?.at(-1) ?? commit,
    description: textOf(value, ...truthFields.description),
    commitMessage: textOf(value, ...truthFields.commitMessage),
    patch: textOf(value, ...truthFields.patch),
    project: textOf(value, ...truthFields.project),
  };
}

/** The truth of a pair in two rows: the vulnerable row's fields, and the fixed row's where those are missing. */
export function truthOfRows(vulnerable: unknown, fixed: unknown): Truth {
  const [first, second] = [truthOf(vulnerable), truthOf(fixed)];
  const stated = Object.fromEntries(Object.entries(first).filter(([, field]) => field !== undefined));
  return { ...second, ...stated, cwe: first.cwe.length > 0 ? first.cwe : second.cwe };
}
