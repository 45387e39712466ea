import { basename, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import { openWholeRun, type StoredRun } from "../run/log/run.js";
import { studyAt, studyRuns } from "../run/log/study-folder.js";
import { kindOf } from "../run-kinds.js";

export interface NamedRun {
  readonly name: string;
  readonly run: StoredRun;
  /** Whether it is a baseline of a study, which is reported alone. */
  readonly baseline?: boolean | undefined;
}

export interface Sources {
  readonly runs: readonly NamedRun[];
  /** A study's variants that have no run yet. */
  readonly notStarted: readonly string[];
  /** The folder of each run and study that was named. */
  readonly folders: readonly string[];
}

/** Opens each run, and each variant of each study, once and under a name of its own. */
export async function openSources(paths: readonly string[], notify: Notify): Promise<Sources> {
  if (paths.length === 0) throw new InputError("Name at least one run or study to report.");
  const runs: NamedRun[] = [];
  const notStarted: string[] = [];
  const folders: string[] = [];
  const add = (wanted: string, run: StoredRun, baseline?: boolean): void => {
    if (runs.some((other) => other.run.folder === run.folder)) return;
    let name = wanted;
    for (let number = 2; runs.some((other) => other.name === name); number++) name = `${wanted} (${number})`;
    runs.push({ name, run, baseline });
  };
  for (const path of paths) {
    const study = studyAt(path);
    if (study !== undefined) {
      folders.push(resolve(study));
      for (const { name, folder, started, baseline } of studyRuns(study)) {
        if (started) add(name, openWholeRun(folder, notify), baseline && paths.length === 1);
        else notStarted.push(name);
      }
      continue;
    }
    const run = openWholeRun(path, notify);
    const { command } = run.manifest;
    if ((await kindOf(run.manifest)).task)
      throw new InputError(`${run.folder} was made by ${command}, so it holds no debate.`);
    folders.push(run.folder);
    add(basename(run.folder), run);
  }
  if (runs.length === 0) throw new InputError(`${paths.join(", ")}: no variant has started, so there is no debate.`);
  return { runs, notStarted, folders };
}
