import { sep } from "node:path";
import picomatch from "picomatch";
import { InputError } from "../../../core/errors.js";
import { relativePath } from "./root.js";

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

/** Tests an absolute path against globs that are relative to one of `folders`, or absolute and below one. */
export function matcherFrom(folders: readonly string[], globs: readonly string[] = []): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const matchers = [...new Set(folders)].map((folder) => {
    const prefix = `${folder.replaceAll(sep, "/")}/`;
    const below = globs.filter((glob) => glob.startsWith(prefix) && glob !== prefix);
    const matches = globMatcher([...globs, ...below.map((glob) => `/${glob.slice(prefix.length)}`)]);
    return (path: string) => matches(relativePath(folder, path));
  });
  return (path) => matchers.some((matches) => matches(path));
}
