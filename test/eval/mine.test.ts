import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { claimOf } from "../../src/eval/mine/message.js";
import { roleOf } from "../../src/eval/mine/paths.js";
import { evaluate, mine } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { modelFlags, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";
import { fileWith, jsonLines, promptOf, quiet } from "./benchmarks.js";

const get = (index = "i", name = "get") => `int ${name}(int i)\n{\n  return table[${index}];\n}`;
const source = (first = "i", second = "i") => `int table[8];\n\n${get(first)}\n\n${get(second, "peek")}\n`;

function repository(files = { "src/a.c": source() }) {
  const folder = join(folderWith(), "widget");
  mkdirSync(folder);
  let date = "2025-01-01";
  const git = (...args) => {
    const env = { ...process.env, GIT_AUTHOR_DATE: `${date}T12:00:00Z`, GIT_COMMITTER_DATE: "2026-06-01T12:00:00Z" };
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    return execFileSync("git", [...identity, ...args], { cwd: folder, env, encoding: "utf8", stdio: "pipe" }).trim();
  };
  const commit = (message, changed, day = "2026-02-03") => {
    date = day;
    for (const [path, content] of Object.entries(changed)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    git("add", "-A");
    git("commit", "-qm", message);
    return git("rev-parse", "HEAD");
  };
  git("init", "-q");
  commit("Start", files, date);
  return { folder, git, commit };
}

async function mined(folders, options = {}) {
  const [pairs, reasons, notices] = [[], [], []];
  const onLeftOut = ({ reason }) => reason !== "named no flaw" && reasons.push(reason);
  for await (const pair of mine(folders, { notify: (notice) => notices.push(notice), onLeftOut, ...options })) {
    pairs.push(pair);
  }
  return { pairs, reasons, notices };
}

it("gives the changed function without comments, whatever tests and docs change with it", async () => {
  const { folder, commit } = repository({ "src/a.c": source(), "src/a.h": "int get(int);\n" });
  const message = "Fix an out-of-bounds read\n\nCVE-2026-12345";
  const id = commit(message, {
    "src/a.c": source("i & 7").replace("  return", "  // stay in bounds\n  return").replace("7];", "7]; /* safe */"),
    "src/a.h": "/* Masks its index. */\nint get(int);\n",
    "tests/a.c": get(),
    "NEWS.md": "Fixed.",
  });
  const { pairs, notices } = await mined(folder);
  expect(pairs).toEqual([
    {
      id: expect.stringMatching(/^mined-[\da-f]{12}$/),
      project: "widget",
      commit: id,
      date: "2026-02-03",
      subject: "Fix an out-of-bounds read",
      commit_message: message,
      cwe: ["CWE-125"],
      cve: ["CVE-2026-12345"],
      file: "src/a.c",
      function: "get",
      language: "c",
      vulnerable: get(),
      fixed: get("i & 7"),
    },
  ]);
  expect(notices[0]).toMatchObject({ kind: "progress", done: 0, total: 2 });
  expect(notices.at(-1).message).toBe(`widget: 1 pair from 2 commits, up to ${id}. Left out: 1 named no flaw.`);
});

const OUTSIDE = "changed code outside one function";
it.each([
  ["two functions", { "src/a.c": source("0", "0") }, OUTSIDE],
  ["a function and a global", { "src/a.c": source("0").replace("[8]", "[9]") }, OUTSIDE],
  ["a function and a macro", { "src/a.c": `#define N 8\n${source("0")}` }, OUTSIDE],
  ["a function and a new file", { "src/a.c": source("0"), "src/b.c": get() }, OUTSIDE],
  ["a function and a grammar", { "src/a.c": source("0"), "src/parse.y": "%%" }, OUTSIDE],
  ["a comment", { "src/a.c": source("i /* fine */") }, "changed only comments or layout"],
  ["vendored code", { "third_party/z.c": get() }, "changed no C or C++ of the product"],
  ["a binary file", { "src/a.c": "\0\0" }, "could not be read"],
])("leaves out a commit that changes %s", async (_, files, reason) => {
  const { folder, commit } = repository();
  commit("Fix a buffer overflow", files);
  expect(await mined(folder)).toMatchObject({ pairs: [], reasons: [reason] });
});

it.each([
  (id) => `Back out the mask\n\nThis reverts commit ${id.slice(0, 9)}. It hid a buffer overflow.`,
  () => `Revert "Fix a buffer overflow"\n\nThis reverts commit ${"0".repeat(40)}.`,
])("drops a revert and the one commit that it undoes", async (revert) => {
  const { folder, commit } = repository();
  const kept = commit("Fix a buffer overflow", { "src/a.c": source("i", "0") });
  commit(revert(commit("Fix a buffer overflow", { "src/a.c": source("0", "0") })), { "src/a.c": source("i", "0") });
  expect(await mined(folder)).toMatchObject({
    pairs: [{ commit: kept }],
    reasons: ["reverted another", "got reverted"],
  });
});

it("drops a backport to a function that differs elsewhere, and a fix that needed another", async () => {
  const older = (text) => text.replace("{\n", "{\n  trace();\n");
  const [main, fork] = [repository(), repository({ "src/a.c": older(source()) })];
  main.commit("Fix an overflow", { "src/a.c": source("i & 15") });
  const last = main.commit("Fix an overflow again", { "src/a.c": source("i & 7") });
  fork.commit("Fix an overflow", { "src/a.c": older(source("i & 15")) });
  expect(await mined([main.folder, fork.folder])).toMatchObject({
    pairs: [{ commit: last }],
    reasons: ["needed another fix", "repeated an earlier fix"],
  });
});

it("takes a day, a revision and globs, and names a bare clone after its origin", async () => {
  const { folder, git, commit } = repository();
  const old = commit("Fix a double free", { "src/a.c": source("0") }, "2026-01-30");
  const recent = commit("Fix a UAF", { "src/a.c": source("0", "0"), "src/version.c": "int patch = 2;" }, "2026-01-31");
  const bare = join(folderWith(), "repo");
  git("clone", "-q", "--bare", folder, bare);
  const exclude = "version.c";
  expect((await mined(bare, { since: "2026-01-31", exclude })).pairs).toMatchObject([
    { commit: recent, project: "widget" },
  ]);
  expect((await mined(bare, { revision: old, exclude })).pairs).toMatchObject([{ commit: old }]);
});

it("reads a file with a byte order mark and CRLF as a clean one", async () => {
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const { folder, commit } = repository({ "src/a.c": saved(source()) });
  commit("Fix an overflow", { "src/a.c": saved(source("0")) });
  expect((await mined(folder)).pairs).toMatchObject([{ vulnerable: get(), fixed: get("0") }]);
});

it("warns when an object is missing", async () => {
  const { folder, git, commit } = repository();
  commit("Fix an overflow", { "src/a.c": source("0") });
  const blob = git("rev-parse", "HEAD~:src/a.c");
  rmSync(join(folder, ".git/objects", blob.slice(0, 2), blob.slice(2)));
  expect((await mined(folder)).notices.at(-1)).toMatchObject({ kind: "warning" });
});

it("names what is wrong with its arguments", async () => {
  const { folder } = repository();
  await expect(mined(join(folder, "nowhere"))).rejects.toThrow(/nowhere: there is no such folder/);
  await expect(mined(join(folder, "src"))).rejects.toThrow(/src: it lies inside a git repository/);
  await expect(mined(folderWith())).rejects.toThrow(/not a git repository/);
  await expect(mined(folder, { revision: "--all" })).rejects.toThrow('it has no commit "--all"');
  await expect(mined(folder, { since: "2026-02-30" })).rejects.toThrow('since: "2026-02-30" is no date');
});

it("writes pairs for eval and kb import, and no agent sees where they come from", async () => {
  const { folder, commit } = repository();
  const ids = [
    commit("SECRET: fix an overflow", { "src/a.c": source("0") }),
    commit("SECRET: fix a use after free", { "src/a.c": source("0", "sizeof(long) - i % 3") }),
  ];
  const { stdout, stderr, status } = await vulmoot(["mine", folder, "--since", "2026-01-01"]);
  expect([status, stderr]).toEqual([0, expect.stringContaining("widget: 2 pairs from 2 commits since 2026-01-01")]);
  const file = fileWith("recent.jsonl", stdout);
  expect((await vulmoot(["kb", "import", file, "--name", "recent"])).status).toBe(0);
  const model = new ScriptedModel(() => "benign");
  const set = ["knowledge.pairs=recent"];
  await evaluate(file, { ...quiet, model, set, since: "2026-01-01", leakGuard: false });
  const prompts = model.calls.map(promptOf).join("\n");
  const [first] = stdout.split("\n", 1).map((line) => JSON.parse(line));
  expect(prompts).toContain(first.id);
  expect(prompts).not.toMatch(new RegExp(`SECRET|widget|2026-02|${ids.map((id) => id.slice(0, 7)).join("|")}`));
});

it.each([
  ["Fix oobread in the parser", ["CWE-125"]],
  ["png: avoid use-after-free", ["CWE-416"]],
  ["Check the length\n\nIt led to a heap-buffer-overflow.", ["CWE-119"]],
  ["Check the length (GHSA-abcd-efgh-ijkl)", []],
  ["Fix integer overflow warnings", undefined],
  ["Add a security policy", undefined],
  ["Tidy up\n\nSee stackoverflow.com on how text may overflow.", undefined],
])("reads the message %j", (message, cwe) => expect(claimOf(message)?.cwe).toEqual(cwe));

it("tells the product's code by whole words of a path", () => {
  const roles = {
    product: ["src/attest.c", "src/latest.cpp", "audio/sample.c", "lib/doc.h"],
    ignored: ["src/a_test.cc", "core/TestConnect.c", "oss-fuzz/a.c", "docs/a.c", "examples/a.c", "test1.c", "NEWS"],
    other: ["vendor/z/a.c", "3rdparty/a.c", "src/parse.y"],
  };
  for (const [role, paths] of Object.entries(roles)) for (const path of paths) expect(roleOf(path), path).toBe(role);
});

const dated = (...dates) =>
  fileWith("pairs.jsonl", jsonLines(dates.map((date, n) => ({ id: `p${n}`, date, vulnerable: get(), fixed: get(n) }))));
const recent = (file, notify = () => {}) =>
  evaluate(file, { model: new ScriptedModel(() => "benign"), dryRun: true, since: "2026-01-31", notify });

it("evaluates only pairs of a day or later, and warns of those with no date", async () => {
  const notices = [];
  const file = dated("2026-01-30", "2026-01-31T08:00:00Z", undefined, "2026/2/1");
  const { results } = await recent(file, (notice) => notices.push(notice));
  expect(results.map(({ pair }) => pair)).toEqual(["p1", "p1", "p3", "p3"]);
  expect(notices).toContainEqual({ kind: "warning", message: expect.stringMatching(/1 sample with no "date".*3/) });
});

it("refuses data with no recent pair, or with a date that could be two days", async () => {
  await expect(recent(dated(undefined))).rejects.toThrow(/Nothing in the data is dated 2026-01-31 or later/);
  await expect(recent(dated("01/02/2026"))).rejects.toThrow(/pairs.jsonl.*1: "01\/02\/2026" is no date/);
});

it.each([[["eval"]], [["study", "rounds"]]])("takes --since in %s", async (command) => {
  const service = await startService(() => "benign");
  onTestFinished(service.close);
  const flags = ["--since", "2026-01-31", "--dry-run", ...modelFlags(service)];
  const { status, stderr } = await vulmoot([...command, dated("2026-01-30", "2026-01-31"), ...flags]);
  expect([status, stderr]).toEqual([0, expect.stringContaining("Left out 1 sample from before 2026-01-31.")]);
});
