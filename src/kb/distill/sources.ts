import { existsSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import type { Pair } from "../../../knowledge-bases/entries.js";
import { isPath } from "../../config/paths.js";
import { loadPairs } from "../../config/setup/knowledge.js";
import { pairLanguage } from "../../inputs/datasets/language.js";
import { readDatasets } from "../../inputs/datasets/read.js";
import { createCollection } from "../../inputs/knowledge/merge.js";
import { BUILT_IN, hasBase } from "../../inputs/knowledge/store.js";
import { count } from "../../io/terminal/text.js";

/** Starts the part of a pair's `source` that names the model behind its lesson. */
export const CREDIT = "lesson written by ";

function withoutLesson({ lesson: _, ...pair }: Pair): Pair {
  const parts = pair.source?.split("; ").filter((part) => !part.startsWith(CREDIT));
  return { ...pair, source: parts?.join("; ") || undefined };
}

async function pairsInFiles(path: string, notify: Notify): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for await (const sample of readDatasets([path], { notify })) {
    const { id, place, truth, functions, source = basename(path), licence } = sample;
    const [{ code: vulnerable }, fix] = functions;
    if (!fix) throw new InputError(`${place}: this function has no fixed version, and a lesson needs both.`);
    const { cwe, cve, commit, description } = truth;
    pairs.push({
      id,
      cwe: [...cwe],
      cve,
      commit,
      description,
      vulnerable,
      fixed: fix.code,
      ...pairLanguage(fix),
      source,
      licence,
    });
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
