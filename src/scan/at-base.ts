import { existsSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { writeFileAtomic } from "../../core/atomic-file.js";
import { InputError } from "../../core/errors.js";
import { indexesFolder } from "../../core/folders.js";
import type { Notify } from "../../core/notices.js";
import { fileLayer, type Layer } from "../config/layers.js";
import { CONFIG_FILE } from "../config/load.js";
import { mapPaths } from "../config/places.js";
import { isInside } from "../files/inside.js";
import { systemReason } from "../files/read.js";
import type { Base } from "../git/base.js";
import { wayFrom } from "../repository/root.js";

/** Stable, so that a resumed run names the same files. Like an index, a copy is made again once the cache is cleared. */
function copiesOf({ commit }: Base): string {
  return join(indexesFolder(), "merge-bases", commit);
}

/** Copies a file or folder of the merge base out of git, and gives the copy's path. None is made if it wasn't there. */
async function copyFromBase(base: Base, way: string): Promise<string> {
  const folder = copiesOf(base);
  for (const path of base.files.keys()) {
    const copy = join(folder, path);
    const isWanted = path === way || path.startsWith(`${way}/`);
    const bytes = isWanted && isInside(folder, copy) && (await base.read(path));
    if (!bytes) continue;
    await writeFileAtomic(copy, bytes).catch((cause: unknown) => {
      const remedy = "Set XDG_CACHE_HOME to a folder that can be written";
      throw new InputError(`${folder}: ${systemReason(cause)}. ${remedy}.`, { cause });
    });
  }
  return join(folder, way);
}

/** Makes an error about a copy name the repository's file, which is the one to mend. */
export function namedAtBase(error: unknown, base: Base): unknown {
  const prefix = copiesOf(base) + sep;
  if (!(error instanceof InputError && error.message.includes(prefix))) return error;
  const where = `With --diff, it is read from the merge base, ${base.commit.slice(0, 12)}.`;
  return new InputError(`${error.message.replaceAll(prefix, "")} ${where}`, { cause: error });
}

/** The working folder's config and the files that it names, as they stood at the merge base. */
export async function layerAtBase(base: Base, notify: Notify): Promise<Layer | undefined> {
  const way = wayFrom(base.root, CONFIG_FILE);
  if (!(await base.read(way))) {
    const message = `${CONFIG_FILE} is not at the merge base, so it is not used. To use it, pass --config ${CONFIG_FILE}.`;
    if (existsSync(CONFIG_FILE)) notify({ kind: "warning", message });
    return undefined;
  }
  const copy = await copyFromBase(base, way);
  const { values } = await fileLayer(copy);
  const named: string[] = [];
  mapPaths(values, (_, path) => {
    if (isInside(dirname(copy), path)) named.push(path);
    return path;
  });
  for (const path of named) await copyFromBase(base, wayFrom(copiesOf(base), path));
  return { origin: CONFIG_FILE, values, confinedTo: dirname(copy) };
}
