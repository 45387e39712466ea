import { existsSync } from "node:fs";
import { access, constants } from "node:fs/promises";
import { dirname, isAbsolute, resolve, sep } from "node:path";
import { z } from "zod";
import type { Decision } from "../../../core/decision.js";
import { InputError } from "../../../core/errors.js";
import { isRecord } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import { writeUserFile } from "../../../core/write-file.js";
import { rootOf } from "../../inputs/repository/root.js";
import { decodeText } from "../../io/files/decode.js";
import { isInside } from "../../io/files/inside.js";
import { readTextFile, throwFileError } from "../../io/files/read.js";
import { parseJson } from "../../io/files/structured.js";
import { validate } from "../../io/files/validate.js";
import { findingStatusOf, type ScanAbout, summaryOf } from "./finding-status.js";

const VERSION = 1;

const entrySchema = z.strictObject({
  path: z.string().min(1),
  function: z.string().min(1),
  fingerprint: z.string().regex(/^[0-9a-f]{32}$/, "expected 32 hexadecimal digits"),
  cwe: z.array(z.string()).default([]),
});
const fileSchema = z.strictObject({
  version: z.number().refine((version) => version === VERSION, `expected ${VERSION}`),
  findings: z.array(entrySchema),
});

type Entry = z.infer<typeof entrySchema>;

/** Accepted findings by fingerprint: a function is in the baseline if `baseline.has(fingerprintOf(path, fn))`. */
export type Baseline = ReadonlyMap<string, Entry>;

/** An entry whose file was renamed. */
export type Move = { readonly from: Entry; readonly to: Entry };

interface Scanned {
  readonly run: string | null;
  readonly results: readonly (Decision & ScanAbout & { readonly path: string; readonly function: string })[];
  readonly skipped: readonly { readonly path: string }[];
  readonly diff?: string;
}

/** Reads a baseline file's content. `place` names it in an `InputError`. */
export function readBaseline(content: string | Uint8Array, place: string): Baseline {
  const text = decodeText(Buffer.from(content));
  if (text === undefined) throw new InputError(`${place}: it is a binary file, not a baseline.`);
  if (text.trim() === "") throw new InputError(`${place}: it is empty, not a baseline.`);
  const value = parseJson(text, place);
  if (isRecord(value) && typeof value.version === "number" && value.version > VERSION)
    throw new InputError(`${place}: it is a version ${value.version} baseline, which needs a newer vulmoot.`);
  return new Map(validate(fileSchema, value, place).findings.map((entry) => [entry.fingerprint, entry]));
}

/** One entry a line, in an order that depends on no locale. */
function baselineText(baseline: Baseline): string {
  const rows = [...baseline.values()].map((entry) => `\n    ${JSON.stringify(entry)}`).sort();
  return `{\n  "version": ${VERSION},\n  "findings": [${rows.join(",")}\n  ]\n}\n`;
}

/** Whether a baseline may serve several repositories, in which one path then names several files. */
function isShared(baselinePath: string, { results }: Scanned): boolean {
  const { folder, only } = rootOf([...new Set(results.map(({ path }) => path))]);
  return !only && !isInside(folder, ".") && !isInside(folder, baselinePath);
}

function updated(old: Baseline, { results, skipped, diff }: Scanned, shared: boolean): Baseline {
  const entries = new Map(old);
  const nameOf = (path: string, name: string): string => `${path}\0${name}`;
  // By path and name: whether every overload got a clear verdict, so that entries for older code can be removed.
  const allDecided = new Map<string, boolean>();
  // By fingerprint: whether every function with it was found benign. Copies under #if and #else share one.
  const allBenign = new Map<string, boolean>();
  const partial = new Set(skipped.map(({ path }) => path));
  for (const result of results) {
    const { path, repositoryPath = path, function: name, fingerprint = "" } = result;
    const [key, status] = [nameOf(repositoryPath, name), findingStatusOf(result)];
    // The path of standard input or of a pipe, such as /dev/fd/63, stands for other code each time.
    const namesOneFile = !shared && repositoryPath !== "-" && !isAbsolute(repositoryPath);
    const isWhole = namesOneFile && diff === undefined && !partial.has(path);
    allDecided.set(key, isWhole && status !== "unknown" && status !== "contested" && allDecided.get(key) !== false);
    allBenign.set(fingerprint, status === "benign" && allBenign.get(fingerprint) !== false);
  }
  for (const { path, function: name, fingerprint } of old.values())
    if (allBenign.get(fingerprint) ?? allDecided.get(nameOf(path, name))) entries.delete(fingerprint);
  for (const result of results) {
    const { path, repositoryPath = path, function: name, verdict, suppression, cwe } = result;
    if (verdict !== "vulnerable" || suppression) continue;
    for (const fingerprint of [result.fingerprint, result.changeFingerprint])
      if (fingerprint)
        entries.set(fingerprint, old.get(fingerprint) ?? { path: repositoryPath, function: name, fingerprint, cwe });
  }
  return entries;
}

/** The baseline that `writeBaseline` would update. */
export async function existingBaseline(path: string): Promise<Baseline> {
  return existsSync(path) ? readBaseline(await readTextFile(path), path) : new Map();
}

/** Throws if `writeBaseline` would fail. Call it before a scan, while nothing has been spent. */
export async function checkWritableBaseline(path: string): Promise<void> {
  await existingBaseline(path);
  let folder = dirname(resolve(path));
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  // The separator makes a file in the folder's place an error.
  await access(folder + sep, constants.W_OK).catch(throwFileError(path));
}

/**
 * Accepts a scan's findings into the baseline at `path`. Only a verdict adds or removes an entry, so what was unknown,
 * contested, skipped or out of scope stays as it was. `notify` gets the counts, and any warning.
 */
export async function writeBaseline(
  path: string,
  scan: Scanned,
  notify?: Notify,
  moves: readonly Move[] = [],
): Promise<void> {
  if (scan.run === null) throw new InputError(`${path}: a dry run has no findings to write to a baseline.`);
  const old = new Map(await existingBaseline(path));
  for (const { from, to } of moves) if (old.delete(from.fingerprint)) old.set(to.fingerprint, to);
  const entries = updated(old, scan, isShared(path, scan));
  await writeUserFile(path, baselineText(entries)).catch(throwFileError(path));
  const kept = [...entries.keys()].filter((fingerprint) => old.has(fingerprint)).length;
  const { unknown, skipped } = summaryOf(scan);
  const counts = `${entries.size - kept} added, ${old.size - kept} removed, ${kept} kept${moves.length > 0 ? ` (${moves.length} moved)` : ""}`;
  notify?.({ kind: "info", message: `Wrote the baseline ${path}: ${counts}.` });
  if (unknown + skipped === 0) return;
  const message = `The scan was incomplete (${unknown} unknown, ${skipped} skipped). For that code, ${path} is as it was.`;
  notify?.({ kind: "warning", message });
}
