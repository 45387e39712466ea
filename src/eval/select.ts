import { InputError } from "../../core/errors.js";
import { digest } from "../../core/json.js";
import type { Notify } from "../../core/notices.js";
import type { Sample } from "../inputs/datasets/sample.js";
import { count } from "../io/wording.js";
import type { EvalSettings } from "./about.js";
import { dayOf } from "./dates.js";

/** A sample without a date may be of any age, so it is left out. */
async function* datedSince(samples: AsyncIterable<Sample>, since: string, notify: Notify): AsyncGenerator<Sample> {
  let [kept, older, undated, firstUndated] = [0, 0, 0, ""];
  for await (const sample of samples) {
    if (sample.date === undefined) {
      undated++;
      firstUndated ||= sample.place;
    } else if (dayOf(sample.date, sample.place) < since) older++;
    else {
      kept++;
      yield sample;
    }
  }
  const noDate = undated > 0 ? `Left out ${count(undated, "sample")} with no "date", first at ${firstUndated}.` : "";
  const tooOld = older > 0 ? `Left out ${count(older, "sample")} from before ${since}.` : "";
  if (kept === 0)
    throw new InputError(`Nothing in the data is dated ${since} or later. ${`${tooOld} ${noDate}`.trim()}`);
  if (tooOld) notify({ kind: "info", message: tooOld });
  if (noDate) notify({ kind: "warning", message: noDate });
}

async function* withCwe(samples: AsyncIterable<Sample>, wanted: readonly string[]): AsyncGenerator<Sample> {
  const seen = new Set<string>();
  for await (const sample of samples) {
    const [cwe] = sample.truth.cwe;
    if (cwe === undefined) continue;
    seen.add(cwe);
    if (wanted.includes(cwe)) yield sample;
  }
  const missing = wanted.filter((cwe) => !seen.has(cwe));
  if (missing.length === 0) return;
  const present = [...seen].sort((a, b) => a.localeCompare(b, "en", { numeric: true })).join(", ");
  throw new InputError(`Nothing in the data is filed under ${missing.join(" or ")}. It has ${present || "no CWEs"}.`);
}

/** The `limit` samples whose hash of seed and id is lowest, in input order. A larger limit includes a smaller one's. */
export async function* seededSample<Some extends { readonly id: string }>(
  samples: AsyncIterable<Some> | Iterable<Some>,
  limit: number,
  seed: number,
): AsyncGenerator<Some> {
  const kept: { sample: Some; hash: string; position: number }[] = [];
  const trim = (): void => void kept.sort((a, b) => (a.hash < b.hash ? -1 : 1)).splice(limit);
  let position = 0;
  for await (const sample of samples) {
    kept.push({ sample, hash: digest([seed, sample.id]), position: position++ });
    if (kept.length >= 2 * limit) trim();
  }
  trim();
  for (const { sample } of kept.sort((a, b) => a.position - b.position)) yield sample;
}

/** Filters by date and CWE, then samples. Every record is read either way, so a broken one is always found. */
export function select(
  samples: AsyncIterable<Sample>,
  { since, cwe, limit, seed }: EvalSettings,
  notify: Notify,
): AsyncIterable<Sample> {
  const recent = since ? datedSince(samples, since, notify) : samples;
  const filtered = cwe ? withCwe(recent, cwe) : recent;
  return limit === undefined ? filtered : seededSample(filtered, limit, seed);
}
