import { beforeAll, expect, test } from "vitest";
import { figureData } from "../../src/report/figures.js";
import type { Figure } from "../../src/report/figures-data.js";
import type { Run } from "../../src/run/log/run.js";
import { fork } from "../../src/run-kinds.js";
import { folderWith } from "../support/files.js";
import { opinion, startPanel } from "../support/panel.js";
import { plottedRun } from "./figures-support.js";

/** By id: a run's own figures, or those that set several side by side. */
function figuresOf(runs: Record<string, Run>): Record<string, Figure> {
  const data = figureData(Object.entries(runs).map(([name, run]) => ({ name, run })));
  const figures = (data?.runs.length === 1 ? data.runs[0]?.figures : data?.together) ?? [];
  return Object.fromEntries(figures.map((figure) => [figure.id, figure]));
}

let run: Run;
beforeAll(async () => {
  run = await plottedRun();
});

test("a debate's figures hold the counts of its plot", () => {
  const { pairs, metrics, cwe, rounds, overlap, influence } = figuresOf({ run });
  expect(pairs?.table[1]).toEqual(["run", "4", "2", "1", "1", "0", "0"]);
  expect(pairs?.warnings).toEqual([]);
  const shares = [0.5, 0.25, 0.25, 0].map((value) => ({ bars: [{ value, reference: 0.25 }] }));
  expect(pairs?.charts).toMatchObject([{ rows: shares }]);
  expect(metrics?.charts[1]).toMatchObject({ signed: true, rows: [{ value: 0.5, reference: 0 }] });
  expect(cwe?.charts).toMatchObject([{ rows: [{ label: "CWE-125, 3 pairs", value: 1 / 3 }, { value: 1 }] }]);
  const series = [
    [1, 2, 2],
    [3, 3, 3],
    [2, 2, 2],
  ].map((line) => line.map((right, x) => ({ x, value: right / 4 })));
  expect(rounds?.legend.slice(0, 3).map(({ label }) => label.split(" ")[1])).toEqual([
    "benign",
    "majority",
    "vulnerable",
  ]);
  expect(rounds?.charts).toMatchObject([{ series }]);
  expect(overlap?.table).toContainEqual(["deductive only", "0", "0", "2", "1"]);
  expect(influence?.table).toContainEqual(["inductive", "deductive", "5", "2", "1"]);
  expect(influence?.charts[0]).toMatchObject({
    cells: expect.arrayContaining([{ row: 1, column: 0, share: 0.6, details: ["3 of 5", "2 rightly"] }]),
  });
});

test("a scan has no figures, and one agent has none of a debate", async () => {
  expect(figureData([{ name: "scan", run: await plottedRun({ command: "scan", functions: 1 }) }])).toBeUndefined();
  expect(Object.keys(figuresOf({ run: await plottedRun({ preset: "basic" }) }))).toEqual(["pairs", "metrics", "cwe"]);
});

test("a paper's figure is marked as the paper's", () => {
  const manifest = { ...run.manifest, details: { datasets: [{ name: "test", format: "primevul", samples: 4 }] } };
  const { metrics } = figuresOf({ run: Object.assign(Object.create(run), { manifest }) });
  expect(metrics?.legend).toContainEqual({ mark: "paper", label: "The paper's: ReasonVul (ReasonVul, table 2)" });
  expect(metrics?.table[1]?.[2]).toBe("40.00%");
  expect(metrics?.notes[0]).toContain("quoted, not measured");
});

test("runs that differ only in rounds form lines, and a reused reply is not free", async () => {
  const debate = { maxRounds: 0, onDeadlock: "majority" } as const;
  const { options } = await startPanel((agent, round) =>
    opinion(agent === "deductive" ? "vulnerable" : "benign", agent, round),
  );
  const long = await plottedRun({ ...options, functions: 2 });
  const vote = await fork(long.folder, { debate, out: folderWith(), notify: () => {} });
  const { rounds, cost } = figuresOf({ long, vote });
  expect(rounds?.charts).toMatchObject([{ series: [[{ x: 2 }], [{ x: 0 }]] }]);
  expect(vote.spending().calls).toBe(0);
  expect(cost?.table.map((row) => row[3])).toEqual(["Replies", "18", "6"]);
  expect(cost?.notes[0]).toContain("price is unknown");
  expect(figuresOf({ run, vote }).rounds).toBeUndefined();

  const roles = long.manifest.roles.map((role) => ({ ...role, price: { input: 1e6, output: 1e6 } }));
  const priced: Run = Object.assign(Object.create(long), { manifest: { ...long.manifest, roles } });
  const { inputTokens, outputTokens } = long.spending();
  const x = (inputTokens + outputTokens) / 2;
  expect(figuresOf({ priced, again: priced }).cost?.charts).toMatchObject([{ dollars: true, points: [{ x }, { x }] }]);
});

test("every figure says what makes a run mean less", async () => {
  const short = await plottedRun({
    leakGuard: false,
    hint: "CWE-787",
    preset: "cwe-enhanced",
    maxCalls: 2,
    functions: 4,
  });
  for (const { warnings } of Object.values(figuresOf({ short })))
    expect(warnings.join(" ")).toMatch(/unfinished, with 2 functions.*hint.*leak guard was off/);
  expect(figuresOf({ run, short }).pairs?.warnings.join(" ")).toMatch(
    /differ in their functions.*short: The run is unf/,
  );
});
