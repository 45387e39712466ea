import { lstatSync, mkdirSync, rmSync } from "node:fs";
import { chmod, mkdir, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** The mode of a file that holds users' code, or anything made from it. */
export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

type Content = string | Uint8Array | Iterable<string>;

/** The library takes no stream and misses a short write on a full disk, so the content goes into its temporary file here. */
function replace(path: string, content: Content, mode: number | undefined): Promise<void> {
  const tmpfileCreated = async (temporary: string): Promise<void> => {
    if (mode !== undefined) await chmod(temporary, mode | 0o200);
    await writeFile(temporary, content);
  };
  return writeFileAtomic(path, "", { ...(mode !== undefined && { mode }), tmpfileCreated });
}

/** Writes a file that the user named, whole or not at all. One that exists keeps its mode, and a link stays a link. */
export async function writeUserFile(path: string, content: Content, modeIfNew?: number): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await replace(path, content, (await stat(path).catch(() => undefined))?.mode ?? modeIfNew);
}

/** Writes a file of vulmoot's own, whole or not at all, for its owner alone. A link is replaced, as it may be a stranger's. */
export async function writePrivateFile(path: string, content: Content): Promise<void> {
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(path);
  await replace(path, content, PRIVATE_FILE);
}
