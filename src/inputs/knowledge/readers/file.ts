import { digest, isRecord } from "../../../../core/json.js";
import type { Pair } from "../../../../knowledge-bases/entries.js";
import { readEntries, withoutNulls } from "../../../io/files/entries.js";
import { readTextFile } from "../../../io/files/read.js";
import { type PlacedRecord, recordsIn } from "../../../io/files/records.js";
import { readYamlFile } from "../../../io/files/structured.js";
import { datasetColumns, fitsDataset } from "../../datasets/detect.js";
import { isVulRagKnowledge, withoutCveNesting } from "../../datasets/formats/pairvul.js";
import { pairLanguage } from "../../datasets/language.js";
import { readDatasets } from "../../datasets/read.js";
import { codeKey } from "../merge.js";
import { type BaseKind, type EntryOf, entrySchemas } from "../store.js";
import { certRuleOf } from "./cert.js";
import { isCweRecord, weaknessOf } from "./cwe.js";
import { vulRagPairOf } from "./vul-rag.js";

export const knowledgeFiles = { pattern: /\.(jsonl?|ndjson|csv|tsv|ya?ml|md)$/i, words: "Markdown, YAML, JSON or CSV" };

export interface Found {
  readonly kind: BaseKind;
  readonly entry: EntryOf[BaseKind];
  /** Of a CWE category. */
  readonly members?: readonly string[];
}

/** Reports a record that gives no entry. Records are counted by `reason`, so keep it constant. */
export type LeaveOut = (place: string, reason: string) => void;

const recordsOf = (path: string): AsyncGenerator<PlacedRecord> =>
  withoutCveNesting(recordsIn(path, { columns: datasetColumns }));

async function firstRecordOf(path: string): Promise<unknown> {
  for await (const { value } of recordsOf(path)) return value;
  return undefined;
}

/** Agents see a pair's id, so it must not name a CVE. */
export function withoutCveInId(pair: Pair): Pair {
  const id = /CVE[\W_]?\d{4}[\W_]?\d{4}/i.test(pair.id) ? `pair-${digest(pair.id).slice(0, 8)}` : pair.id;
  const cve = pair.cve ?? pair.id.match(/CVE-\d{4}-\d{4,}/i)?.[0].toUpperCase();
  return { ...pair, id, cve };
}

function pairEntry(pair: Pair): Found {
  return { kind: "pairs", entry: withoutCveInId(pair) };
}

async function* datasetPairs(path: string, leaveOut: LeaveOut): AsyncGenerator<Found> {
  const samples = readDatasets([path], { notify: () => {}, onLeftOut: leaveOut, allowEmpty: true });
  for await (const { id, place, format, truth, functions, source, licence } of samples) {
    const [before, after] = functions;
    if (!after) {
      leaveOut(place, "a single function, not a pair");
      continue;
    }
    const { cwe, cve, commit, description } = truth;
    const code = { vulnerable: before.code, fixed: after.code };
    const name = format === "pairs" ? id : `${format}-${codeKey(code).slice(0, 8)}`;
    yield pairEntry({
      id: name,
      cwe: [...cwe],
      description,
      ...code,
      ...pairLanguage(before),
      cve,
      commit,
      source,
      licence,
    });
  }
}

/** The entries in one file of any kind that can be imported, told apart by content. */
export async function* entriesIn(path: string, leaveOut: LeaveOut): AsyncGenerator<Found> {
  if (/\.md$/i.test(path)) {
    const entry = certRuleOf(await readTextFile(path));
    if (entry) yield { kind: "rules", entry };
    else leaveOut(path, "not a CERT C or C++ guideline");
    return;
  }
  const isYaml = /\.ya?ml$/i.test(path);
  const first = isYaml ? [await readYamlFile(path)].flat()[0] : await firstRecordOf(path);
  const has = (...keys: string[]): boolean => isRecord(first) && keys.some((key) => key in first);
  const isTable = /\.[ct]sv$/i.test(path);
  if (has("ContentVersion")) return;
  if (isCweRecord(first) && !isTable) {
    for await (const row of recordsOf(path)) {
      const found = weaknessOf(row);
      if (found) yield { kind: "weaknesses", ...found };
      else leaveOut(row.place, "a CWE view");
    }
  } else if (isVulRagKnowledge(first)) {
    for await (const row of recordsOf(path)) yield pairEntry(vulRagPairOf(row, path));
  } else if (!isTable && has("title", "looksLike") && has("id") && !fitsDataset(first)) {
    for (const entry of await readEntries(path, entrySchemas.rules)) yield { kind: "rules", entry };
  } else if (isYaml || (!isTable && (await isEntryFile(path, first)))) {
    yield* (await readEntries(path, entrySchemas.pairs)).map(pairEntry);
  } else yield* datasetPairs(path, leaveOut);
}

/** Whether the file holds pairs in our entry format. Read as a dataset, they would lose their lessons. */
async function isEntryFile(path: string, first: unknown): Promise<boolean> {
  if (!isRecord(first) || typeof first.id !== "string" || !("vulnerable" in first)) return false;
  let fits = true;
  for await (const { value } of recordsOf(path)) {
    if (isRecord(value) && isRecord(value.lesson)) return true;
    fits &&= entrySchemas.pairs.safeParse(withoutNulls(value)).success;
  }
  return fits;
}
