import { statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { InputError } from "../../core/errors.js";
import { type Base, openBase } from "../inputs/git/base.js";
import { type Changes, changesSince } from "../inputs/git/changes.js";
import { includedSince } from "../inputs/git/included.js";
import { changedSubmodules } from "../inputs/git/submodules.js";
import { matcherFrom } from "../inputs/repository/globs.js";
import { isFolder, type Root, relativePath, rootOf } from "../inputs/repository/root.js";
import { LEADS_OUT, sourceFilesIn } from "../inputs/repository/walk.js";
import { isSourcePath } from "../inputs/source/language.js";
import { isInside } from "../io/files/inside.js";
import { systemReason } from "../io/files/read.js";

/** Code in scope that couldn't be read. */
export type Skipped = { readonly path: string; readonly reason: string };

export interface ScopeOptions {
  /** Globs. In a folder or a diff, review only the files that match one. */
  readonly include?: readonly string[];
  /** Globs of files to leave out of a folder, a diff and the call graph. */
  readonly exclude?: readonly string[];
  /** Review only what changed since the merge base of this branch, tag or commit and HEAD. */
  readonly diff?: string;
}

export interface Target {
  /** As shown to the user: absolute, or relative to the working folder. */
  readonly path: string;
  /** In a diff, its path at the merge base, unless it is new. */
  readonly was?: string | undefined;
}

/** The files that a scan covers. */
export interface Scope {
  readonly root: Root;
  /** Where the paths of baselines and SARIF start: the repository's root or, outside one, the working folder. */
  readonly origin: string;
  readonly base?: Base;
  readonly targets: readonly Target[];
  readonly skipped: readonly Skipped[];
  /** In a diff, by paths from the root. */
  readonly renamed?: Changes["renamed"];
  readonly removed?: Changes["removed"];
  /** In a diff: how many files a sparse checkout leaves out. */
  readonly absent?: number;
  /** In a diff: whether the file at a path from the root may be reviewed. */
  readonly covers?: (subpath: string) => boolean;
}

/** Relative to the working folder where it lies inside it, so that a function has the same id on every machine. */
function shownPath(path: string): string {
  const subpath = relativePath(process.cwd(), resolve(path)) || ".";
  return subpath.startsWith("../") || isAbsolute(subpath) ? path.replaceAll(sep, "/") : subpath;
}

function requirePath(path: string): void {
  try {
    statSync(path);
  } catch (cause) {
    throw new InputError(`${shownPath(path)}: ${systemReason(cause)}.`, { cause });
  }
}

function namedScope(paths: readonly string[], { include, exclude }: ScopeOptions): Scope {
  if (paths.length === 0)
    throw new InputError("Name a file or folder to scan, or - for standard input, or --diff REF.");
  const root = rootOf(paths.filter((path) => path !== "-"));
  const found = paths.map((path) =>
    path !== "-" && isFolder(path) ? sourceFilesIn(path, { include, exclude, root }) : { files: [path], skipped: [] },
  );
  const files = new Set(found.flatMap(({ files }) => files.map(shownPath)));
  const skipped = new Map(found.flatMap((one) => one.skipped.map(({ path, reason }) => [shownPath(path), reason])));
  return {
    root,
    origin: root.only ? process.cwd() : root.folder,
    targets: Array.from(files, (path) => ({ path })),
    skipped: Array.from(skipped, ([path, reason]) => ({ path, reason })),
  };
}

/** Like `isInside`, but a link in `folder` counts even if its target is elsewhere. */
function holds(folder: string, path: string): boolean {
  const place = resolve(path);
  return isInside(folder, place) || (dirname(place) !== place && isInside(folder, dirname(place)));
}

/** Checks that the paths exist, and opens the merge base of a diff. */
export async function baseOf(paths: readonly string[], ref: string | undefined): Promise<Base | undefined> {
  for (const path of paths) if (path !== "-") requirePath(path);
  if (ref === undefined) return undefined;
  if (paths.includes("-")) throw new InputError("--diff reads a git repository, not standard input.");
  const [first = "."] = paths;
  return openBase(ref, resolve(isFolder(first) ? first : dirname(first)));
}

async function diffScope(paths: readonly string[], base: Base, options: ScopeOptions): Promise<Scope> {
  const stray = paths.find((path) => !holds(base.root, path));
  if (stray) throw new InputError(`--diff: ${stray} is outside the repository ${base.root}.`);
  const folders = [base.root, process.cwd(), ...paths.filter(isFolder).map((path) => resolve(path))];
  const [included, excluded] = [matcherFrom(folders, options.include), matcherFrom(folders, options.exclude)];
  const isIncluded = (path: string): boolean => !options.include?.length || included(join(base.root, path));
  const inScope = (path: string): boolean =>
    !excluded(join(base.root, path)) &&
    (paths.length === 0 || paths.some((named) => holds(named, join(base.root, path))));
  const shown = (path: string): string => relativePath(process.cwd(), join(base.root, path));
  const targets: Target[] = [];
  const isOuterFolder = (path: string): boolean => isFolder(path) && !isInside(base.root, path);
  const inclusion = await includedSince(base, (path) => !excluded(join(base.root, path)));
  const isWanted = (path: string): boolean =>
    (isSourcePath(path) || inclusion.has(path) ? isIncluded(path) : isOuterFolder(join(base.root, path))) &&
    inScope(path);
  const holdsScope = (path: string): boolean =>
    inScope(path) || (!excluded(join(base.root, path)) && paths.some((named) => holds(join(base.root, path), named)));
  const skipped = (await changedSubmodules(base, holdsScope, isWanted)).map((path) => ({
    path: shown(path),
    reason: "it is a changed submodule or a new repository: scan it by itself, or --exclude it",
  }));
  const { renamed, removed, absent, ...changes } = await changesSince(base, isWanted);
  for (const [path, differs] of absent)
    if (differs)
      skipped.push({
        path: shown(path),
        reason: "it changed, and this sparse checkout leaves it out: add it with git sparse-checkout add",
      });
  const changed = new Map(changes.changed.map(({ path, was }) => [path, was]));
  // Text that the change includes for the first time is new code, however old its file is.
  for (const [path, isNew] of inclusion) if (isNew && isWanted(path)) changed.set(path, undefined);
  for (const [path, was] of changed) {
    if (isInside(base.root, join(base.root, path))) targets.push({ path: shown(path), was });
    else skipped.push({ path: shown(path), reason: LEADS_OUT });
  }
  return {
    root: { folder: base.root },
    origin: base.root,
    base,
    targets,
    skipped,
    renamed,
    removed,
    absent: absent.size,
    covers: isWanted,
  };
}

export async function scopeOf(paths: readonly string[], options: ScopeOptions, base?: Base): Promise<Scope> {
  return base ? diffScope(paths, base, options) : namedScope(paths, options);
}
