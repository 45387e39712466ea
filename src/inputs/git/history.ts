import { statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { InputError } from "../../../core/errors.js";
import { GitError, type GitSetup, OFFLINE, runGit, streamGit } from "./command.js";

export interface Commit {
  readonly id: string;
  /** Absent for the first commit, also of a shallow clone. */
  readonly parent: string | undefined;
  /** The day in UTC on which it was written or committed, whichever is earlier. A rebase doesn't make it newer. */
  readonly date: string;
  readonly message: string;
}

export interface ChangedFile {
  readonly path: string;
  /** The ids of its contents before and after. Absent unless it is a regular file on both sides. */
  readonly blobs: readonly [string, string] | undefined;
}

/** The commits that lead up to one revision of a repository, which may be bare. Merges are skipped. */
export class History {
  readonly #folder: string;
  readonly #setup: GitSetup;
  /** The id of the newest commit. */
  head = "";

  private constructor(folder: string) {
    this.#folder = folder;
    this.#setup = { ...OFFLINE, label: folder };
  }

  static async open(folder: string, revision: string): Promise<History> {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      throw new InputError(`${folder}: there is no such folder. Name a git repository on this machine.`);
    }
    const history = new History(folder);
    if (await history.#text("rev-parse", "--show-prefix")) {
      throw new InputError(`${folder}: it lies inside a git repository. Name the repository's own folder.`);
    }
    history.head = await history.#optional("rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`);
    if (!history.head) throw new InputError(`${folder}: it has no commit "${revision}".`);
    return history;
  }

  /** The last part of the URL of `origin`, or else the folder's name. */
  async name(): Promise<string> {
    const url = await this.#optional("config", "--get", "remote.origin.url");
    const place = (url || resolve(this.#folder)).replace(/[?#].*/, (query) => (url ? "" : query));
    const last = basename(place) === ".git" ? basename(dirname(place)) : basename(place);
    return last.replace(/^.*:|\.git$/g, "");
  }

  async isShallow(): Promise<boolean> {
    return (await this.#text("rev-parse", "--is-shallow-repository")) === "true";
  }

  async count(): Promise<number> {
    return Number(await this.#text("rev-list", "--count", "--no-merges", this.head, "--"));
  }

  /** Newest first, and none before its children. */
  async *commits(): AsyncGenerator<Commit> {
    const format = ["--encoding=UTF-8", "--format=%P%n%at %ct%n%B%x00"];
    const args = ["rev-list", "--no-merges", "--date-order", ...format, this.head, "--"];
    for await (const record of streamGit(this.#setup, this.#folder, args)) {
      const [header = "", parent, times = "", ...lines] = record.trimStart().split(/\r?\n/);
      const date = new Date(1000 * Math.min(...times.split(" ").map(Number))).toJSON()?.slice(0, 10) ?? "1970-01-01";
      yield { id: header.replace("commit ", ""), parent: parent || undefined, date, message: lines.join("\n").trim() };
    }
  }

  async changes(parent: string, commit: string): Promise<ChangedFile[]> {
    const raw = await this.#text("diff-tree", "-r", "-z", "--no-renames", "--no-abbrev", parent, commit, "--");
    return [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g)].map(
      ([, oldMode = "", newMode = "", before = "", after = "", path = ""]) => ({
        path,
        blobs: oldMode.startsWith("100") && newMode.startsWith("100") ? [before, after] : undefined,
      }),
    );
  }

  blob(id: string): Promise<Buffer> {
    return runGit(this.#setup, this.#folder, ["cat-file", "blob", id]);
  }

  async #text(...args: string[]): Promise<string> {
    return (await runGit(this.#setup, this.#folder, args)).toString().trim();
  }

  /** Empty if git finds nothing. */
  #optional(...args: string[]): Promise<string> {
    return this.#text(...args).catch((error: unknown) => {
      if (error instanceof GitError) return "";
      throw error;
    });
  }
}
