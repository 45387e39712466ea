import { existsSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import type { Pair } from "../../../knowledge-bases/entries.js";
import { isPath } from "../../config/paths.js";
import { loadPairs } from "../../config/setup/knowledge.js";
import { datasetColumns } from "../../inputs/datasets/detect.js";
import { datasetFiles } from "../../inputs/datasets/paths.js";
import { readDatasets } from "../../inputs/datasets/read.js";
import { createCollection } from "../../inputs/knowledge/merge.js";
import { BUILT_IN, hasBase } from "../../inputs/knowledge/store.js";
import { fieldOf } from "../../io/files/fields.js";
import { recordsIn } from "../../io/files/records.js";
import { count } from "../../io/terminal/text.js";

/** Starts the part of a pair's `source` that names the model behind its lesson. */
export const CREDIT = "lesson written by ";

type Credit = Pick<Pair, "source" | "licence">;

function withoutLesson({ lesson: _, ...pair }: Pair): Pair {
  const parts = pair.source?.split("; ").filter((part) => !part.startsWith(CREDIT));
  return { ...pair, source: parts?.join("; ") || undefined };
}

/** The `source` and `licence` that each record states, by its place. A dataset's samples don't carry them. */
async function statedCredits(path: string): Promise<Map<string, Credit>> {
  const credits = new Map<string, Credit>();
  for (const file of await datasetFiles([path])) {
    for await (const { value, place } of recordsIn(file, { columns: datasetColumns })) {
      const text = (name: string): string | undefined => {
        const field = fieldOf(value, name);
        return (typeof field === "string" && field.trim()) || undefined;
      };
      credits.set(place, { source: text("source"), licence: text("licence") ?? text("license") });
    }
  }
  return credits;
}

async function pairsInFiles(path: string, notify: Notify): Promise<Pair[]> {
  const pairs: Pair[] = [];
  let credits: Map<string, Credit> | undefined;
  for await (const { id, place, format, truth, functions } of readDatasets([path], { notify })) {
    const [{ code: vulnerable }, fix] = functions;
    if (!fix) throw new InputError(`${place}: this function has no fixed version, and a lesson needs both.`);
    const { cwe, cve, commit, description } = truth;
    if (format === "pairs") credits ??= await statedCredits(path);
    const { source = basename(path), licence } = credits?.get(place) ?? {};
    pairs.push({ id, cwe: [...cwe], cve, commit, description, vulnerable, fixed: fix.code, source, licence });
  }
  return pairs;
}

/** The pairs of bases and dataset files, each once, and without any lesson that it has there. */
export async function readSources(sources: readonly string[], notify: Notify): Promise<Pair[]> {
  const pairs = createCollection("pairs");
  let [duplicates, unchanged, withLesson] = [0, 0, 0];
  for (const source of new Set(sources)) {
    const isBase = source === BUILT_IN.pairs || hasBase(source) || !(isPath(source) || existsSync(source));
    for (const pair of await (isBase ? loadPairs(source, "source") : pairsInFiles(source, notify))) {
      if (pair.vulnerable.trim() === pair.fixed.trim()) unchanged++;
      else if (pairs.add(withoutLesson(pair)) !== "added") duplicates++;
      else if (pair.lesson) withLesson++;
    }
  }
  if (pairs.entries.length === 0)
    throw new InputError(`${sources.join(", ")}: there is no pair with a fix to learn from.`);
  const notes = [
    duplicates > 0 && `Merged ${count(duplicates, "duplicate pair")}.`,
    unchanged > 0 && `Left out ${count(unchanged, "pair")} with the same code in both halves.`,
    withLesson > 0 &&
      `Lessons are written afresh, also for the ${count(withLesson, "pair")} with one. The sources don't change.`,
  ];
  for (const message of notes) if (message) notify({ kind: "info", message });
  return pairs.entries;
}
