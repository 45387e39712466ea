import { existsSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { InputError } from "../../core/errors.js";
import { indexesFolder } from "../../core/folders.js";
import type { Notify } from "../../core/notices.js";
import { writePrivateFile } from "../../core/write-file.js";
import { configPlaces } from "../config/find.js";
import { fileLayer, type Layer } from "../config/layers.js";
import { mapPaths } from "../config/paths.js";
import type { Base } from "../inputs/git/base.js";
import { bytesOf } from "../inputs/git/changes.js";
import { relativePath } from "../inputs/repository/root.js";
import { decodeText, NOT_TEXT } from "../io/files/decode.js";
import { isInside } from "../io/files/inside.js";
import { readTextFile, systemReason } from "../io/files/read.js";
import { pathInRepository } from "./waivers.js";

/**
 * The cache folder for files copied from a merge base. It depends only on the commit, so a resumed run finds the same
 * paths.
 */
function copiesOf({ commit }: Base): string {
  return join(indexesFolder(), "merge-bases", commit);
}

/** The copy of a path, which is absolute or starts at the working folder. */
function copyOf(base: Base, path: string): string {
  return join(copiesOf(base), relativePath(base.root, path));
}

/** Copies a file or folder of the merge base out of git. No copy is made if it wasn't there. */
async function copyFromBase(base: Base, named: string, remedy: string, notify: Notify): Promise<void> {
  const [folder, subpath] = [copiesOf(base), relativePath(base.root, named)];
  const real = await base.follow(subpath);
  if (real === undefined) return;
  for (const source of base.files.keys()) {
    if (source !== real && !source.startsWith(`${real}/`)) continue;
    const path = subpath + source.slice(real.length);
    const copy = join(folder, path);
    const bytes = isInside(folder, copy) && (await base.read(source));
    if (!bytes) continue;
    await writePrivateFile(copy, bytes).catch((cause: unknown) => {
      const advice = "Set XDG_CACHE_HOME to a folder that can be written";
      throw new InputError(`${folder}: ${systemReason(cause)}. ${advice}.`, { cause });
    });
    const now = bytesOf(base.root, path);
    if (!now || now.equals(bytes) || decodeText(now) === decodeText(bytes)) continue;
    const changed = `${relativePath(".", join(base.root, path))} has changed, and counts as it stood at the merge base`;
    notify({ kind: "warning", message: `${changed}.${remedy}` });
  }
}

/** Makes an error about a copy name the repository's file, which is the one to mend. */
export function namedAtBase(error: unknown, base: Base): unknown {
  if (!(isInside(base.root, ".") && error instanceof InputError && error.message.includes(copiesOf(base))))
    return error;
  // Nearest first, so that each file is named by its shortest path from the working folder.
  const message = configPlaces()
    .map(dirname)
    .reduce(
      (text, folder) => text.replaceAll(copyOf(base, folder) + sep, folder === "." ? "" : `${folder}/`),
      error.message,
    );
  const where = `With --diff, it is read from the merge base, ${base.commit.slice(0, 12)}.`;
  return new InputError(`${message} ${where}`, { cause: error });
}

/** The nearest config that the merge base holds. One that has been added since doesn't hide it. */
async function configAtBase(base: Base, notify: Notify): Promise<string | undefined> {
  for (const place of configPlaces()) {
    if (await base.read(relativePath(base.root, place))) return place;
    const message = `${place} is not at the merge base, so it is not used. To use it, pass --config ${place}.`;
    if (existsSync(place)) notify({ kind: "warning", message });
  }
  return undefined;
}

/** The found config and the files that it names, as they stood at the merge base. */
export async function layerAtBase(base: Base, notify: Notify): Promise<Layer | undefined> {
  const config = await configAtBase(base, notify);
  if (config === undefined) return undefined;
  const remedy = ` To use it as it is now, pass --config ${config}.`;
  await copyFromBase(base, config, remedy, notify);
  const layer = await fileLayer(copyOf(base, config), resolve(dirname(config)));
  const confinedTo = copyOf(base, dirname(config));
  const named = new Map<string, string>();
  // A path outside the folder stays as it is, to be refused by its own name.
  mapPaths(layer.values, (key, path) => {
    const copy = copyOf(base, path);
    if (!isInside(confinedTo, copy)) return path;
    named.set(path, key === "guidance" ? "" : remedy);
    return copy;
  });
  for (const [path, advice] of named) await copyFromBase(base, path, advice, notify);
  return { ...layer, confinedTo };
}

/** Guidance inside the repository counts as it stood at the merge base, whoever names it. */
export async function guidanceAtBase(path: string, base: Base, notify: Notify): Promise<string | undefined> {
  const subpath = isInside(copiesOf(base), path) ? undefined : pathInRepository(base, path);
  if (subpath === undefined) return readTextFile(path);
  const bytes = await base.read(subpath);
  if (!bytes) {
    await readTextFile(path);
    notify({ kind: "warning", message: `${subpath} is not at the merge base, so agents get no guidance.` });
    return undefined;
  }
  const text = decodeText(bytes);
  if (text === undefined) throw new InputError(`${subpath} at the merge base: ${NOT_TEXT}.`);
  return text;
}
