import { hasBase, readBase } from "./store.js";
import type { Weakness } from "./weakness.js";

/** The base that the CWE catalogue is imported as, and looked for under. */
export const CATALOGUE = "cwe";

/** The imported CWE catalogue, by id (`CWE-416`). It is empty if none was imported. */
export async function loadCatalogue(): Promise<ReadonlyMap<string, Weakness>> {
  const entries = hasBase(CATALOGUE) ? (await readBase(CATALOGUE, "weaknesses")).entries : [];
  return new Map(entries.map((weakness) => [weakness.id, weakness]));
}
