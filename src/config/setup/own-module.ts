import { parse } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import { readTextFile } from "../../io/files/read.js";

const NO_TYPESCRIPT =
  "this Node doesn't run TypeScript. Compile it with tsc and name the .js file, or install tsx and set NODE_OPTIONS=--import=tsx.";

type Exported = (...given: unknown[]) => unknown;

/**
 * Loads a module, which the caller has found to be trusted. A run stores `storedName` in place of the path: it
 * changes with the file's text, not with its folder, and nothing can be loaded by it.
 */
export async function importFunction(
  path: string,
  place: string,
): Promise<{ exported: Exported; storedName: string; text: string }> {
  const text = await readTextFile(path);
  const hash = digest(text).slice(0, 16);
  // The query keeps a long-lived process from running an earlier text under the new digest.
  const module: { default?: unknown } = await import(`${pathToFileURL(path).href}?${hash}`).catch((cause: unknown) => {
    const reason = String(cause).split("\n")[0] ?? "";
    const why = /Unknown file extension "\.[cm]?tsx?"/.test(reason) ? NO_TYPESCRIPT : reason;
    throw new InputError(`${place}: ${path} could not be loaded: ${why}`, { cause });
  });
  if (typeof module.default !== "function") {
    throw new InputError(`${place}: the default export of ${path} must be a function.`);
  }
  const name = parse(path).name.replace(/[^\p{L}\p{N}_-]/gu, "-");
  return { exported: module.default as Exported, storedName: `module:${name}:${hash}`, text };
}
