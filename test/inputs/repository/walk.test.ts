import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { rootOf, sourceFilesIn, type WalkOptions } from "../../../src/inputs/repository/walk.js";
import { folderWith } from "../../support/files.js";

afterEach(() => vi.unstubAllEnvs());

function tree(names: string, texts: Record<string, string> = {}): string {
  return folderWith({ ...Object.fromEntries(names.split(" ").map((name) => [name, ""])), ...texts });
}

function git(folder: string, ...words: string[]): void {
  execFileSync("git", words, { cwd: folder, stdio: "ignore" });
}

function found(folder: string, options?: WalkOptions): string {
  const { files } = sourceFilesIn(folder, options);
  return files.map((path) => relative(folder, path)).join(" ");
}

test("lists sources and headers in any letter case, sorted", () => {
  expect(found(tree("z.c a/B.CPP a.H .x/y.hh notes.txt c d.c/e.cxx"))).toBe(".x/y.hh a.H a/B.CPP d.c/e.cxx z.c");
});

test("the nearest ignore file has the last word", () => {
  const folder = tree("a.c Gen.c gen.c build/b.c s/gen.c s/no.c s/build/c.c s/build/gen2.c", {
    ".gitignore": "\ufeffgen*.c\r\nbuild/\r\n",
    "s/.gitignore": "!gen.c\n!build/\n/no.c\n",
  });
  git(folder, "init");
  expect(found(folder)).toBe("Gen.c a.c s/build/c.c s/gen.c");
});

test("rules above the folder count, but hide neither tracked files nor a folder that is named", () => {
  const folder = tree("s/a.c s/gen.c s/local.c s/out/é.c s/out/made.c", { ".gitignore": "gen.c\nout/\n" });
  git(folder, "init");
  git(folder, "add", "-f", "s/out/é.c");
  writeFileSync(join(folder, ".git/info/exclude"), "local.c\n");
  expect(found(join(folder, "s"))).toBe("a.c out/é.c");
  expect(found(join(folder, "s/out"))).toBe("made.c é.c");
  vi.stubEnv("PATH", "");
  expect(sourceFilesIn(folder)).toEqual({
    files: [join(folder, "s/a.c")],
    skipped: [{ path: folder, reason: expect.stringContaining("git is not on the PATH") }],
  });
});

test.each([{}, { ".git": "gitdir: ../.git/modules/gone" }])(
  "no ignore rule counts without a repository: %j",
  (more) => {
    expect(found(tree("a.c src/build/a.c", { ".gitignore": "build/", ...more }))).toBe("a.c src/build/a.c");
  },
);

test("runs no program that the repository names, and says when git fails", () => {
  const folder = tree("a.c", { ".gitignore": "a.c" });
  git(folder, "init");
  git(folder, "add", "-f", "a.c");
  git(folder, "config", "core.fsmonitor", "touch ran");
  expect(found(folder)).toBe("a.c");
  expect(existsSync(join(folder, "ran"))).toBe(false);
  writeFileSync(join(folder, ".git/index"), "damaged");
  expect(sourceFilesIn(folder).skipped).toEqual([{ path: folder, reason: expect.stringMatching(/git can't.*index/) }]);
});

test("globs match names at any depth, paths and whole folders", () => {
  const folder = tree("a.c a.h s/b.c s/test/t.c v/w/x.c");
  expect(found(folder, { include: ["*.c"], exclude: ["test/", "./v/w"] })).toBe("a.c s/b.c");
  expect(found(join(folder, "s"), { root: folder, exclude: ["s/test/**"] })).toBe("b.c");
  expect(() => found(folder, { exclude: ["!*.c"] })).toThrow(/negated/);
});

test("lists each file once, follows no link out, and opens no pipe", () => {
  const [folder, outside] = [tree("s/z.c code.txt"), tree("o.c")];
  const links = { "a.c": "s/z.c", "b.c": "code.txt", "s/up": "..", t: "s", "gone.c": "none", far: outside };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name));
  symlinkSync(join(outside, "o.c"), join(folder, "o.c"));
  execFileSync("mkfifo", [join(folder, "pipe.c")]);
  expect(found(folder)).toBe("b.c s/z.c");
  expect(sourceFilesIn(folder).skipped.map(({ path, reason }) => `${relative(folder, path)}: ${reason}`)).toEqual([
    "far: it is a link that leads out of the tree: scan its target by itself, or --exclude it",
    "gone.c: it is a broken link: no such file or directory",
    "o.c: it is a link that leads out of the tree: scan its target by itself, or --exclude it",
    "pipe.c: it is not a regular file",
  ]);
});

test("a folder that can't be listed is skipped with its reason", () => {
  const folder = tree("shut/a.c");
  // No mode keeps the superuser out, so there the folder is a missing one.
  const isSuperuser = process.getuid?.() === 0;
  const path = join(folder, isSuperuser ? "missing" : "shut");
  chmodSync(join(folder, "shut"), 0);
  const { skipped } = sourceFilesIn(isSuperuser ? path : folder);
  chmodSync(join(folder, "shut"), 0o700);
  expect(skipped).toEqual([{ path, reason: isSuperuser ? "no such file or directory" : "permission denied" }]);
});

test("the root is the work tree, or else what was named", () => {
  const folder = tree("s/a.c t/b.c");
  const [file, other] = [join(folder, "s/a.c"), join(folder, "t")];
  expect(rootOf([file])).toEqual({ folder: join(folder, "s"), only: [file] });
  expect(rootOf([file, other])).toEqual({ folder, only: [file, other] });
  git(folder, "init");
  expect(rootOf([file])).toEqual({ folder });
});
