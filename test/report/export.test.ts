import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, it } from "vitest";
import { type DecisionRow, exportRows, loadRun, study, type TurnRow } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/scripted-model.js";
import { exportLines } from "../../src/report/export/lines.js";
import { studyRuns } from "../../src/run/log/study-folder.js";
import { oracle, pairsFile, quiet } from "../eval/benchmarks.js";
import { ROOT, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { evalRun, scanRun } from "./runs.js";

async function all<Row>(rows: AsyncIterable<Row>): Promise<Row[]> {
  const taken: Row[] = [];
  for await (const row of rows) taken.push(row);
  return taken;
}

/** Reads an export as the manual says. */
function readBack(csv: string): unknown[] {
  return parse(csv, {
    columns: true,
    cast: (cell, { header, quoting, column }) => {
      if (header) return cell;
      if (cell === "" && !quoting) return null;
      if (column === "heard") return JSON.parse(cell);
      return quoting ? cell.replace(/^'/, "") : Number(cell);
    },
  });
}

it("writes a row for each turn, the same in CSV, in JSON Lines and from the library", async () => {
  const run = await scanRun();
  const rows = await all(exportRows(run));
  const csv = await vulmoot(["export", run, "--format", "csv"]);
  expect(csv.stdout.split("\n")[0]).toBe(
    "subject,pair,label,variant,agent,round,model,heard,verdict,risk,explanation,inputTokens,outputTokens,cost",
  );
  expect(readBack(csv.stdout)).toEqual(rows);
  const { stdout } = await vulmoot(["export", run, "--format", "jsonl"]);
  expect(stdout).toBe(rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  expect(rows.filter(({ verdict }) => verdict)).toHaveLength([...(await loadRun(run)).turns()].length);
  expect(rows[4]).toMatchObject({ agent: "inductive", round: 1, heard: ["deductive", "abductive"], label: null });
  expect(rows.at(-1)).toMatchObject({ verdict: "unknown", risk: null });
});

it("labels decisions, and numbers repeats", async () => {
  const run = await evalRun(1, { repeats: 2 });
  const rows = await all(exportRows(run, { decisions: true }));
  expect(rows.map(({ pair, label, repeat, verdict }) => `${pair} ${label} ${repeat} ${verdict}`).sort()).toEqual([
    "p0 0 0 vulnerable",
    "p0 0 1 vulnerable",
    "p0 1 0 vulnerable",
    "p0 1 1 vulnerable",
  ]);
  expect(readBack((await vulmoot(["export", run, "--decisions"])).stdout)).toEqual(rows);
});

it("adds up to the run's spending, with calls made twice, calls of no turn, and embeddings", async () => {
  const run = await evalRun(1);
  const file = join(run, "events.jsonl");
  const events = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const calls = events.filter(({ kind }) => kind === "model");
  for (const call of calls) {
    call.cost = 0.25;
    call.value = { ...call.value, model: "served-1", usage: { input: 100, cachedInput: 0, output: 7 } };
  }
  const more = [
    calls[0],
    { ...calls[0], place: { ...calls[0].place, agent: "merger" } },
    { type: "embedding", model: "e", answered: true, cost: 0.5 },
  ];
  writeFileSync(file, [...more, ...events].map((event) => `${JSON.stringify(event)}\n`).join(""));
  const sums = (rows: readonly (TurnRow | DecisionRow)[]) =>
    (["inputTokens", "outputTokens", "cost"] as const).map((key) =>
      rows.reduce((sum, row) => sum + (row[key] ?? 0), 0),
    );
  const { inputTokens, outputTokens, cost } = (await loadRun(run)).spending();
  expect([inputTokens, outputTokens, cost]).toEqual([800, 56, 2.5]);
  const turns = await all(exportRows(run));
  expect(sums(turns)).toEqual([800, 56, 2.5]);
  expect(turns[0]?.model).toBe("served-1");
  expect(sums(await all(exportRows(run, { decisions: true })))).toEqual([800, 56, 2]);
});

it("names a study's variants, and warns of one that has not started", async () => {
  const out = join(folderWith(), "study");
  await study("rounds", pairsFile(1), { ...quiet, model: new ScriptedModel(oracle), out });
  const [gone, ...variants] = studyRuns(out);
  rmSync(gone?.folder as string, { recursive: true });
  const { stdout, stderr } = await vulmoot(["export", out, "--decisions"]);
  expect(readBack(stdout)).toMatchObject(variants.flatMap(({ name }) => [{ variant: name }, { variant: name }]));
  expect(stderr).toContain(`not started: ${gone?.name}`);
});

it("exports a run of the first format, and refuses what is no run", async () => {
  const rows = await all(exportRows(join(ROOT, "test/fixtures/run-format-1")));
  expect(rows[0]).toMatchObject({ heard: null, model: expect.any(String), round: 0 });
  expect(await vulmoot(["export", folderWith()])).toMatchObject({ status: 2, stdout: "" });
});

it("gives any text back from CSV, and leaves no cell that starts a formula", () => {
  const text = fc.string({ unit: fc.constantFrom(..."=+-@＝'\",; \t\r\n\0\ufeffa1😀") });
  const row = fc.record({ explanation: fc.option(text), heard: fc.option(fc.array(text)), risk: fc.option(fc.nat()) });
  fc.assert(
    fc.property(fc.array(row), (rows) => {
      const columns = ["explanation", "heard", "risk"];
      const csv = [...exportLines({ columns, rows: rows as unknown as TurnRow[] }, "csv")].join("");
      expect(readBack(csv)).toEqual(rows);
      for (const cell of parse(csv).flat()) expect(cell).not.toMatch(/^([\t\r]|[\s\0]*[=+\-@＝])/);
    }),
    { seed: 1, numRuns: 300 },
  );
});
