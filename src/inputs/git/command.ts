import { execFile } from "node:child_process";
import { devNull } from "node:os";
import { InputError } from "../../../core/errors.js";

const SETTINGS = ["core.fsmonitor=false", `core.hooksPath=${devNull}`, "core.warnAmbiguousRefs=true"].flatMap(
  (setting) => ["-c", setting],
);

// With no protocol allowed, a partial clone can't fetch a missing object through a command that its config names.
const ENVIRONMENT = { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1", GIT_NO_REPLACE_OBJECTS: "1", LC_ALL: "C" };

/** Commands that only read objects and names, and so run no filter, diff driver or hook. */
type Plumbing = "rev-parse" | "merge-base" | "ls-tree" | "ls-files" | "cat-file";

/** Git ran, and refused. */
export class GitError extends InputError {}

/** What a git command prints in `folder`. */
export function git(folder: string, command: Plumbing, ...args: string[]): Promise<Buffer> {
  const env = { ...process.env, ...ENVIRONMENT };
  const options = { cwd: folder, env, encoding: "buffer", maxBuffer: Infinity } as const;
  return new Promise((resolve, reject) => {
    execFile("git", ["--no-pager", ...SETTINGS, command, ...args], options, (cause, stdout, stderr) => {
      // Git only warns, and prefers a tag, which whoever made the change may have pushed.
      const [, name] = /^warning: refname '(.*)' is ambiguous/m.exec(stderr.toString()) ?? [];
      if (name !== undefined) {
        const remedy = "Give a full name that starts with refs/heads/, refs/remotes/ or refs/tags/, or a commit's id";
        return reject(
          new InputError(`--diff: "${name}" is ambiguous: several refs or commits have that name. ${remedy}.`),
        );
      }
      if (!cause) return resolve(stdout);
      if (cause.code === "ENOENT") return reject(new InputError("--diff needs git, which is not on the PATH."));
      const reason = /^fatal: (.*)/m.exec(stderr.toString())?.[1] ?? `git ${command} failed`;
      reject(new GitError(`--diff: ${reason.replace(/\.$/, "")}.`, { cause }));
    });
  });
}

export async function gitLine(...call: Parameters<typeof git>): Promise<string> {
  return (await git(...call)).toString().replace(/\r?\n$/, "");
}

/** The records of a command that ends each with NUL, which leaves names unquoted. */
export async function gitRecords(folder: string, command: Plumbing, ...args: string[]): Promise<string[]> {
  return (await git(folder, command, "-z", ...args)).toString().split("\0").slice(0, -1);
}
