import { basename, dirname } from "node:path";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { STUDY_FILE } from "./format.js";
import { isStudy, type StudyRun, studyRuns } from "./study-folder.js";

/** The started variants, if the path is a study or its `study.json`. It warns of the others. */
export function startedVariants(path: string, notify: Notify): StudyRun[] | undefined {
  const study = basename(path) === STUDY_FILE ? dirname(path) : path;
  if (!isStudy(study)) return undefined;
  const variants = studyRuns(study);
  const missing = variants.filter(({ started }) => !started).map(({ name }) => name);
  if (missing.length === variants.length) throw new InputError(`${study}: no variant has started.`);
  if (missing.length > 0)
    notify({ kind: "warning", message: `${study}: left out, as not started: ${missing.join("; ")}.` });
  return variants.filter(({ started }) => started);
}
