import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../core/errors.js";
import { type GitSetup, runGit } from "../inputs/git/command.js";

/** Git sets these inside a hook, where they would point these commands at the user's own repository. */
const REPOSITORY_VARIABLES = ["DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "NAMESPACE"];

/** Nothing that was fetched runs or links out of the folder, and every object is checked as it arrives. */
const FETCHING: GitSetup = {
  label: "git",
  settings: [
    "core.symlinks=false",
    "core.autocrlf=false",
    "core.sparseCheckout=true",
    "core.sparseCheckoutCone=false",
    "protocol.ext.allow=never",
    "transfer.fsckObjects=true",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
  ],
  env: {
    ...Object.fromEntries(REPOSITORY_VARIABLES.map((name) => [`GIT_${name}`, undefined])),
    GIT_TERMINAL_PROMPT: "0",
  },
};

async function git(folder: string, ...args: string[]): Promise<string> {
  return (await runGit(FETCHING, folder, args)).toString().trim();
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
