import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { evaluate, report, scan } from "../../src/index.js";
import { markdownOf } from "../../src/scan/findings/markdown.js";
import { sarifOf } from "../../src/scan/findings/sarif.js";
import { pairsFile, quiet } from "../eval/benchmarks.js";
import { judgeBench } from "../eval/judge/bench.js";
import { contentOf, pageFor, scanRun } from "../report/runs.js";
import { folderWith } from "../support/files.js";
import { fault, modelAt, newOut, opinion, scanOf, serve } from "./whole-runs.js";

beforeEach(() => {
  const umask = process.umask(0o022);
  return () => void process.umask(umask);
});

const modeOf = (path: string): number => statSync(path).mode & 0o777;
const openToOthers = (folder: string): string[] =>
  [".", ...readdirSync(folder, { recursive: true, encoding: "utf8" })].filter(
    (name) => modeOf(join(folder, name)) & 0o077,
  );

test("a run, its report and a cache that was open to all are the owner's alone", async () => {
  const cache = folderWith();
  const answers = join(cache, "vulmoot", "answers");
  mkdirSync(answers, { recursive: true });
  vi.stubEnv("XDG_CACHE_HOME", cache);
  onTestFinished(() => void vi.unstubAllEnvs());
  const out = newOut();
  await scanOf(1, { model: modelAt(await serve()), out, cache: true });
  await report(out);
  expect(readdirSync(answers)).toEqual(["v1"]);
  expect([...openToOthers(out), ...openToOthers(answers)]).toEqual([]);
  expect(modeOf(await pageFor(out))).toBe(0o600);
});

test("so are a benchmark's predictions and batch files, in a folder that the user made", async () => {
  const out = newOut();
  mkdirSync(out);
  await evaluate(pairsFile(1), { ...quiet, model: modelAt(await serve()), out, batch: true });
  expect(readdirSync(out)).toContain("requests.jsonl");
  expect(openToOthers(out)).toEqual([]);
});

test("git takes nothing of a run", async () => {
  const tree = folderWith({ "a.c": "int a(void) { return 0; }\n" });
  const git = (...args: string[]): string => execFileSync("git", args, { cwd: tree, encoding: "utf8" });
  git("init", "-q");
  await scanOf(1, { model: modelAt(await serve()), out: join(tree, "runs", "a") });
  git("add", "-A");
  expect(git("ls-files")).toBe("a.c\n");
});

test("a folder in which no run started is left as it was", async () => {
  const out = newOut();
  mkdirSync(out);
  await expect(scanOf(0, { model: modelAt(await serve()), out })).rejects.toThrow("it is empty");
  expect([modeOf(out), readdirSync(out)]).toEqual([0o755, []]);
});

test("a baseline and a page keep their mode and their link when they are rewritten", async () => {
  const model = modelAt(await serve(() => opinion("vulnerable")));
  const tree = folderWith({ "a.c": "void a(char *b) { gets(b); }\n" });
  const run = await scanRun();
  const writers = {
    "baseline.json": (writeBaseline: string) => scan(tree, { ...quiet, model, writeBaseline }),
    "page.html": (output: string) => report(run, { output }),
  };
  for (const [name, write] of Object.entries(writers)) {
    const [file, link] = [join(folderWith(), name), join(folderWith(), name)];
    await write(file);
    chmodSync(file, 0o440);
    symlinkSync(file, link);
    const { ino } = statSync(file);
    await write(link);
    expect([lstatSync(link).isSymbolicLink(), modeOf(file), statSync(file).ino === ino]).toEqual([true, 0o440, false]);
  }
});

test.each([
  ["failed", fault(422, "no", "org-ACME123 cannot do that")],
  ["refused", fault(400, "content_filter", "org-ACME123 was flagged")],
  ["too-long", fault(413, "no", "org-ACME123 may send less")],
])("only the kind of a failure is published: %s", async (kind, answer) => {
  const service = await serve(() => answer);
  const out = newOut();
  const result = await scanOf(1, { model: modelAt(service), out });
  for (const text of [
    markdownOf(result),
    JSON.stringify(sarifOf(result)),
    JSON.stringify(contentOf(await pageFor(out))),
  ]) {
    expect(text.replaceAll("\\", "")).toContain(kind);
    expect(text).not.toMatch(new RegExp(`ACME123|:${new URL(service.url).port}/`));
  }
  expect(readFileSync(join(out, "events.jsonl"), "utf8")).toContain("org-ACME123");
});

test("a report replaces no page of the user's, under any name", async () => {
  const run = await scanRun();
  const mine = "<!doctype html>\n<title>vulmoot report</title>\n<p>My notes on it</p>\n";
  const page = join(folderWith({ "index.html": mine }), "index.html");
  symlinkSync(page, join(run, "report.html"));
  for (const output of [page, undefined])
    await expect(report(run, { output })).rejects.toThrow("is not a page that vulmoot wrote");
  expect([readFileSync(page, "utf8"), readdirSync(dirname(page))]).toEqual([mine, ["index.html"]]);
});

test("a ruling holds only the kind of the judge's failure", async () => {
  const { judge } = await judgeBench({ one: ["CWE-787", null] }, () => fault(422, "no", "org-ACME123 cannot do that"));
  const reasons = (await judge())?.rulings.map(({ reason }) => reason);
  expect(reasons).toEqual([expect.stringMatching(/^failed: /)]);
  expect(String(reasons)).not.toContain("ACME123");
});
