import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../core/errors.js";
import { languageNamed } from "../../../core/language.js";
import type { Notify } from "../../../core/notices.js";
import type { Pair } from "../../../knowledge-bases/entries.js";
import { seededSample } from "../../eval/select.js";
import { contentOf } from "../../inputs/knowledge/merge.js";
import { withoutCveInId } from "../../inputs/knowledge/readers/file.js";
import {
  changingBases,
  checkBaseName,
  describeBase,
  hasBase,
  readBase,
  writeBase,
} from "../../inputs/knowledge/store.js";
import { notifyOnStandardError } from "../../io/terminal/status.js";
import { count } from "../../io/terminal/text.js";
import { type Item, MANIFEST_FILE } from "../../run/log/format.js";
import { notRun, openRun, type Run, type StoredRun } from "../../run/log/run.js";
import { checkNumber, type RunOptions } from "../../run/options.js";
import { estimateRun, startRun, type Work } from "../../run/start.js";
import { distillKind } from "./kind.js";
import { creditOf, type DistillResult, distillResultOf, pairsWithLessons } from "./result.js";
import { readSources } from "./sources.js";
import { pairOf } from "./task.js";

/** The flags of `vulmoot kb distill`. */
export interface DistillOptions extends Omit<RunOptions, "graph"> {
  /** The pair base to store. */
  readonly name: string;
  /** Replace a base of that name, once every pair has its lesson. */
  readonly replace?: boolean;
  /** Take a seeded sample of this many pairs. A larger sample holds every smaller one of the same seed. */
  readonly limit?: number;
  /** Picks the sample. 0 unless set. */
  readonly seed?: number;
}

/** A pair that `resumed` has logged keeps its logged source and licence, so that new credits don't count as new input. */
async function* itemsOf(pairs: AsyncIterable<Pair>, resumed: StoredRun | undefined): AsyncGenerator<Item> {
  for await (const { vulnerable, ...about } of pairs) {
    const { source, licence } = resumed?.log.has(about.id) ? pairOf(resumed.log.item(about.id)) : about;
    const subject = { id: about.id, code: vulnerable, language: languageNamed(about.language ?? "c"), startLine: 1 };
    yield { subject, about: { ...about, source, licence } };
  }
}

/** The run that `resume` goes on with. It is opened quietly: resuming warns of its damaged lines. */
function resumedRun({ resume, out }: DistillOptions): StoredRun | undefined {
  const run = resume && out !== undefined && existsSync(join(out, MANIFEST_FILE)) ? openRun(out, () => {}) : undefined;
  return run?.manifest.command === "distill" ? run : undefined;
}

/** Whether storing `pairs` under a name would lose nothing, as when the base there is this run's earlier part. */
async function losesNothing(name: string, pairs: readonly Pair[]): Promise<boolean> {
  if (!hasBase(name)) return true;
  if (pairs.length === 0 || (await describeBase(name)).kind !== "pairs") return false;
  const kept = new Set(pairs.map(contentOf));
  return (await readBase(name, "pairs")).entries.every((pair) => kept.has(contentOf(withoutCveInId(pair))));
}

async function checkName(sources: readonly string[], { name, replace }: DistillOptions, resumed?: Run): Promise<void> {
  if (typeof name !== "string") throw new InputError("name is missing: say which base the lessons are stored as.");
  checkBaseName(name);
  if (sources.includes(name) && hasBase(name))
    throw new InputError(`"${name}" is a source, which distilling never changes. Choose another --name.`);
  if (replace || !hasBase(name)) return;
  if (await losesNothing(name, resumed ? pairsWithLessons(resumed) : [])) return;
  throw new InputError(`A knowledge base named "${name}" exists. Choose another --name, or add --replace.`);
}

async function store(
  run: Run,
  pairs: readonly Pair[],
  sources: readonly string[],
  options: DistillOptions,
  notify: Notify,
): Promise<void> {
  const { name, replace } = options;
  if (pairs.length === 0) return notify({ kind: "info", message: "No pair has its lesson yet, so nothing is stored." });
  const whole = pairs.length === run.manifest.inputs.count;
  if (!(replace && whole) && !(await losesNothing(name, pairs))) {
    if (replace)
      return notify({ kind: "warning", message: `"${name}" stays as it was until every pair has its lesson.` });
    throw new Error(
      `"${name}" was stored by something else meanwhile, and stays. The lessons are in ${run.folder}: store them with --resume and another --name.`,
    );
  }
  const licences = [...new Set(pairs.flatMap(({ licence }) => licence ?? []))];
  const { path } = await writeBase({ name, kind: "pairs", sources: [...sources, creditOf(run)], licences }, pairs);
  notify({ kind: "info", message: `Stored ${count(pairs.length, "pair")} as "${name}" in ${path}` });
}

/**
 * Has a model write Vul-RAG's lesson for each pair in some pair bases or dataset files, and stores the pairs that got
 * one as a new base. It is a run like any other: `resume` finishes the rest.
 */
export async function distill(sources: string | readonly string[], options: DistillOptions): Promise<DistillResult> {
  const { name, replace: _, limit, seed = 0, ...runOptions } = options;
  const { notify = notifyOnStandardError() } = options;
  const named = [sources].flat();
  if (named.length === 0) throw new InputError("Name at least one pair base or dataset file.");
  checkNumber("limit", limit, 1);
  checkNumber("seed", seed, 0);
  const resumed = resumedRun(options);
  await checkName(named, options, resumed);
  const pairs = await readSources(named, notify);
  const items = itemsOf(seededSample(pairs, limit ?? Infinity, seed), resumed);
  const work: Work = { ...distillKind, items, settings: { limit, seed }, details: () => ({ name }) };
  if (options.dryRun) {
    const { basis, explanation } = notRun("This is a dry run.");
    const unfinished: DistillResult["unfinished"][number][] = [];
    const estimate = await estimateRun(work, runOptions, ({ subject: { id } }) =>
      unfinished.push({ id, basis, explanation }),
    );
    return { run: null, name, pairs: unfinished.length, lessons: 0, unfinished, estimate };
  }
  const run = await startRun(work, runOptions);
  await changingBases(() => store(run, pairsWithLessons(run, pairs), named, options, notify));
  return distillResultOf(run);
}
