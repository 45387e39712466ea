import { basename } from "node:path";
import { InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import { recordsIn, withFirst } from "../../io/files/records.js";
import { datasetColumns, formatOf } from "./detect.js";
import type { Draft, Source } from "./format.js";
import { withoutCveNesting } from "./formats/pairvul.js";
import { datasetFiles } from "./paths.js";
import type { DatasetFormat, Sample } from "./sample.js";

export interface DatasetFile {
  /** Without its folder. */
  readonly name: string;
  readonly format: DatasetFormat;
  /** How many it gave. */
  readonly samples: number;
}

export interface ReadOptions {
  readonly notify: Notify;
  /** Accept files whose every record is left out. */
  readonly allowEmpty?: boolean;
  /** Called when a file has been read to its end. */
  readonly onFile?: ((file: DatasetFile) => void) | undefined;
  /** Called for each valid record that gives no sample, such as one in another language. */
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

async function* draftsIn(path: string, leaveOut: Source["leaveOut"], { onFile }: ReadOptions): AsyncGenerator<Draft> {
  const records = withoutCveNesting(recordsIn(path, { columns: datasetColumns }));
  try {
    const first = await records.next();
    if (first.done) throw new InputError(`${path}: it holds no records.`);
    const format = formatOf(first.value, path);
    const name = basename(path);
    let samples = 0;
    for await (const draft of format.read(withFirst(first.value, records), { fileName: name, leaveOut })) {
      samples++;
      yield draft;
    }
    onFile?.({ name, format: format.name, samples });
  } finally {
    await records.return(undefined);
  }
}

/**
 * The samples in dataset files and folders, one at a time. A broken record throws an `InputError` when it is reached,
 * so read to the end before spending anything.
 */
export async function* readDatasets(paths: readonly string[], options: ReadOptions): AsyncGenerator<Sample> {
  if (paths.length === 0) throw new InputError("Name at least one dataset file or folder.");
  const ids = new Set<string>();
  const leftOut = new Map<string, number>();
  const unchanged: string[] = [];
  const leaveOut: Source["leaveOut"] = (place, reason) => {
    leftOut.set(reason, (leftOut.get(reason) ?? 0) + 1);
    options.onLeftOut?.(place, reason);
  };
  for (const path of await datasetFiles(paths)) {
    for await (const draft of draftsIn(path, leaveOut, options)) {
      const { place, format, truth, date, functions } = draft;
      if (functions[0].code === functions[1]?.code) unchanged.push(place);
      yield { id: uniqueId(draft, ids), place, format, truth, date, functions };
    }
  }
  const counts = [...leftOut].map(([reason, count]) => `${count} ${reason}`).join("; ");
  if (ids.size === 0 && !options.allowEmpty)
    throw new InputError(`${paths.join(", ")}: every record was left out: ${counts}.`);
  if (counts) options.notify({ kind: "info", message: `Records left out: ${counts}.` });
  if (unchanged.length > 0) {
    const message = `Pairs with the same code in both halves: ${unchanged.length}, first at ${unchanged[0]}. They are kept.`;
    options.notify({ kind: "warning", message });
  }
}
