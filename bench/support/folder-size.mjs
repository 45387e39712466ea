import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** The size of the files that lie directly in a folder. */
export function megabytesIn(folder) {
  return readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / 1e6;
}
