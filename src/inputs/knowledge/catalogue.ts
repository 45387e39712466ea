import { hasBase, readBase } from "./store.js";
import type { Weakness } from "./weakness.js";

/** The name of the knowledge base that holds the imported CWE catalogue. */
export const CATALOGUE = "cwe";

/** The imported CWE catalogue, by id (`CWE-416`). It is empty if none was imported. */
export async function loadCatalogue(): Promise<ReadonlyMap<string, Weakness>> {
  const entries = hasBase(CATALOGUE) ? (await readBase(CATALOGUE, "weaknesses")).entries : [];
  return new Map(entries.map((weakness) => [weakness.id, weakness]));
}
