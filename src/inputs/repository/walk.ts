import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { isInside } from "../../io/files/inside.js";
import { systemReason } from "../../io/files/read.js";
import { isSourcePath } from "../source/language.js";
import { bytesOf } from "./files.js";
import { matcherFrom } from "./globs.js";
import { Ignores } from "./ignores.js";
import { includedFiles } from "./included.js";
import { isFolder, isWorkTree, type Root, relativePath, workTreeOf } from "./root.js";

export { type Root, rootOf } from "./root.js";

export const LEADS_OUT = "it is a link that leads out of the tree: scan its target by itself, or --exclude it";
const NOT_CHECKED_OUT = "it is a submodule that is not checked out: run git submodule update --init, or --exclude it";

/** A glob may be relative to the folder, to the root, or to the working folder. */
export interface WalkOptions {
  readonly include?: readonly string[] | undefined;
  readonly exclude?: readonly string[] | undefined;
  /** No link is followed out of it. The enclosing git work tree unless set, or else the folder. */
  readonly root?: Root | string | undefined;
}

/** Each path starts with the folder as it was given. Both lists are sorted. */
export interface SourceFiles {
  readonly files: string[];
  readonly skipped: { readonly path: string; readonly reason: string }[];
}

/** For each root of a scan, what its sources include, so that the tree is searched once. */
const includedByRoot = new WeakMap<Root, ReadonlySet<string>>();

function includedAmong(paths: readonly string[]): Set<string> {
  return includedFiles(paths, (path) => {
    const bytes = bytesOf(path);
    return "refused" in bytes ? undefined : bytes;
  });
}

/** The files that any source of the tree includes, wherever that source is. */
function includedFrom(start: string, { root, exclude }: WalkOptions): ReadonlySet<string> {
  const filesIn = (folder: string): string[] => new Walk(folder, { root, exclude }, () => true, true).files;
  if (typeof root !== "object") return includedAmong(filesIn(start));
  const whole = (): string[] =>
    (root.only ?? [root.folder]).flatMap((path) => (isFolder(path) ? filesIn(resolve(path)) : [resolve(path)]));
  const inTree = includedByRoot.get(root) ?? includedAmong(whole());
  includedByRoot.set(root, inTree);
  // A folder that is named is read even if git ignores it.
  return root.only || start === root.folder ? inTree : new Set([...inTree, ...includedAmong(filesIn(start))]);
}

/**
 * The C and C++ sources and headers below a folder and the files that they include, each once, less those that git
 * ignores and doesn't track.
 */
export function sourceFilesIn(folder: string, options: WalkOptions = {}): SourceFiles {
  let included: ReadonlySet<string> | undefined;
  const walk = new Walk(resolve(folder), options, (path) => {
    if (isSourcePath(path)) return true;
    included ??= includedFrom(resolve(folder), options);
    return included.has(path);
  });
  const shown = (path: string): string => join(folder, relativePath(resolve(folder), path));
  return {
    files: walk.files.sort().map(shown),
    skipped: [...walk.skipped]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([at, reason]) => ({ path: shown(at), reason })),
  };
}

class Walk {
  readonly files: string[] = [];
  readonly skipped = new Map<string, string>();
  readonly #start: string;
  readonly #tree: string;
  readonly #listsLinks: boolean;
  readonly #isIncluded: (path: string) => boolean;
  readonly #isExcluded: (path: string) => boolean;
  /** Real paths. */
  readonly #seen = new Set<string>();
  /** Links are followed last, so that a file is listed by its real path and not by a link's. */
  readonly #links: (() => void)[] = [];

  /** With `listsLinks`, a file is listed under each of its names. */
  constructor(
    start: string,
    { include = [], exclude = [], root }: WalkOptions,
    isSource: (path: string) => boolean,
    listsLinks = false,
  ) {
    this.#listsLinks = listsLinks;
    const workTree = workTreeOf(start);
    const top = resolve((typeof root === "string" ? root : root?.folder) ?? workTree ?? start);
    this.#start = start;
    // Outside git, the root is only the common parent of the named paths, so links may not lead elsewhere in it.
    this.#tree = typeof root === "object" && root.only ? (workTree ?? start) : top;
    const folders = [start, top, process.cwd()];
    const matches = include.length > 0 ? matcherFrom(folders, include) : (): boolean => true;
    this.#isIncluded = (path) => matches(path) && isSource(path);
    this.#isExcluded = matcherFrom(folders, exclude);
    this.#enter(start, Ignores.from(workTree ?? this.#tree, start), false);
    for (const follow of this.#links) follow();
  }

  #enter(folder: string, ignores: Ignores, isIgnored: boolean): void {
    let real: string;
    let entries: Dirent[];
    try {
      real = realpathSync.native(folder);
      if (!this.#isNew(real)) return;
      entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      this.skipped.set(folder, systemReason(error));
      return;
    }
    if (entries.length === 0 && ignores.tracked?.isSubmodule(folder)) this.skipped.set(folder, NOT_CHECKED_OUT);
    for (const entry of entries) {
      const path = join(folder, entry.name);
      const isDirectory = entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path));
      const isWanted = isDirectory ? entry.name !== ".git" : this.#isIncluded(path);
      if (!isWanted || this.#isExcluded(path)) continue;
      const matched = isIgnored || ignores.matches(path, isDirectory);
      if (matched && !this.#isTracked(path, ignores)) continue;
      const take = (target: string): void => {
        if (isDirectory) this.#enter(path, ignores.within(path), matched && !isWorkTree(path));
        else if (this.#listsLinks || this.#isNew(target)) this.files.push(path);
      };
      if (entry.isSymbolicLink()) this.#links.push(() => this.#follow(path, take));
      else if (isDirectory || entry.isFile()) take(join(real, entry.name));
      else this.skipped.set(path, "it is not a regular file");
    }
  }

  #follow(link: string, take: (target: string) => void): void {
    try {
      const target = realpathSync.native(link);
      // A link to a folder above is a loop.
      if (isInside(target, this.#start)) return;
      if (!isInside(this.#tree, target)) this.skipped.set(link, LEADS_OUT);
      else if (isFolder(target) || statSync(target).isFile()) take(target);
      else this.skipped.set(link, "it is not a regular file");
    } catch (error) {
      this.skipped.set(link, `it is a broken link: ${systemReason(error)}`);
    }
  }

  #isTracked(path: string, { tracked }: Ignores): boolean {
    if (tracked?.has(path)) return true;
    if (tracked?.failure) {
      this.skipped.set(this.#start, `git can't tell which ignored files it tracks: ${tracked.failure}`);
    }
    return false;
  }

  #isNew(real: string): boolean {
    return this.#seen.size < this.#seen.add(real).size;
  }
}
