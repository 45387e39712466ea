import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import { relativePath, workTreeOf } from "../inputs/repository/root.js";
import { isInside } from "../io/files/inside.js";
import { hasOwnConfig } from "./authorship.js";
import { fileLayer, type Layer } from "./layers.js";

export const CONFIG_FILE = "vulmoot.config.yaml";

/** Where a config may be, nearest first: in the working folder, then in each folder above it in its git work tree. */
export function configPlaces(): string[] {
  const root = workTreeOf(process.cwd()) ?? process.cwd();
  const upFrom = (folder: string): string[] => (folder === root ? [folder] : [folder, ...upFrom(dirname(folder))]);
  return upFrom(process.cwd()).map((folder) => relativePath(".", join(folder, CONFIG_FILE)));
}

/** The nearest config, if there is one. Someone else may have written it, so it is not trusted. */
export async function foundLayer(): Promise<Layer | undefined> {
  const path = configPlaces().find((place) => existsSync(place));
  if (path === undefined) return undefined;
  const folder = resolve(dirname(path));
  if (!isInside(folder, path)) {
    throw new InputError(`${path} links to a file outside this folder. To read it, pass --config ${path}.`);
  }
  return { ...(await fileLayer(path)), confinedTo: folder };
}

/** The same for a scan. Unless this user's `init` wrote it, it may only choose models, so it can't sway a verdict. */
export async function foundLayerForScan(): Promise<Layer | undefined> {
  const layer = await foundLayer();
  return layer && { ...layer, modelsOnly: !hasOwnConfig(dirname(layer.origin)) };
}
