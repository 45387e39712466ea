import { InputError } from "../../core/errors.js";
import { hasBase, readBase } from "./store.js";
import type { Weakness } from "./weakness.js";

/** The imported CWE catalogue, by id (`CWE-416`). */
export async function loadCatalogue(name = "cwe"): Promise<ReadonlyMap<string, Weakness>> {
  if (!hasBase(name)) throw new InputError('The CWE catalogue is not imported. Run "vulmoot kb fetch cwe".');
  return new Map((await readBase(name, "weaknesses")).entries.map((weakness) => [weakness.id, weakness]));
}
