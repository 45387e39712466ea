import { execFile, spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { join, resolve as resolvePath } from "node:path";
import { text } from "node:stream/consumers";
import { codeOf, InputError } from "../../../core/errors.js";
import { isInside } from "../../io/files/inside.js";

/** How git is run for one purpose. */
export interface GitSetup {
  /** What an error message starts with. */
  readonly label: string;
  /** Values for `git -c`. */
  readonly settings?: readonly string[];
  /** Added to the environment. `undefined` removes a variable. */
  readonly env: NodeJS.ProcessEnv;
}

/** A repository's own config could otherwise name a program to run, or turn off the warning of an ambiguous ref. */
const SETTINGS = ["core.fsmonitor=false", `core.hooksPath=${devNull}`, "core.warnAmbiguousRefs=true"];

/** With no protocol allowed, a partial clone can't fetch a missing object through a command that its config names. */
export const OFFLINE: GitSetup = {
  label: "--diff",
  env: { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1", GIT_NO_REPLACE_OBJECTS: "1" },
};

/** Commands that only read objects and names, and so run no filter, diff driver or hook. */
type ReadCommand = "rev-parse" | "merge-base" | "ls-tree" | "ls-files" | "cat-file";

/** Git was started, and failed. */
export class GitError extends InputError {}

/**
 * Git sets these for a hook, where they make any folder that a command runs in count as the top of the work tree. They
 * are kept only if they name a work tree that holds `folder`, as they must for a repository that is stored elsewhere.
 */
function repositoryVariables(folder: string): NodeJS.ProcessEnv {
  const { GIT_DIR, GIT_WORK_TREE } = process.env;
  const isNamed = GIT_DIR && GIT_WORK_TREE && isInside(GIT_WORK_TREE, folder) && !existsSync(join(folder, ".git"));
  return {
    GIT_DIR: isNamed ? resolvePath(GIT_DIR) : undefined,
    GIT_WORK_TREE: isNamed ? resolvePath(GIT_WORK_TREE) : undefined,
    GIT_INDEX_FILE: undefined,
    GIT_COMMON_DIR: undefined,
  };
}

function commandOf({ settings = [], env }: GitSetup, cwd: string, args: readonly string[]) {
  const flags = [...SETTINGS, ...settings].flatMap((setting) => ["-c", setting]);
  const options = {
    cwd,
    env: { ...process.env, ...repositoryVariables(cwd), ...env, LC_ALL: "C" },
    encoding: "buffer",
    maxBuffer: Infinity,
  } as const;
  return ["git", ["--no-pager", ...flags, ...args], options] as const;
}

/** Why git failed, without the credentials of any URL that it printed. */
function reasonOf(cause: unknown, stderr: string): string {
  if (codeOf(cause) === "ENOENT") return "git is not on the PATH";
  const reason = /^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? (stderr.trim().split("\n")[0] || "git failed");
  return reason.replace(/\/\/[^/\s]*@/g, "//").replace(/\.$/, "");
}

/** What a git command prints in `folder`. */
export function runGit(setup: GitSetup, folder: string, args: readonly string[], input?: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const child = execFile(...commandOf(setup, folder, args), (cause, stdout, stderr) => {
      // For an ambiguous name git only warns and picks the tag, which the author of the change may have pushed.
      const [, name] = /^warning: refname '(.*)' is ambiguous/m.exec(stderr.toString()) ?? [];
      if (name !== undefined) {
        const remedy = "Give a full name that starts with refs/heads/, refs/remotes/ or refs/tags/, or a commit's id";
        const problem = `"${name}" is ambiguous: several refs or commits have that name`;
        return reject(new InputError(`${setup.label}: ${problem}. ${remedy}.`));
      }
      if (!cause) return resolve(stdout);
      const Failure = cause.code === "ENOENT" ? InputError : GitError;
      reject(new Failure(`${setup.label}: ${reasonOf(cause, stderr.toString())}.`, { cause }));
    });
    // If git stops reading, it has failed, and says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The records, each ended by NUL, that a git command prints in `folder`, as they come. */
export async function* streamGit(setup: GitSetup, folder: string, args: readonly string[]): AsyncGenerator<string> {
  const child = spawn(...commandOf(setup, folder, args));
  const ended = new Promise((resolve) => child.on("error", resolve).on("close", resolve));
  const stderr = text(child.stderr);
  try {
    let rest = "";
    for await (const chunk of child.stdout.setEncoding("utf8")) {
      const records = `${rest}${chunk}`.split("\0");
      rest = records.pop() ?? "";
      yield* records;
    }
    const outcome = await ended;
    if (outcome !== 0) throw new GitError(`${setup.label}: ${reasonOf(outcome, await stderr)}.`);
  } finally {
    child.kill();
  }
}

/** Reads from a repository that may be untrusted: it runs none of its programs and fetches nothing. */
export function git(folder: string, command: ReadCommand, ...args: string[]): Promise<Buffer> {
  return runGit(OFFLINE, folder, [command, ...args]);
}

export async function gitLine(...call: Parameters<typeof git>): Promise<string> {
  return (await git(...call)).toString().replace(/\r?\n$/, "");
}

/** The records that a command prints with `-z`, which leaves file names unquoted. */
export async function gitRecords(folder: string, command: ReadCommand, ...args: string[]): Promise<string[]> {
  return (await git(folder, command, "-z", ...args)).toString().split("\0").slice(0, -1);
}

/** `gitRecords` for synchronous callers. A string says why git failed. */
export function gitRecordsSync(folder: string, command: ReadCommand, ...args: string[]): string[] | string {
  const { status, error, stdout, stderr } = spawnSync(...commandOf(OFFLINE, folder, [command, "-z", ...args]));
  return status === 0 ? stdout.toString().split("\0").slice(0, -1) : reasonOf(error, stderr?.toString() ?? "");
}
