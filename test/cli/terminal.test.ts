import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";

const model = ["--model", "openai:some-model"];

/** The lines under a heading of a help text. */
const group = (help: string, heading: string): string => help.split(`\n${heading}\n`)[1]?.split("\n\n")[0] ?? "";

test("--help groups the commands and the flags by job", async () => {
  const [{ stdout: commands }, { stdout: flags }] = await Promise.all([
    vulmoot(["--help"]),
    vulmoot(["scan", "--help"]),
  ]);
  expect(commands).not.toContain("Commands:");
  expect(group(commands, "Review code:")).toMatch(/scan.*triage/s);
  expect(group(flags, "What fails the gate:")).toContain("--baseline");
  expect(group(flags, "Spending:")).toMatch(/--dry-run.*--max-cost/s);
  expect(group(flags, "Options:").match(/--[a-z-]+/g)).toEqual(["--format", "--help"]);
});

test("a benchmark's dry run gives totals, and no ids", async () => {
  const pairs = Array.from({ length: 30 }, (_, n) => ({
    id: `pair-${n}`,
    vulnerable: `int f(int *p) { return p[${n}]; }`,
    fixed: `int f(int *p) { return p ? p[${n}] : 0; }`,
  }));
  const file = join(folderWith({ "pairs.json": JSON.stringify(pairs) }), "pairs.json");
  const { status, stdout } = await vulmoot(["eval", file, "--dry-run", ...model]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^Dry run: 60 functions .*At least +180 /s)]);
  expect(stdout).not.toContain("pair-");
});

test("a scan that waits for a batch prints what it waits for, and no verdicts", async () => {
  const flags = ["--batch", "--out", join(folderWith(), "run"), ...model];
  const { status, stdout, stderr } = await vulmoot(["scan", `${ROOT}examples/message.c`, ...flags]);
  expect([status, stdout]).toEqual([3, ""]);
  expect(stderr).toMatch(/Waiting for 9 replies.*vulmoot batch import.*--resume\n$/s);
});
