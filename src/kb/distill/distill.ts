import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import type { Pair } from "../../../knowledge-bases/entries.js";
import { lowest } from "../../eval/select.js";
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
import { notRun, openRun, type Run } from "../../run/log/run.js";
import { checkNumber, type RunOptions } from "../../run/options.js";
import { estimateRun, startRun, type Work } from "../../run/start.js";
import { distillKind } from "./kind.js";
import { creditOf, type DistillResult, distillResultOf, taughtPairs } from "./result.js";
import { readSources } from "./sources.js";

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

async function* itemsOf(pairs: readonly Pair[], limit: number, seed: number): AsyncGenerator<Item> {
  for await (const { vulnerable, ...about } of lowest(pairs, limit, seed))
    yield { subject: { id: about.id, code: vulnerable, language: "c", startLine: 1 }, about };
}

/** Whether storing `pairs` under a name would lose nothing, as when the base there is this run's earlier part. */
async function losesNothing(name: string, pairs: readonly Pair[]): Promise<boolean> {
  if (!hasBase(name)) return true;
  if (pairs.length === 0 || (await describeBase(name)).kind !== "pairs") return false;
  const kept = new Set(pairs.map(digest));
  return (await readBase(name, "pairs")).entries.every((pair) => kept.has(digest(pair)));
}

async function checkName(sources: readonly string[], { name, replace, resume, out }: DistillOptions): Promise<void> {
  if (typeof name !== "string") throw new InputError("name is missing: say which base the lessons are stored as.");
  checkBaseName(name);
  if (sources.includes(name) && hasBase(name))
    throw new InputError(`"${name}" is a source, which distilling never changes. Choose another --name.`);
  if (replace || !hasBase(name)) return;
  const begun = resume && out !== undefined && existsSync(join(out, MANIFEST_FILE));
  // The run itself will warn of its damaged lines.
  if (await losesNothing(name, begun ? taughtPairs(openRun(out, () => {})) : [])) return;
  throw new InputError(`A knowledge base named "${name}" exists. Choose another --name, or add --replace.`);
}

async function store(run: Run, sources: readonly string[], options: DistillOptions, notify: Notify): Promise<void> {
  const { name, replace } = options;
  const pairs = taughtPairs(run);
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
  await checkName(named, options);
  const items = itemsOf(await readSources(named, notify), limit ?? Infinity, seed);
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
  await changingBases(() => store(run, named, options, notify));
  return distillResultOf(run);
}
