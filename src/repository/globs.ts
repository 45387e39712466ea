import picomatch from "picomatch";
import { InputError } from "../../core/errors.js";

/**
 * Tests a relative path with forward slashes. A glob without a slash matches a name at any depth, and one that matches
 * a folder matches all that is in it.
 */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const bare = glob.replace(/\/+$/, "");
    if (bare === "" || /^!(?!\()/.test(bare)) {
      throw new InputError(`The glob "${glob}" is empty or negated. Name what to include and what to exclude apart.`);
    }
    const pattern = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
    return [pattern, `${pattern}/**`];
  });
  const matches = picomatch(patterns, { dot: true });
  return (path) => matches(path);
}
