import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { validate } from "../../io/files/validate.js";
import { MANIFEST_FILE, STUDY_FILE } from "./format.js";
import { readMarker } from "./run.js";

const studyManifestSchema = z.object({
  format: z.literal(1, "this format is not one that this version reads. Upgrade vulmoot"),
  version: z.string(),
  name: z.string(),
  /** A plain name, so that an untrusted `study.json` can't name a path outside its folder. */
  variants: z.array(
    z.object({ name: z.string(), folder: z.string().regex(/^[a-z\d][a-z\d-]*$/), baseline: z.boolean().optional() }),
  ),
});

/** The content of `study.json`. */
export type StudyManifest = z.infer<typeof studyManifestSchema>;

/** A variant of a study, and where its run lies. */
export interface StudyRun {
  readonly name: string;
  readonly folder: string;
  /** Whether other variants are tested against it. */
  readonly baseline?: boolean | undefined;
  /** Whether the folder holds a run yet. */
  readonly started: boolean;
}

export function isStudy(folder: string): boolean {
  return existsSync(join(folder, STUDY_FILE));
}

export function readStudyManifest(folder: string): StudyManifest {
  return validate(studyManifestSchema, readMarker(folder, STUDY_FILE, "study"), join(folder, STUDY_FILE));
}

/** The variants in a study's folder, in the order of its table. `loadRun` opens each that is started. */
export function studyRuns(study: string): StudyRun[] {
  return readStudyManifest(study).variants.map(({ folder, ...variant }) => ({
    ...variant,
    folder: resolve(study, folder),
    started: existsSync(join(study, folder, MANIFEST_FILE)),
  }));
}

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
