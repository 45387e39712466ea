import { realpath } from "node:fs/promises";
import { posix } from "node:path";
import { InputError } from "../../../core/errors.js";
import { GitError, git, gitLine, gitRecords, OFFLINE, runGit } from "./command.js";

const MOST_LINKS = 8;

export interface BaseFile {
  readonly id: string;
  readonly isLink: boolean;
}

/** A repository as it stood at a merge base. Paths are relative to `root`, with forward slashes. */
export interface Base {
  readonly root: string;
  readonly commit: string;
  readonly files: ReadonlyMap<string, BaseFile>;
  /**
   * Where a path leads through the commit's links, to files and to folders. `undefined` for a loop or an absolute
   * link.
   */
  follow(path: string): Promise<string | undefined>;
  /** A file's bytes, or `undefined` if it wasn't there. Links are followed within the commit only. */
  read(path: string): Promise<Buffer | undefined>;
  /** Has git give many files at once, which `read` would otherwise start it for one by one. */
  preload(paths: readonly string[]): Promise<void>;
}

/** A `catch` handler for a git command whose failure means "no such commit". */
function ignoreGitError(error: unknown): undefined {
  if (!(error instanceof GitError)) throw error;
}

async function mergeBaseOf(root: string, ref: string): Promise<string> {
  const commitOf = (name: string, ...flags: string[]): Promise<string | undefined> =>
    gitLine(root, "rev-parse", "--verify", ...flags, `${name}^{commit}`).catch(ignoreGitError);
  // Git always prefers the real HEAD to a tag named HEAD, so --quiet turns off its warning of the ambiguity.
  const [theirs, ours] = await Promise.all([commitOf(ref), commitOf("HEAD", "--quiet")]);
  const base = theirs && ours && (await gitLine(root, "merge-base", theirs, ours).catch(ignoreGitError));
  if (base) return base;
  if (!ours) throw new InputError(`--diff ${ref}: the current branch has no commit yet.`);
  const problem = theirs ? "it has no merge base with HEAD" : "no branch, tag or commit has that name";
  const shallow = (await gitLine(root, "rev-parse", "--is-shallow-repository")) === "true";
  const remedy = shallow
    ? " This is a shallow clone: run git fetch --unshallow, or check out with fetch-depth: 0."
    : "";
  throw new InputError(`--diff ${ref}: ${problem}.${remedy}`);
}

/** The merge base of `ref` and HEAD, in the repository that holds `folder`. */
export async function openBase(ref: string, folder: string): Promise<Base> {
  if (!/^[^-^\0][^\0]*$/.test(ref)) throw new InputError(`--diff takes a branch, tag or commit, not "${ref}".`);
  const top = await gitLine(folder, "rev-parse", "--show-toplevel").catch((cause: unknown) => {
    if (!(cause instanceof GitError && cause.message.includes("not a git repository"))) throw cause;
    throw new InputError(`--diff: ${folder} is not in a git repository.`, { cause });
  });
  const root = await realpath(top);
  const commit = await mergeBaseOf(root, ref);
  const files = new Map<string, BaseFile>();
  for (const record of await gitRecords(root, "ls-tree", "-r", commit)) {
    const [, mode, id, path] = /^(\d+) blob (\w+)\t(.*)$/s.exec(record) ?? [];
    if (id && path) files.set(path, { id, isLink: mode === "120000" });
  }
  const loaded = new Map<string, Buffer>();
  const preload = async (paths: readonly string[]): Promise<void> => {
    const ids = new Set(paths.flatMap((path) => files.get(path)?.id ?? []).filter((id) => !loaded.has(id)));
    if (ids.size === 0) return;
    // What is missing here is asked for again by `read`, which names the file.
    const output = await runGit(OFFLINE, root, ["cat-file", "--batch"], `${[...ids].join("\n")}\n`).catch(
      ignoreGitError,
    );
    for (let at = 0; output && at < output.length; ) {
      const start = output.indexOf("\n", at) + 1 || output.length;
      const [id = "", , size] = output.toString("latin1", at, start).split(" ");
      if (size) loaded.set(id, output.subarray(start, start + Number(size)));
      at = size ? start + Number(size) + 1 : start;
    }
  };
  const bytesOf = async (path: string, { id }: BaseFile): Promise<Buffer> =>
    loaded.get(id) ??
    git(root, "cat-file", "blob", id).catch((cause: unknown) => {
      const remedy = "A partial clone must fetch it first";
      throw new InputError(`--diff: git can't read ${path} at the merge base. ${remedy}.`, { cause });
    });
  const follow = async (path: string, links = 0): Promise<string | undefined> => {
    const parts = path.split("/");
    for (let depth = 1; depth <= parts.length; depth++) {
      const link = parts.slice(0, depth).join("/");
      const file = files.get(link);
      if (!file?.isLink) continue;
      const target = (await bytesOf(link, file)).toString();
      if (links >= MOST_LINKS || posix.isAbsolute(target)) return undefined;
      return follow(posix.join(posix.dirname(link), target, ...parts.slice(depth), "."), links + 1);
    }
    return path;
  };
  const read = async (path: string): Promise<Buffer | undefined> => {
    const real = await follow(path);
    const file = real === undefined ? undefined : files.get(real);
    return file && bytesOf(path, file);
  };
  return { root, commit, files, follow: (path) => follow(path), read, preload };
}
