import { parse } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import { readTextFile } from "../../io/files/read.js";

type Exported = (...given: unknown[]) => unknown;

/**
 * Loads a module, which the caller has found to be trusted. A run stores `storedName` in place of the path: it
 * changes with the file's text, not with its folder, and nothing can be loaded by it.
 */
export async function importFunction(path: string, place: string): Promise<{ exported: Exported; storedName: string }> {
  const hash = digest(await readTextFile(path)).slice(0, 16);
  // The query keeps a long-lived process from running an earlier text under the new digest.
  const module: { default?: unknown } = await import(`${pathToFileURL(path).href}?${hash}`).catch((cause: unknown) => {
    throw new InputError(`${place}: ${path} could not be loaded: ${String(cause).split("\n")[0]}`, { cause });
  });
  if (typeof module.default !== "function") {
    throw new InputError(`${place}: the default export of ${path} must be a function.`);
  }
  const name = parse(path).name.replace(/[^\p{L}\p{N}_-]/gu, "-");
  return { exported: module.default as Exported, storedName: `module:${name}:${hash}` };
}
