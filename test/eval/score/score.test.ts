import { join } from "node:path";
import { expect, it } from "vitest";
import { comparisonTables } from "../../../src/eval/score/compare-tables.js";
import { scoreTables } from "../../../src/eval/score/score-tables.js";
import { compare, evaluate, score } from "../../../src/index.js";
import { render } from "../../../src/io/tables/render.js";
import { ROOT, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { opinion, startPanel } from "../../support/panel.js";

const HEADER = "pair,label,prediction\n";

it("scores and compares a run without a call, just as its predictions.jsonl", async () => {
  const rows = [1, 0].map((target) =>
    JSON.stringify({
      idx: target,
      project: "p",
      commit_id: "abcdef1",
      target,
      func: `int f() { return ${target}; }`,
      cwe: ["CWE-20"],
    }),
  );
  const folder = folderWith({ "set.jsonl": rows.join("\n") });
  const out = join(folder, "run");
  const { service, options } = await startPanel((agent, round) => opinion("vulnerable", agent, round));
  await evaluate(join(folder, "set.jsonl"), { ...options, out, leakGuard: false });

  const result = await score(out);
  const { file, ...fromFile } = await score(join(out, "predictions.jsonl"));
  expect(result).toMatchObject({ ...fromFile, spending: { calls: 6 }, debate: { reviews: 2 } });
  expect(result.pairs).toMatchObject({ total: 1, bothVulnerable: 1 });
  const text = render(scoreTables(result), "text");
  for (const part of ["WARNING: The leak guard was off.", "Paper: ReasonVul", "Sample: 1 pair, not the paper's 435."])
    expect(text).toContain(part);
  expect(scoreTables(result, { debate: true }).length).toBeGreaterThan(scoreTables(result).length);

  expect((await compare([out, file as string])).runs).toMatchObject([
    { name: "run", spending: { calls: 6 }, leakGuard: false, againstFirst: null },
    { spending: null, againstFirst: { shared: 1, p: 1 } },
  ]);
  expect(service.requests).toHaveLength(6);
});

it("refuses a run without labels", async () => {
  await expect(score(`${ROOT}test/fixtures/run-format-1`)).rejects.toThrow(/made by scan, so it has no labels/);
});

it("compares on shared pairs only, and says what it left out", async () => {
  const folder = folderWith({
    a: `${HEADER}x,1,1\nx,0,1\ny,1,1\ny,0,0`,
    b: `${HEADER}x,1,1\nx,0,0`,
    c: `${HEADER}z,1,1\nz,0,0`,
  });
  const paths = (...names: string[]): string[] => names.map((name) => join(folder, name));
  const comparison = await compare(paths("a", "b"));
  expect(comparison.runs.map(({ metrics }) => metrics.pairAccuracy.value)).toEqual([0, 1]);
  expect(render(comparisonTables(comparison), "text")).toContain("WARNING: a: Left out 1 sample");
  await expect(compare(paths("a", "c"))).rejects.toThrow('matched by id: a has "x", c has "z"');
  await expect(compare(paths("a"))).rejects.toThrow(/at least two/);
});

it("exits 0, and warns of unknown functions and missing halves beside the JSON", async () => {
  const cwd = folderWith({ "p.csv": `${HEADER}x,1,1\nx,0,\ny,1,1` });
  const { status, stdout, stderr } = await vulmoot(["score", "p.csv", "--unknown-as-benign", "--format", "json"], {
    cwd,
  });
  expect(status).toBe(0);
  expect(JSON.parse(stdout).pairs).toMatchObject({ total: 1, correct: 1 });
  expect(stderr).toMatch(/unknown for 1 of 3 functions.*1 function with no other half/s);
});
