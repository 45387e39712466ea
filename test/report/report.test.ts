import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { InputError, loadRun, report, study } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/scripted-model.js";
import { pack } from "../../src/report/html.js";
import { oracle, pairsFile, quiet } from "../eval/benchmarks.js";
import { ROOT, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { contentOf, evalRun, pageFor, scanRun, unpacked } from "./runs.js";

let scanned: string;
beforeAll(async () => {
  scanned = await scanRun();
});

it("packs any JSON text without loss", () => {
  const text = fc.string({ unit: fc.constantFrom("\n", "\\", "n", '"', ":", ",", "}", "\ud83d", "\ude00", "<") });
  fc.assert(
    fc.property(fc.dictionary(text, fc.oneof(text, fc.jsonValue())), (value) => {
      expect(unpacked(pack(JSON.stringify(value)))).toBe(JSON.stringify(value));
    }),
  );
});

it("holds every request and reply exactly as logged, over several chunks", async () => {
  const long = (name: string): string => `void ${name}(void)\n{\n${"  step(1, 2, 3, 4, 5, 6, 7, 8);\n".repeat(250)}}\n`;
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`f${n}.c`, long(`f${n}`)]));
  const run = await scanRun(files, ({ agent }) => (agent === "deductive" ? "vulnerable" : "benign"));
  const { index, debates } = contentOf(await pageFor(run));
  expect(new Set(index.runs[0]?.rows.map(({ at }) => at[0])).size).toBeGreaterThan(1);
  const exchanges = (steps: readonly { request: unknown; value?: unknown }[]): string[] =>
    steps.map(({ request, value }) => JSON.stringify([request, value])).sort();
  const logged = [...(await loadRun(run)).reviews()];
  expect(debates.map(({ steps }) => exchanges(steps))).toEqual(logged.map(({ steps }) => exchanges(steps)));
  expect(debates.map(({ turns }) => turns)).toEqual(logged.map(({ turns }) => turns));
});

it("gives each function's status, and no folder of the run", async () => {
  const content = contentOf(await pageFor(scanned));
  expect(content.index.runs[0]?.rows.map(({ name, status, moved }) => [name, status, moved])).toEqual([
    ["copy", "finding", true],
    ["split", "contested", false],
    ["fine", "benign", false],
    ["lost", "unknown", false],
  ]);
  expect(content.index.runs[0]?.warnings).toMatchObject([{ kind: "failed" }]);
  expect(JSON.stringify(content)).not.toContain(dirname(scanned));
});

it("says that a run is unfinished, even when its log ends in half a line", async () => {
  const run = await evalRun(2);
  const log = readFileSync(join(run, "events.jsonl"), "utf8");
  writeFileSync(join(run, "events.jsonl"), log.slice(0, log.lastIndexOf('{"type":"decision"') + 30));
  const { file } = await report(run, quiet);
  expect(contentOf(file).index.runs[0]?.warnings).toEqual([
    {
      kind: "unfinished",
      title: expect.stringMatching(/unfinished: 1 debate of 4/),
      details: [expect.stringContaining("was killed")],
    },
  ]);
});

it("takes a study's variants, and tells runs of one name apart", async () => {
  const out = join(folderWith(), "study");
  await study("rounds", pairsFile(1), { ...quiet, model: new ScriptedModel(oracle), out });
  const { variants } = JSON.parse(readFileSync(join(out, "study.json"), "utf8")) as { variants: { name: string }[] };
  const { index } = contentOf(await pageFor(out, scanned, scanned, await scanRun()));
  expect(index.runs.map(({ name }) => name)).toEqual([...variants.map(({ name }) => name), "scanned", "scanned (2)"]);
});

it("opens a run of the first format", async () => {
  const fixture = join(ROOT, "test/fixtures/run-format-1");
  const decisions = Array.from((await loadRun(fixture)).decisions(), ({ decision }) => decision);
  expect(contentOf(await pageFor(fixture)).debates.map(({ decision }) => decision)).toEqual(decisions);
});

it("keeps the licences of the bundled libraries", async () => {
  const licences = readFileSync(await pageFor(scanned), "utf8").match(/<template id="licences">([^<]*)/)?.[1];
  for (const name of ["preact", "prismjs", "diff", "@observablehq/plot"])
    expect(licences).toMatch(new RegExp(`^${name} \\d`, "m"));
});

it("overwrites no input, and leaves nothing behind", async () => {
  const elsewhere = folderWith({ "a.c": "int a;" });
  const state = (): string[] =>
    [scanned, elsewhere].flatMap((folder) =>
      readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8")),
    );
  const before = state();
  const outputs = [
    join(scanned, "events.jsonl"),
    join(scanned, "run.json"),
    scanned,
    join(elsewhere, "a.c"),
    join(elsewhere, "a.c", "page.html"),
  ];
  for (const output of outputs) await expect(report(scanned, { output }), output).rejects.toThrow(InputError);
  expect(state()).toEqual(before);
});

it("prints the page's path, and exits 2 for what is no run", async () => {
  const cwd = folderWith();
  const done = await vulmoot(["report", scanned, "--output", "out/page.html"], { cwd });
  expect(done).toMatchObject({ status: 0, stdout: `${join(cwd, "out/page.html")}\n` });
  expect(existsSync(join(cwd, "out/page.html"))).toBe(true);
  expect(await vulmoot(["report", cwd])).toMatchObject({ status: 2, stderr: expect.stringContaining("is not a run") });
});
