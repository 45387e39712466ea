import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { folderWith } from "../support/files.js";

export type Files = Record<string, string | Uint8Array>;

export function git(...args: string[]): void {
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { stdio: "pipe" });
}

export function write(files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

export function commit(files: Files = {}): void {
  write(files);
  git("add", "-A");
  git("commit", "--allow-empty", "-m", "SECRET MESSAGE");
}

/** Enters a new repository, on a branch off `main`. */
export function repository(files: Files): string {
  process.chdir(folderWith());
  git("init", "-b", "main");
  commit(files);
  git("checkout", "-b", "work");
  return process.cwd();
}

export const quiet = { preset: "basic", notify: (): void => {} };
export const fn = (name: string, body = "return 0;"): string => `int ${name}(int n)\n{\n  ${body}\n}\n`;
export const saying = (verdict: string): ScriptedModel => new ScriptedModel(() => verdict);
