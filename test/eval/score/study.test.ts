import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { beforeAll, expect, it } from "vitest";
import { compare, scoreStudy, study } from "../../../src/index.js";
import { ScriptedModel } from "../../../src/models/testing/scripted-model.js";
import { ROOT, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { oracle, pairsFile, quiet } from "../benchmarks.js";

const NAMES = ["Always: yes!", "Always yes?", "The oracle"];
const out = join(folderWith(), "study");

beforeAll(async () => {
  const knowing = new ScriptedModel((call) => {
    const verdict = oracle(call);
    return { explanation: "Seen.", verdict, risk: verdict === "benign" ? 10 : 90 };
  });
  const yes = new ScriptedModel(() => "vulnerable");
  const variants = NAMES.map((name, at) => ({ name, preset: "basic", models: { default: at === 2 ? knowing : yes } }));
  const dataset = pairsFile(6);
  await study({ name: "mine", variants }, dataset, { ...quiet, model: yes, out });
  rmSync(dataset);
});

async function cells(...args: string[]): Promise<string[][]> {
  const { status, stdout, stderr } = await vulmoot([...args, "--format", "csv"]);
  expect(status, stderr).toBe(0);
  const records = parse(stdout) as string[][];
  return records.filter(([table, row]) => table === "Metrics" && row).map((record) => record.slice(1, 4));
}

it.each(["score", "compare"])("%s takes a study with no dataset, and names its variants", async (command) => {
  const { status, stdout } = await vulmoot([command, out]);
  expect(status).toBe(0);
  for (const name of NAMES) expect(stdout).toContain(name);
  const chosen = await cells(command, join(out, "study.json"), "--columns", "pair-accuracy,AUC,p");
  expect(chosen.filter(([row]) => row === "The oracle").map(([, column, value]) => [column, Number(value)])).toEqual([
    ["Pair accuracy", 1],
    ["AUC", 1],
    ["p", expect.closeTo(2 / 2 ** 6, 10)],
  ]);
});

it("tells apart the variants of two studies, and takes a study beside a run", async () => {
  const copy = join(folderWith(), "again");
  cpSync(out, copy, { recursive: true });
  expect((await compare([out, copy])).runs[3]?.name).toBe(`${copy}: ${NAMES[0]}`);
  const { runs } = await compare([join(out, "the-oracle"), out]);
  expect(runs.map(({ name }) => name)).toEqual(["the-oracle", ...NAMES]);
});

it("scores a study of the first format", async () => {
  const { variants } = await scoreStudy(join(ROOT, "test/fixtures/study-format-1"));
  expect(variants.map(({ pairs, againstFirst }) => [pairs.total, againstFirst?.shared])).toEqual([
    [1, undefined],
    [1, 1],
  ]);
});

it("chooses the columns of one run, and refuses a name that it lacks", async () => {
  const run = join(out, "the-oracle");
  expect(await cells("score", run, "--columns", "f1")).toEqual([["the-oracle", "F1", "1"]]);
  expect(await vulmoot(["score", run, "--columns", "p"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Use compare"),
  });
  const misspelt = await vulmoot(["compare", out, "--columns", "f2"]);
  expect([misspelt.status, misspelt.stderr]).toEqual([2, expect.stringContaining("pairAccuracy, accuracy")]);
});

it.each(["a.svg", "a.pdf", "a"])("writes no page as %s", async (name) => {
  const cwd = folderWith();
  const { status, stderr } = await vulmoot(["report", out, "--output", name], { cwd });
  expect([status, stderr, readdirSync(cwd)]).toEqual([2, expect.stringContaining("--figures"), []]);
});

it("writes each figure of a study to a file of its own, and replaces only what it wrote", async () => {
  const folder = join(folderWith(), "figures");
  const draw = () => vulmoot(["report", out, "--figures", folder]);
  expect((await draw()).status).toBe(0);
  const names = readdirSync(folder);
  expect(names).toEqual(
    expect.arrayContaining(["runs-pairs.svg", "always-yes-pairs.svg", "always-yes-pairs-2.svg", "the-oracle-roc.svg"]),
  );
  for (const name of names) {
    const svg = readFileSync(join(folder, name), "utf8");
    expect(svg).toMatch(/^<\?xml.*\n<svg[^>]* xmlns="http:\/\/www.w3.org\/2000\/svg".*data-part="chart"[^>]*><g/s);
    expect(svg).not.toMatch(/var\(|currentColor|url\(|NaN|<style/);
  }
  expect((await draw()).status).toBe(0);

  const file = join(folder, "the-oracle-pairs.svg");
  rmSync(join(folder, "runs-pairs.svg"));
  for (const own of [readFileSync(file, "utf8").replace("oracle", "best"), "<svg/>"]) {
    writeFileSync(file, own);
    const { status, stderr } = await draw();
    expect([status, stderr, readFileSync(file, "utf8")]).toEqual([2, expect.stringContaining(file), own]);
    expect(readdirSync(folder)).not.toContain("runs-pairs.svg");
  }
});
