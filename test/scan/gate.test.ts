import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { loadRun } from "../../src/run/log/run.js";
import { debateText } from "../../src/run/print/debate-text.js";
import { markdownOf } from "../../src/scan/findings/markdown.js";
import { scanText } from "../../src/scan/findings/text.js";
import { fingerprintOf } from "../../src/scan/gate/fingerprint.js";
import { scanStatus } from "../../src/scan/result.js";
import { type ScanOptions, scan } from "../../src/scan/scan.js";
import { folderWith } from "../support/files.js";
import { opinion, startPanel } from "../support/panel.js";
import { judged, scanned } from "../support/scanned.js";
import { startService } from "../support/service.js";
import { commit, fn, git, quiet, repository, saying, write } from "./support.js";

const home = process.cwd();
afterEach(() => process.chdir(home));

const flawed = (options: ScanOptions = {}): ScanOptions => ({ ...quiet, model: saying("vulnerable"), ...options });
const waived = (code: string): string => `// vulmoot-ignore: checked\n${code}`;
const plain = (_: unknown, words: string): string => words;

test.each([
  ["a new body", waived(fn("f", "gets(b);")), 1],
  ["a new parameter type", waived(fn("f").replace("int n", "char n")), 1],
  ["an overload in its place", waived("int f(char *b) { gets(b); }\n"), 1],
  ["new layout and comments", waived("int f(int n) { /* None. */ return 0; }\n"), 0],
])("a suppressed function with %s", async (_, code, status) => {
  repository({ "a.cpp": waived(fn("f")) });
  write({ "a.cpp": code });
  expect(scanStatus(await scan([], flawed({ diff: "main" })))).toBe(status);
});

test.each([waived(`\n${fn("f")}`), waived(`int f(int);\n${fn("f")}`)])("%j is attached to nothing", async (code) => {
  const messages: string[] = [];
  const path = join(folderWith({ "a.c": code + waived(fn("g")) }), "a.c");
  await scan(path, { ...quiet, dryRun: true, function: "f", notify: ({ message }) => messages.push(message) });
  expect(messages).toEqual([expect.stringMatching(/a\.c, line 1: .*attached to no function/)]);
});

test.each([
  ["origin/main", "refs/tags/origin/main"],
  ["origin/main", "refs/heads/origin/main"],
  ["main~0", "refs/tags/main"],
])("--diff %s is refused beside %s", async (diff, shadow) => {
  repository({});
  git("update-ref", "refs/remotes/origin/main", "main");
  git("config", "core.warnAmbiguousRefs", "false");
  commit({ "a.c": fn("a") });
  for (const name of [shadow, "refs/tags/HEAD"]) git("update-ref", name, "refs/heads/work");
  await expect(scan([], flawed({ diff }))).rejects.toThrow(/main" is ambiguous/);
  expect(scanStatus(await scan([], flawed({ diff: "refs/remotes/origin/main" })))).toBe(1);
});

test("--allow-incomplete doesn't excuse a bad key", async () => {
  const service = await startService(() => ({ status: 401, body: { error: { message: "Bad key." } } }));
  onTestFinished(() => service.close());
  const options = { ...quiet, model: "openai-compatible:any", baseUrl: service.url };
  expect(scanStatus(await scan(folderWith({ "a.c": fn("a") + fn("b") }), options), true)).toBe(3);
});

test.each([
  ...["failed", "budget", "pending", "interrupted", "not-run"].map((basis) => [basis, 3, 3] as const),
  ["unreadable", 3, 0],
  ["refused", 0, 0],
  ["too-long", 0, 0],
])("with --allow-incomplete, %s exits %i alone and %i beside a verdict", (basis, alone, beside) => {
  const lost = judged("f", { verdict: "unknown", basis });
  const scans = [[lost], [lost, judged("g", { verdict: "benign" })]];
  expect(scans.map((results) => scanStatus(scanned(results), true))).toEqual([alone, beside]);
});

test("a deadlock passes, and is called contested in headlines, suppressions and its debate", async () => {
  const { options } = await startPanel((agent, round) =>
    opinion(agent === "deductive" ? "vulnerable" : "benign", agent, round),
  );
  const result = await scan(folderWith({ "a.c": waived(fn("f")) }), options);
  expect(scanStatus(result)).toBe(0);
  expect(markdownOf(result)).toMatch(/^## vulmoot: 0 new findings, 1 contested\n/);
  expect(scanText(result, [], plain)).toContain("(contested): checked");
  const reviews = [...(await loadRun(result.run as string)).reviews()];
  expect(reviews.map((review) => debateText(review, plain)).join()).toContain("Decision: contested");
});

test.each([
  ["x", "y"],
  ["x/util.c", "y/util.c"],
])("outside git, %s and %s have their own entries", async (...paths) => {
  process.chdir(folderWith({ "x/util.c": fn("f"), "y/util.c": fn("f", "return n;") }));
  for (const path of paths) await scan(path, flawed({ writeBaseline: "b.json" }));
  expect(JSON.parse(readFileSync("b.json", "utf8")).findings).toMatchObject([
    { path: "x/util.c" },
    { path: "y/util.c" },
  ]);
  for (const path of [...paths, "."]) expect(scanStatus(await scan(path, flawed({ baseline: "b.json" })))).toBe(0);
});

test("outside git, an entry whose path starts at the scanned folder holds, and is not doubled", async () => {
  const entry = { path: "util.c", function: "f", fingerprint: fingerprintOf("util.c", { name: "f", code: fn("f") }) };
  process.chdir(folderWith({ "x/util.c": fn("f"), "b.json": JSON.stringify({ version: 1, findings: [entry] }) }));
  expect(scanStatus(await scan("x", flawed({ baseline: "b.json", writeBaseline: "b.json" })))).toBe(0);
  expect(JSON.parse(readFileSync("b.json", "utf8")).findings).toMatchObject([entry]);
});

function withSubmodule(): void {
  const add = (from: string, to: string): void => git("-c", "protocol.file.allow=always", "submodule", "add", from, to);
  const inner = repository({ "i.c": fn("i") });
  const library = repository({ "s.c": fn("s") });
  add(inner, "inner");
  commit();
  repository({ "a.c": fn("a") });
  add(library, "lib");
  git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive");
  commit();
}

async function skipped(paths: string[] = [], exclude: string[] = []): Promise<string[]> {
  return (await scan(paths, { ...quiet, diff: "HEAD", dryRun: true, exclude })).skipped.map(({ path }) => path);
}

test.each(["lib/s.c", "lib/new.c", "lib/inner/i.c"])("an uncommitted edit to %s skips its submodule", async (path) => {
  withSubmodule();
  write({ "lib/notes.txt": "No code.", "lib/s.c": fn("s").replaceAll("\n", "\r\n") });
  expect(await skipped()).toEqual([]);
  write({ [path]: fn("s", "gets(b);") });
  expect([await skipped(), await skipped(["a.c", path]), await skipped([], [path])]).toEqual([["lib"], ["lib"], []]);
});

test("code in a submodule without its repository, or in a repository that a new rule ignores, is skipped", async () => {
  withSubmodule();
  rmSync("lib/.git");
  write({ ".gitignore": "new/\n", "new/n.c": fn("n") });
  git("init", "new");
  expect(await skipped()).toEqual(["lib", "new"]);
});

test("two repositories and two streams that share a baseline keep each other's entries", async () => {
  const codes = [fn("f"), fn("f", "return n;")];
  const repositories = codes.map((code) => repository({ "util.c": code }));
  process.chdir(folderWith());
  for (const path of repositories) await scan(path, flawed({ writeBaseline: "b.json" }));
  for (const stdin of codes) await scan("-", flawed({ stdin, writeBaseline: "b.json" }));
  expect(JSON.parse(readFileSync("b.json", "utf8")).findings).toHaveLength(4);
});

test.each([true, false])("outside git, a stopped run resumes (paths from the working folder: %s)", async (isNew) => {
  const folder = folderWith({ "x/util.c": fn("f") + fn("g") });
  const out = join(folderWith(), "run");
  // From inside the scanned folder's own repository, paths start there, as those of a stored run may.
  if (!isNew) git("init", join(folder, "x"));
  process.chdir(folder);
  await scan("x", flawed({ out, maxCalls: 1, cache: false }));
  rmSync("x/.git", { recursive: true, force: true });
  const { results } = await scan("x", flawed({ out, resume: true }));
  const repositoryPath = isNew ? "x/util.c" : "util.c";
  expect(results).toMatchObject(Array(2).fill({ repositoryPath, verdict: "vulnerable" }));
});
