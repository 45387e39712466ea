import { execFile } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { devNull } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { codeOf, InputError, messageOf } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";

/** Nothing that was fetched runs or links out of the folder, and every object is checked as it arrives. */
const SETTINGS = [
  `core.hooksPath=${devNull}`,
  "core.symlinks=false",
  "core.autocrlf=false",
  "core.sparseCheckout=true",
  "core.sparseCheckoutCone=false",
  "protocol.ext.allow=never",
  "transfer.fsckObjects=true",
  "http.lowSpeedLimit=1",
  "http.lowSpeedTime=60",
].flatMap((setting) => ["-c", setting]);
/** Set inside a git hook, where they would point these commands at the user's own repository. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$/;

async function git(folder: string, ...args: string[]): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0" };
  try {
    return (await promisify(execFile)("git", [...SETTINGS, ...args], { cwd: folder, env })).stdout.trim();
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") throw new InputError("git is not installed.", { cause });
    const said = isRecord(cause) && typeof cause.stderr === "string" ? cause.stderr : messageOf(cause);
    const reason = /^(?:fatal|error): (.*)/m.exec(said)?.[1] ?? said.trim().split("\n")[0] ?? "";
    throw new InputError(`git: ${reason.replace(/\/\/[^/\s]*@/g, "//").replace(/\.$/, "")}.`, { cause });
  }
}

/**
 * Puts the files of one commit that match `patterns` in an empty folder. A commit's id is a digest of all its content,
 * so the address need not be trusted.
 */
export async function checkOut(folder: string, url: string, commit: string, patterns: string[]): Promise<void> {
  await git(folder, "init", "--quiet", "--template=");
  await git(folder, "remote", "add", "--", "origin", url);
  await mkdir(join(folder, ".git", "info"), { recursive: true });
  await writeFile(join(folder, ".git", "info", "sparse-checkout"), `${patterns.join("\n")}\n`);
  await writeFile(join(folder, ".git", "info", "attributes"), "* -filter -text -ident\n");
  await git(folder, "fetch", "--quiet", "--depth=1", "--filter=blob:none", "--no-tags", "origin", commit);
  await git(folder, "checkout", "--quiet", "--detach", "FETCH_HEAD");
  const head = await git(folder, "rev-parse", "HEAD");
  if (head !== commit) throw new InputError(`commit ${head} arrived in its place.`);
}
