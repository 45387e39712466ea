import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** A new folder holding `files`, removed when the test file ends. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(process.env.VULMOOT_TEST_HOME as string, "work-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** A path in the real data. Fails, rather than skips, when it isn't there. */
export function dataPath(...parts: string[]): string {
  const root = process.env.VULMOOT_DATA;
  if (!root) throw new Error("Set VULMOOT_DATA to the folder that holds the real data.");
  const path = resolve(root, ...parts);
  if (!existsSync(path)) throw new Error(`${path} is missing from VULMOOT_DATA.`);
  return path;
}
