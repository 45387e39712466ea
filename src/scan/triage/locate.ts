import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { isFolder, relativePath } from "../../inputs/repository/root.js";
import { isInside } from "../../io/files/inside.js";
import { systemReason } from "../../io/files/read.js";
import { clipped } from "../findings/wording.js";

/** In characters, bases included. No system has longer paths. */
const LONGEST_PATH = 4096;
const OUTSIDE = "it lies outside the root";

/** A file's path from the root, with every link resolved. If it is `refused`, the path is only for showing. */
export type Located = { readonly path: string; readonly refused?: string };

/** The path that a URI stands for, or `undefined` if that is on another host. */
function pathOf(uri: string): string | undefined {
  const path = uri
    .replaceAll("\\", "/")
    .replace(/^file:(?:\/\/(?:localhost)?(?=\/))?/i, "")
    .replace(/^\/(?=[a-z]:\/)/i, "");
  return /^(?:[a-z][\w+.-]+:)?\/\//i.test(path) ? undefined : path;
}

function isFull(path: string): boolean {
  return isAbsolute(path) || /^[a-z]:\//i.test(path);
}

function resolved(root: string, uris: readonly string[], decode: (text: string) => string): string | undefined {
  const paths = uris.map((uri) => pathOf(decode(uri)));
  const start = Math.max(
    0,
    paths.findLastIndex((path) => path === undefined || isFull(path)),
  );
  const [first, ...rest] = paths.slice(start);
  // A base that doesn't exist here is taken to be the tree's root on the machine where the tool ran.
  const isElsewhere = rest.length > 0 && (first === undefined || (isFull(first) && !isFolder(first)));
  const parts = isElsewhere ? rest : [first, ...rest];
  return parts.every((part) => part !== undefined) ? resolve(root, ...parts) : undefined;
}

/** Finds the file that a reference's `uris` name, and opens nothing. `root` is absolute, and holds no link. */
export function locate(root: string, uris: readonly string[]): Located {
  const written = clipped(uris.at(-1) ?? "", 300);
  if (uris.length === 0) return { path: "", refused: "the alert names no file" };
  if (uris.reduce((sum, uri) => sum + uri.length, 0) > LONGEST_PATH)
    return { path: written, refused: "its path is too long" };
  const [decoded, literal] = [percentDecoded, String].map((decode) => resolved(root, uris, decode));
  const inside = [decoded, literal].flatMap((path) => (path !== undefined && isInside(root, path) ? path : []));
  // Some tools write a path as it is, in which a `%` is no escape.
  const path = inside.find((one) => existsSync(one)) ?? (inside[0] === decoded ? decoded : undefined);
  if (path === undefined) return { path: written, refused: OUTSIDE };
  try {
    return { path: relativePath(root, realpathSync(path)) };
  } catch (error) {
    return { path: relativePath(root, path), refused: path.includes("\0") ? "it is no path" : systemReason(error) };
  }
}
