import { existsSync, lstatSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import ignore, { type Ignore } from "ignore";
import { decodeText } from "../../io/files/decode.js";
import { gitRecordsSync } from "../git/command.js";
import { isFolder, isWorkTree, relativePath } from "./root.js";

type Level = { readonly folder: string; readonly rules: Ignore };
const settings = { ignorecase: false, allowRelativePaths: true };

/** Like git, this follows no link. Rules that can't be read hide nothing. */
function textOf(path: string): string {
  try {
    return (lstatSync(path, { throwIfNoEntry: false })?.isFile() && decodeText(readFileSync(path))) || "";
  } catch {
    return "";
  }
}

/** In a submodule or a linked work tree, `.git` is a file that names the folder. */
function gitFolderOf(workTree: string): string {
  const path = join(workTree, ".git");
  return isFolder(path) ? path : resolve(workTree, /^gitdir: (.+)/.exec(textOf(path))?.[1] ?? ".git");
}

function levelsOf(folder: string, text: string): Level[] {
  return text ? [{ folder, rules: ignore(settings).add(text) }] : [];
}

/** The files that git tracks and the folders that hold them, each with whether it is a submodule. */
type Listing = Map<string, boolean>;

/** A string says why git won't list them. */
function trackedIn(workTree: string): Listing | string {
  const tracked: Listing = new Map();
  if (!existsSync(join(gitFolderOf(workTree), "index"))) return tracked;
  const records = gitRecordsSync(workTree, "ls-files", "--stage");
  if (typeof records === "string") return records;
  for (const record of records) {
    const file = record.slice(record.indexOf("\t") + 1);
    for (let path = file; path !== "." && !tracked.has(path); path = dirname(path))
      tracked.set(path, path === file && record.startsWith("160000 "));
  }
  return tracked;
}

/** What git tracks in one work tree. Git is asked only once an ignore rule has matched, or a folder is empty. */
class Tracked {
  readonly workTree: string;
  #paths: Listing | string | undefined;

  constructor(workTree: string) {
    this.workTree = workTree;
  }

  has(path: string): boolean {
    return this.#entry(path) !== undefined;
  }

  isSubmodule(path: string): boolean {
    return this.#entry(path) === true;
  }

  #entry(path: string): boolean | undefined {
    this.#paths ??= trackedIn(this.workTree);
    return typeof this.#paths === "string" ? undefined : this.#paths.get(relativePath(this.workTree, path));
  }

  get failure(): string | undefined {
    return typeof this.#paths === "string" ? this.#paths : undefined;
  }
}

/** The ignore rules in force in one folder. All paths are absolute. */
export class Ignores {
  readonly tracked: Tracked | undefined;
  /** Innermost folder first, since its rules override the outer ones. */
  readonly #levels: readonly Level[];

  constructor(levels: readonly Level[] = [], tracked?: Tracked) {
    this.#levels = levels;
    this.tracked = tracked;
  }

  /** The rules in `folder`, gathered from `top` down. A folder that was named is entered even if it is ignored. */
  static from(top: string, folder: string): Ignores {
    const isTop = folder === top || dirname(folder) === folder;
    return (isTop ? new Ignores() : Ignores.from(top, dirname(folder))).within(folder);
  }

  within(folder: string): Ignores {
    // Without a repository to say which files are tracked in spite of a rule, no rule counts.
    if (!this.tracked && !isWorkTree(folder)) return this;
    const gitignore = textOf(join(folder, ".gitignore"));
    if (!isWorkTree(folder)) return this.withRules(folder, gitignore);
    const git = gitFolderOf(folder);
    if (!existsSync(join(git, "HEAD"))) return new Ignores();
    const exclude = textOf(resolve(git, textOf(join(git, "commondir")).trim(), "info", "exclude"));
    return new Ignores([...levelsOf(folder, gitignore), ...levelsOf(folder, exclude)], new Tracked(folder));
  }

  /** The rules in a subfolder whose `.gitignore` holds the text `gitignore`. */
  withRules(folder: string, gitignore: string): Ignores {
    // The caller chose to enter this folder, so an outer rule that matches the folder must not hide what is in it.
    const outer = this.#levels.map((level) => {
      const way = `${relativePath(level.folder, folder)}/`;
      if (!level.rules.ignores(way)) return level;
      const exception = `!/${way.replace(/[\\*?[\]]/g, "\\$&")}`;
      return { ...level, rules: ignore(settings).add(level.rules).add(exception) };
    });
    return new Ignores([...levelsOf(folder, gitignore), ...outer], this.tracked);
  }

  matches(path: string, asFolder: boolean): boolean {
    for (const { folder, rules } of this.#levels) {
      const { ignored, unignored } = rules.test(relativePath(folder, path) + (asFolder ? "/" : ""));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}
