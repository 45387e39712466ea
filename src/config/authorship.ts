import { existsSync, realpathSync, statSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "../../core/errors.js";
import { dataFolder } from "../../core/folders.js";
import { digest } from "../../core/json.js";
import { systemReason } from "../io/files/read.js";

/**
 * The file that says "this user's init wrote the config in `folder`". It lies in the user's data folder, so a cloned
 * repository can't supply one. Its name comes from the folder's path, inode and creation time: editing the config
 * keeps the record, and another folder that is later put at the same path doesn't inherit it.
 */
function recordOf(folder: string): string {
  const { ino, birthtimeNs } = statSync(folder, { bigint: true });
  return join(dataFolder(), "own-configs", digest([realpathSync(folder), `${ino}`, `${birthtimeNs}`]));
}

/** Notes that this user's `init` wrote the config in `folder`. */
export async function recordOwnConfig(folder: string): Promise<void> {
  const record = recordOf(folder);
  try {
    await mkdir(dirname(record), { recursive: true, mode: 0o700 });
    await writeFile(record, `${realpathSync(folder)}\n`, { mode: 0o600 });
  } catch (cause) {
    const outcome = "The config is written, but not recorded as yours: name it with --config when you scan";
    throw new InputError(`${dirname(record)}: ${systemReason(cause)}. ${outcome}.`, { cause });
  }
}

export function hasOwnConfig(folder: string): boolean {
  return existsSync(recordOf(folder));
}
