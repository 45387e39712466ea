import { basename, dirname } from "node:path";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { STUDY_FILE } from "./format.js";
import { isStudy, type StudyRun, studyRuns } from "./study-folder.js";

/** The study's folder, if the path is that or its `study.json`. */
export function studyAt(path: string): string | undefined {
  const folder = basename(path) === STUDY_FILE ? dirname(path) : path;
  return isStudy(folder) ? folder : undefined;
}

/** The started variants, if the path names a study. It warns of the others. */
export function startedVariants(path: string, notify: Notify): StudyRun[] | undefined {
  const study = studyAt(path);
  if (study === undefined) return undefined;
  const variants = studyRuns(study);
  const missing = variants.filter(({ started }) => !started).map(({ name }) => name);
  if (missing.length === variants.length) throw new InputError(`${study}: no variant has started.`);
  if (missing.length > 0)
    notify({ kind: "warning", message: `${study}: left out, as not started: ${missing.join("; ")}.` });
  return variants.filter(({ started }) => started);
}
