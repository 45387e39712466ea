// Gates each of a project's last commits against its parent: node bench/history.mjs REPOSITORY [COMMITS]
// A scripted model calls everything benign. Git's own diff then says which lines of code changed, and each must have
// been in a prompt, or be named by a note or as skipped. It works on a clone of its own.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { scan } from "../dist/src/index.js";
import { ScriptedModel } from "../dist/src/models/testing/index.js";
import { scanStatus } from "../dist/src/scan/result.js";

const [repository, most = "200"] = process.argv.slice(2);
if (!repository) {
  console.error("Usage: node bench/history.mjs REPOSITORY [COMMITS]");
  process.exit(2);
}
const folder = mkdtempSync(join(tmpdir(), "vulmoot-bench-"));
const git = (...args) => execFileSync("git", args, { encoding: "utf8", maxBuffer: 2 ** 30, stdio: "pipe" });
const squeezed = (line) => line.replace(/\\$|\s+/g, "");

/** A file's lines without comments and white space, by a reader that shares nothing with the scan's. */
function codeOf(commit, path) {
  const lexeme = /"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(\/\*[\s\S]*?\*\/|\/\/.*)/g;
  const text = git("show", `${commit}:${path}`).replaceAll("\r", "");
  return text
    .replace(lexeme, (all, comment) => (comment ? all.replace(/[^\n]/g, "") : all))
    .split("\n")
    .map(squeezed);
}

/** The lines of code that a commit added or removed. A hunk that only changes comments or layout has none. */
function* changedLines(commit) {
  const files = git("diff", "--name-status", "--find-renames", `${commit}^`, commit).matchAll(
    /^(\w)\d*\t(?:(.*)\t)?(.*\.(?:[ch](?:pp|xx)?|cc|hh))$/gm,
  );
  for (const [, status, renamedFrom, path] of files) {
    const was = renamedFrom ?? path;
    const [before, now] = [status === "A" ? [] : codeOf(`${commit}^`, was), status === "D" ? [] : codeOf(commit, path)];
    const hunks = git("diff", "-U0", "--histogram", "--find-renames", `${commit}^`, commit, "--", was, path).matchAll(
      /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/gm,
    );
    for (const [, from, removed = 1, to, added = 1] of hunks) {
      const side = (sign, lines, first, count) =>
        lines
          .slice(first - 1, first - 1 + Number(count))
          .map((text, at) => ({ sign, path, was, line: Number(first) + at, text, lines }));
      const sides = [side("-", before, from, removed), side("+", now, to, added)];
      const [old, current] = sides.map((lines) => lines.map(({ text }) => text).join(""));
      if (old === current) continue;
      for (const [index, lines] of sides.entries())
        yield* lines.filter(({ text }) => text && !sides[1 - index].some((other) => other.text === text));
    }
  }
}

/** Of identical lines, git and the scan may each take another for the changed one, so a note on any of them counts. */
function accountOf({ sign, path, was, line, text, lines }, result, shown) {
  const holds = ({ startLine, endLine }) => startLine <= line && line <= endLine;
  const places = result.results.flatMap((one) => [one, ...(one.changedDefinitions ?? [])]);
  const isPlaced = sign === "-" || places.some((one) => one.path === path && holds(one));
  if (isPlaced && shown[sign].has(text)) return "shown";
  if (result.skipped.some((one) => one.path === path)) return "skipped";
  const ranges = (result.notes ?? [])
    .filter((one) => [path, was].includes(one.path) && !one.users)
    .flatMap((one) => (sign === "-" ? one.removedLines : one.lines));
  if (ranges.some(([first, last]) => lines.slice(first - 1, last).includes(text))) return "noted";
  // Two diffs may align repeated lines differently, so that one shows as kept what the other has as removed.
  return sign === "-" && places.some((one) => one.path === path) && shown["+"].has(text)
    ? "shownAsKept"
    : "unaccounted";
}

/** The lines that prompts held as code of today, and as removed. */
function shownIn(model) {
  const lines = model.calls.flatMap(({ messages }) => messages.flatMap(({ content }) => content.split("\n")));
  const after = (prefix) =>
    new Set(lines.filter((line) => prefix.test(line)).map((line) => squeezed(line.replace(prefix, ""))));
  return { "+": after(/^(?:\d+\||[+ ])/), "-": after(/^-/) };
}

try {
  git("clone", "--shared", resolve(repository), join(folder, "tree"));
  process.chdir(join(folder, "tree"));
  const commits = git("rev-list", "--first-parent", "--min-parents=1", `--max-count=${most}`, "HEAD")
    .trim()
    .split("\n");
  const [lines, reviews, incomplete] = [{ shown: 0, shownAsKept: 0, noted: 0, skipped: 0, unaccounted: 0 }, [], []];
  for (const commit of commits) {
    git("checkout", "--force", "--detach", commit);
    const model = new ScriptedModel(() => "benign");
    const options = { model, preset: "basic", cache: false, context: false, notify() {} };
    const result = await scan([], {
      ...options,
      diff: git("rev-parse", `${commit}^`).trim(),
      out: join(folder, commit),
    });
    rmSync(join(folder, commit), { recursive: true });
    reviews.push(result.results.length);
    if (scanStatus(result) === 3) incomplete.push({ commit, skipped: result.skipped });
    const shown = shownIn(model);
    for (const one of changedLines(commit)) {
      const account = accountOf(one, result, shown);
      lines[account]++;
      if (account === "unaccounted")
        console.error(`${commit.slice(0, 8)} ${one.path}:${one.line} ${one.sign}${one.text}`);
    }
  }
  reviews.sort((a, b) => a - b);
  const perCommit = {
    median: reviews[reviews.length >> 1],
    most: reviews.at(-1),
    all: reviews.reduce((a, b) => a + b),
  };
  console.log(
    JSON.stringify({ last: commits[0], commits: commits.length, lines, reviews: perCommit, incomplete }, undefined, 2),
  );
} finally {
  rmSync(folder, { recursive: true });
}
