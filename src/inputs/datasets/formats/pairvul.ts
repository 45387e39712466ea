import { isRecord } from "../../../../core/json.js";
import { hasField } from "../../../io/files/fields.js";
import type { PlacedRecord } from "../../../io/files/records.js";
import { codeIn, cwesOf, textOf, truthOf } from "../cells.js";
import type { Draft, Format } from "../format.js";
import { halvesOf } from "../language.js";
import type { Truth } from "../sample.js";

/**
 * Flattens the layouts of PairVul's older releases, `{cve: {item: [record]}}` and `{cve: [record]}`. Others are
 * unchanged.
 */
export async function* withoutCveNesting(records: AsyncIterable<PlacedRecord>): AsyncGenerator<PlacedRecord> {
  for await (const { value, place } of records) {
    const groups = isRecord(value) ? Object.entries(value) : [];
    if (!/^CVE-\d+-\d+$/i.test(groups[0]?.[0] ?? "")) {
      yield { value, place };
      continue;
    }
    for (const [cve, group] of groups) {
      const { item = group, ...shared } = isRecord(group) ? group : {};
      for (const [index, record] of [item].flat().entries()) {
        const whole = isRecord(record) ? { cve_id: cve, ...shared, ...record } : record;
        yield { value: whole, place: `${place}, ${cve}, record ${index + 1}` };
      }
    }
  }
}

/** Vul-RAG's knowledge holds both halves' code too, so it must be told apart from PairVul. */
export function isVulRagKnowledge(record: unknown): boolean {
  return hasField(record, "GPT_purpose", "GPT_analysis", "vulnerability_behavior");
}

/** A record's truth, with the CWE in the file's name first: the paper's per-CWE tables use that one. */
export function filedTruthOf(record: unknown, fileName: string): Truth {
  const truth = truthOf(record);
  return { ...truth, cwe: cwesOf([/CWE[-_ ]?(\d+)/i.exec(fileName)?.[1], ...truth.cwe]) };
}

export const pairVul: Format = {
  name: "pairvul",
  columns: ["code_before_change", "code_after_change"],
  fits: (first) => hasField(first, "code_before_change", "code_after_change"),
  async *read(records, { fileName }): AsyncGenerator<Draft> {
    for await (const row of records) {
      yield {
        name: textOf(row.value, "id"),
        place: row.place,
        format: "pairvul",
        truth: filedTruthOf(row.value, fileName),
        functions: halvesOf(row.value, codeIn(row, "code_before_change"), codeIn(row, "code_after_change")),
      };
    }
  },
};
