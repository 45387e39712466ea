import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeCwe } from "../../knowledge-bases/weaknesses.js";
import { comparisonTables } from "../../src/eval/score/compare-tables.js";
import { scoreTables } from "../../src/eval/score/score-tables.js";
import { compare, type EvalOptions, evaluate, fork, replay, scan, score } from "../../src/index.js";
import { after, before, fileWith, jsonLines, pairsFile } from "../eval/benchmarks.js";
import { folderWith } from "../support/files.js";
import { paidService } from "./paid.js";

const persona = { role: "You review code.", task: "{{hint}}\n\n{{code}}" };

async function hinted() {
  const { service, model } = await paidService();
  const notices: string[] = [];
  const options = {
    ...{ model, cache: false, out: join(folderWith(), "run") },
    agents: { deductive: null, inductive: null, abductive: { persona } },
    notify: ({ message }) => void notices.push(message),
  } satisfies EvalOptions;
  const prompts = (): string[] => service.requests.map(({ body }) => body.messages.at(-1)?.content ?? "");
  const given = (): string[] =>
    prompts()
      .map((text) => `${/get\d/.exec(text)} ${/CWE-\d+/.exec(text)}`)
      .sort();
  return { options, notices, prompts, given };
}

test("without hint, no CWE reaches a prompt that would show one", async () => {
  const { options, given } = await hinted();
  const result = await evaluate(pairsFile(1), options);
  expect(given()).toEqual(["get0 null", "get0 null"]);
  expect(JSON.stringify(result)).not.toContain('"hint"');
});

test("truth gives both halves their pair's first CWE, and every result says so", async () => {
  const { options, given, prompts, notices } = await hinted();
  const rows = [["CWE-787", "CWE-20"], ["CWE-125"], []].map((cwe, n) => ({
    cwe,
    vulnerable: before(n),
    fixed: after(n),
  }));
  const result = await evaluate(fileWith("pairs.jsonl", jsonLines(rows)), { ...options, hint: "truth" });
  expect(given()).toEqual(["get0 CWE-787", "get1 CWE-125", "get2 null"].flatMap((line) => [line, line]));
  expect(prompts().join()).toContain(describeCwe("CWE-787"));
  expect(notices).toContain("hint is truth, but 2 of 6 functions have no CWE, so they get no hint.");
  expect(result.hint).toBe("truth");
  for (const tables of [
    scoreTables(await score(options.out)),
    comparisonTables(await compare([options.out, options.out])),
  ])
    expect(JSON.stringify(tables)).toContain("A hint from the truth was given");
});

test("a scan takes a CWE id, has no truth, and refuses anything else", async () => {
  const { options, given, notices } = await hinted();
  const scanWith = (hint: string) =>
    scan(fileWith("a.c", before(0)), { ...options, out: undefined, set: [`hint=${hint}`] });
  await scanWith("416");
  await scanWith("truth");
  expect(given()).toEqual(["get0 CWE-416", "get0 null"]);
  expect(notices.join()).toContain("only eval knows a function's CWE");
  await expect(scanWith("true")).rejects.toThrow(/hint/);
  await expect(scanWith("overflow")).rejects.toThrow(/hint: "overflow" is neither truth nor a CWE id/);
});

test("resume, replay and fork keep the wording that the run began with", async () => {
  const { options, prompts } = await hinted();
  const [file, manifest] = [pairsFile(1), join(options.out, "run.json")];
  await evaluate(file, { ...options, hint: "truth", maxCalls: 0 });
  const hints = [{ cwe: "CWE-787", description: "Older words." }];
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, "utf8")), hints }));
  await expect(evaluate(file, { ...options, resume: true })).rejects.toThrow(/hint was "truth" and is now unset/);
  await evaluate(file, { ...options, hint: "truth", resume: true });
  expect(prompts().map((text) => text.includes("Older words."))).toEqual([true, true]);
  await replay(options.out);
  const forked = await fork(options.out, { set: ["debate.maxRounds=0"], notify: () => {} });
  expect(forked.spending()).toMatchObject({ calls: 0, reused: 2 });
});
