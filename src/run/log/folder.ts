import { randomBytes } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, join, resolve } from "node:path";
import { codeOf, InputError } from "../../../core/errors.js";
import { dataFolder } from "../../../core/folders.js";
import { PRIVATE_FILE, writePrivateFile } from "../../../core/write-file.js";
import { linesIn } from "../../io/files/lines.js";
import { isLockFile, lockRun } from "../../io/files/lock.js";
import { systemReason } from "../../io/files/read.js";
import { EVENTS_FILE, MANIFEST_FILE, type Manifest } from "./format.js";
import type { StudyManifest } from "./study-folder.js";

const IGNORE_FILE = ".gitignore";
const IGNORE_ALL = "# A run of vulmoot holds the code that it reviewed.\n*\n";

/** A run's folder, held by this process. */
export interface Claim {
  readonly folder: string;
  /** There is a run in it already. */
  readonly resumed: boolean;
  /** Unlocks it. A folder in which no run got started is left as it was found. */
  release(): void;
}

function newRunFolder(): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return join(dataFolder(), "runs", `${time}-${randomBytes(3).toString("hex")}`);
}

/** `run.json` is written once the inputs are logged, so a log of inputs alone is a start that was cut short. */
function holdsOnlyInputs(folder: string): boolean {
  const starts = ['{"type":"subject"', '{"type":"text"'];
  for (const { text } of linesIn(join(folder, EVENTS_FILE)))
    if (!starts.some((start) => text.startsWith(start) || start.startsWith(text))) return false;
  return true;
}

/** What a start that was killed may have left: a lock, the ignore file, or a manifest's temporary file. */
function isLeftOver(folder: string, name: string): boolean {
  if (name === IGNORE_FILE) return readFileSync(join(folder, name), "utf8") === IGNORE_ALL;
  return isLockFile(name) || /^(run|study)\.json\.\d+$/.test(name);
}

function setMode(folder: string, mode: number): void {
  try {
    chmodSync(folder, mode);
  } catch (error) {
    // Another user's folder, such as a mounted one, can't be changed. Each file of the run is still private.
    if (!["EPERM", "ENOTSUP"].includes(codeOf(error) ?? "")) throw error;
  }
}

/** Hides a folder from other users and from git, and gives the function that undoes that. */
function makePrivate(folder: string): () => void {
  const { mode } = statSync(folder);
  const ignoreFile = join(folder, IGNORE_FILE);
  setMode(folder, mode & ~0o077);
  if (!readdirSync(folder).includes(IGNORE_FILE)) writeFileSync(ignoreFile, IGNORE_ALL, { mode: PRIVATE_FILE });
  return () => {
    rmSync(ignoreFile, { force: true });
    setMode(folder, mode);
  };
}

function checkUnused(folder: string, resume: boolean | undefined, marker: string): void {
  const names = readdirSync(folder).filter((name) => !isLeftOver(folder, name));
  if (names.length === 0) return;
  if (names.join() === EVENTS_FILE && holdsOnlyInputs(folder)) rmSync(join(folder, EVENTS_FILE));
  else if (resume || !names.includes(marker)) {
    throw new InputError(`${folder} is not empty and holds no ${marker}. Name an empty or new folder with --out.`);
  } else {
    const advice = resume === undefined ? "Name" : "Go on with it by --resume, or name";
    throw new InputError(`${folder} holds a ${basename(marker, ".json")} already. ${advice} another --out.`);
  }
}

/**
 * Creates, locks and hides a run's folder. With `resume`, a folder that holds no run yet starts one; it is `undefined`
 * for a command that can't resume. `marker` is the file that exists once the run or study has started.
 */
export function claimFolder(out: string | undefined, resume: boolean | undefined, marker = MANIFEST_FILE): Claim {
  if (resume && out === undefined) throw new InputError("--resume needs --out, the folder of the run to go on with.");
  const folder = resolve(out ?? newRunFolder());
  const refusal = (cause: unknown): InputError =>
    cause instanceof InputError
      ? cause
      : new InputError(`${folder}: can't write a run there: ${systemReason(cause)}. Name another --out.`, { cause });
  let created: boolean;
  let unlock: () => void;
  try {
    created = mkdirSync(folder, { recursive: true }) !== undefined;
    unlock = lockRun(folder);
  } catch (cause) {
    throw refusal(cause);
  }
  const started = (): boolean => existsSync(join(folder, marker));
  const resumed = !!resume && started();
  let undoPrivate: () => void;
  try {
    if (!resumed) checkUnused(folder, resume, marker);
    undoPrivate = makePrivate(folder);
  } catch (cause) {
    unlock();
    throw refusal(cause);
  }
  const release = (): void => {
    const abandoned = !resumed && !started() && existsSync(folder);
    if (abandoned) {
      rmSync(join(folder, EVENTS_FILE), { force: true });
      undoPrivate();
    }
    unlock();
    if (abandoned && created && readdirSync(folder).length === 0) rmdirSync(folder);
  };
  return { folder, resumed, release };
}

export async function writeManifest(
  folder: string,
  manifest: Manifest | StudyManifest,
  name = MANIFEST_FILE,
): Promise<void> {
  const path = join(folder, name);
  await writePrivateFile(path, `${JSON.stringify(manifest, null, 2)}\n`).catch((cause: unknown) => {
    throw new InputError(`${path}: ${systemReason(cause)}.`, { cause });
  });
}
