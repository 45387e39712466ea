import { basename } from "node:path";
import { InputError } from "../../../core/errors.js";
import { digest, isRecord } from "../../../core/json.js";
import { isCFamily, languageNamed, languageTitle } from "../../../core/language.js";
import type { Notify } from "../../../core/notices.js";
import { checkNesting } from "../../io/files/limits.js";
import { type PlacedRecord, recordsIn, withFirst } from "../../io/files/records.js";
import { datasetColumns, formatOf } from "./detect.js";
import type { Draft, Source } from "./format.js";
import { withoutCveNesting } from "./formats/pairvul.js";
import { noCode, otherLanguage } from "./language.js";
import { datasetFiles } from "./paths.js";
import type { DatasetFormat, Sample } from "./sample.js";

export interface DatasetFile {
  /** Without its folder. */
  readonly name: string;
  readonly format: DatasetFormat;
  /** How many it gave. */
  readonly samples: number;
}

/** A file, a folder, or one record with the fields that a row of a file would have. */
export type DatasetInput = string | object;

export interface ReadOptions {
  readonly notify: Notify;
  /** Only samples in this language, which is also that of a record that states none. C and C++ count as one. */
  readonly language?: string | undefined;
  /** Accept files whose every record is left out. */
  readonly allowEmpty?: boolean;
  /** Called when a file has been read to its end. */
  readonly onFile?: ((file: DatasetFile) => void) | undefined;
  /** Called for each valid record that gives no sample, such as one with no code. */
  readonly onLeftOut?: ((place: string, reason: string) => void) | undefined;
}

/**
 * A unique id. A user's own is kept. Published datasets repeat their ids, so a digest of the sample's content is added,
 * which doesn't depend on the other files or on their order.
 */
function uniqueId({ name, format, truth, functions }: Draft, taken: Set<string>): string {
  const own = format === "pairs" || format === "functions" ? name : undefined;
  const halves = functions.map(({ code, vulnerable }) => [code.replace(/\r\n?/g, "\n"), vulnerable]);
  const stem = own ?? [format, name].filter(Boolean).join("-");
  const marked = `${stem}-${digest([halves, truth.cwe, truth.cve]).slice(0, 8)}`;
  let id = own !== undefined && !taken.has(own) ? own : marked;
  for (let copy = 2; taken.has(id); copy++) id = `${marked}-${copy}`;
  taken.add(id);
  return id;
}

async function* inMemory(inputs: readonly DatasetInput[]): AsyncGenerator<PlacedRecord> {
  for (const [index, value] of inputs.entries()) {
    const place = `samples[${index}]`;
    if (typeof value === "string") continue;
    if (!isRecord(value))
      throw new InputError(`${place}: it must be a path, or an object such as { vulnerable, fixed }.`);
    checkNesting(value, place);
    yield { value, place };
  }
}

/** Why a sample is left out, if it is. */
function objectionTo({ functions }: Draft, wanted: string | undefined): string | undefined {
  if (functions.some(({ code }) => !/\S/.test(code))) return noCode;
  if (wanted === undefined || functions[0].language === wanted) return undefined;
  if (!isCFamily(wanted)) return `not ${languageTitle(wanted)}`;
  return isCFamily(functions[0].language) ? undefined : otherLanguage;
}

async function* draftsIn(
  path: string,
  given: AsyncGenerator<PlacedRecord>,
  leaveOut: Source["leaveOut"],
  options: ReadOptions,
): AsyncGenerator<Draft> {
  const language = options.language === undefined ? undefined : languageNamed(options.language);
  const records = withoutCveNesting(given);
  try {
    const first = await records.next();
    if (first.done) throw new InputError(`${path}: it holds no records.`);
    const format = formatOf(first.value, path);
    const name = basename(path);
    let [samples, layout] = [0, format.name];
    for await (const draft of format.read(withFirst(first.value, records), { fileName: name, language, leaveOut })) {
      const reason = objectionTo(draft, language);
      if (reason) {
        leaveOut(draft.place, reason);
        continue;
      }
      samples++;
      layout = draft.format;
      yield draft;
    }
    options.onFile?.({ name, format: layout, samples });
  } finally {
    await records.return(undefined);
  }
}

/**
 * The samples in files, folders and records, one at a time. A broken record throws an `InputError` when it is reached,
 * so read to the end before spending anything.
 */
export async function* readDatasets(inputs: readonly DatasetInput[], options: ReadOptions): AsyncGenerator<Sample> {
  if (inputs.length === 0) throw new InputError("Name at least one dataset file or folder.");
  const ids = new Set<string>();
  const leftOut = new Map<string, number>();
  const unchanged: string[] = [];
  let firstEmpty: string | undefined;
  const leaveOut: Source["leaveOut"] = (place, reason) => {
    leftOut.set(reason, (leftOut.get(reason) ?? 0) + 1);
    if (reason === noCode) firstEmpty ??= place;
    options.onLeftOut?.(place, reason);
  };
  const paths = inputs.filter((input) => typeof input === "string");
  const parts = (await datasetFiles(paths)).map((path) => ({
    path,
    records: recordsIn(path, { columns: datasetColumns }),
  }));
  if (paths.length < inputs.length) parts.push({ path: "samples", records: inMemory(inputs) });
  for (const { path, records } of parts) {
    for await (const draft of draftsIn(path, records, leaveOut, options)) {
      const { name: _, ...sample } = draft;
      if (sample.functions[0].code === sample.functions[1]?.code) unchanged.push(sample.place);
      yield { id: uniqueId(draft, ids), ...sample };
    }
  }
  const counts = [...leftOut]
    .map(([reason, count]) => `${count} ${reason}${reason === noCode ? `, first at ${firstEmpty}` : ""}`)
    .join("; ");
  if (ids.size === 0 && !options.allowEmpty)
    throw new InputError(`${paths.join(", ") || "samples"}: every record was left out: ${counts}.`);
  if (counts) options.notify({ kind: "info", message: `Records left out: ${counts}.` });
  if (unchanged.length > 0) {
    const message = `Pairs with the same code in both halves: ${unchanged.length}, first at ${unchanged[0]}. They are kept.`;
    options.notify({ kind: "warning", message });
  }
}
