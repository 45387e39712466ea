import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cacheFolder } from "../../core/folders.js";
import type { Notify } from "../../core/notices.js";
import { fileLayer, type Layer } from "../config/layers.js";
import { CONFIG_FILE } from "../config/load.js";
import { mapPaths } from "../config/places.js";
import { isInside } from "../files/inside.js";
import type { Base } from "../git/base.js";
import { wayFrom } from "../repository/root.js";

/** Stable, so that a resumed run names the same files. */
function copiesOf({ commit }: Base): string {
  return join(cacheFolder(), "merge-bases", commit);
}

/** Copies a file or folder of the merge base out of git, and gives the copy's path. None is made if it wasn't there. */
export async function copyFromBase(base: Base, way: string): Promise<string> {
  const folder = copiesOf(base);
  for (const path of base.files.keys()) {
    const copy = join(folder, path);
    const isWanted = path === way || path.startsWith(`${way}/`);
    const bytes = isWanted && isInside(folder, copy) && (await base.read(path));
    if (!bytes) continue;
    await mkdir(dirname(copy), { recursive: true });
    const partial = join(folder, randomUUID());
    await writeFile(partial, bytes);
    await rename(partial, copy);
  }
  return join(folder, way);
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
