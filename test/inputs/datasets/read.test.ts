import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../../core/errors.js";
import { folderWith } from "../../support/files.js";
import { type Reading, readAll } from "./support.js";

const bad = "int get(int i) {\n  return t[i];\n}";
const good = "int get(int i) {\n  return t[i & 7];\n}";
const halves = [
  { code: bad, vulnerable: true, language: "c" },
  { code: good, vulnerable: false, language: "c" },
];
const lines = (...rows: object[]): string => rows.map((row) => JSON.stringify(row)).join("\n");
const table = (...rows: object[]): string => stringify(rows, { header: true });
const read = (name: string, content: string): Promise<Reading> => readAll(join(folderWith({ [name]: content }), name));
const prime = (target: number, more: object = {}): object => ({
  idx: 1,
  commit_id: "ABCDEF12",
  cwe: ["CWE-125"],
  cve: "None",
  target,
  func: target ? bad : good,
  ...more,
});
const pairVul = { id: 1, code_before_change: bad, code_after_change: good, cwe: ["CWE-125"] };

test.each([
  ["primevul", lines(prime(1), prime(0))],
  ["primevul", lines(prime(0, { commit_id: "1234567" }), prime(1))],
  ["primevul", table(prime(1, { cwe: "['CWE-125']" }), prime(0))],
  ["pairvul", JSON.stringify([pairVul], null, 4)],
  ["pairvul", JSON.stringify({ "CVE-2020-1234": { item: [pairVul] } }, null, 4)],
  ["sven", lines({ func_src_before: bad, func_src_after: good, file_name: "a.C", vul_type: "cwe-0125" })],
  [
    "jitvul",
    lines({ vulnerable_function_body: `c\n${bad}`, non_vulnerable_function_body: `cpp\r\n${good}`, cwe: 125 }),
  ],
  ["pairs", table({ "Vulnerable Code": bad, "FIXED code": good, "CWE ID": "125.0" })],
  ["pairs", lines({ before: bad, after: good, cwe: "CWE-125: Out-of-bounds Read; NVD-CWE-Other" })],
  ["pairs", table({ pair: "a", vulnerable: "no", code: good, cwe: 125 }, { pair: "a", vulnerable: "yes", code: bad })],
  ["pairs", lines(prime(0, { pair: 0 }), prime(1, { pair: 0 }))],
])("detects %s: %#", async (format, content) => {
  const { samples, files } = await read("data.txt", content);
  expect(samples).toMatchObject([{ format, truth: { cwe: ["CWE-125"] }, functions: halves }]);
  expect(files).toEqual([{ name: "data.txt", format, samples: 1 }]);
});

test("reads single functions, and PrimeVul's unpaired release by its name", async () => {
  const own = await read(
    "a.csv",
    table({ id: "x", code: bad, label: "Vulnerable" }, { id: "y", code: good, label: 0 }),
  );
  expect(own.samples).toMatchObject(["x", "y"].map((id, at) => ({ id, format: "functions", functions: [halves[at]] })));
  const { samples } = await read("primevul_train.jsonl", lines(prime(0), prime(0)));
  expect(samples.map(({ functions }) => functions)).toEqual([[halves[1]], [halves[1]]]);
  expect(samples[0]?.truth).toEqual({ cwe: ["CWE-125"], commit: "abcdef12" });
});

test("PairVul's file name gives the first CWE", async () => {
  const { samples } = await read("kernel_CWE-20_testset.json", lines({ ...pairVul, cwe: ["CWE-125", "CWE-20"] }));
  expect(samples[0]?.truth.cwe).toEqual(["CWE-20", "CWE-125"]);
});

test("a commit's link gives its hash, and both halves get one language", async () => {
  const row = { vulnerable: bad, fixed: "int get() { return std::min(1, 2); }", commit_link: "host/a/commit/ABCDEF1" };
  const { samples } = await read("a.csv", table(row));
  expect(samples).toMatchObject([
    { truth: { commit: "abcdef1" }, functions: [{ language: "cpp" }, { language: "cpp" }] },
  ]);
});

test("JitVul's callee graph lists callees under the key callers", async () => {
  const row = {
    vulnerable_function_body: bad,
    vulnerable_caller_graph: { get: { callers: ["up"] }, up: { callers: ["main"] } },
    vulnerable_callee_graph: { get: { callers: ["down", "down", "lost"] }, down: { callers: ["deep"] } },
    vulnerable_function_bodies: { get: good, up: "{ get(1); }", lost: null },
    non_vulnerable_function_body: good,
    non_vulnerable_caller_graph: {},
    non_vulnerable_callee_graph: { get: { callers: ["check"] } },
  };
  const { samples } = await read("a.jsonl", lines(row));
  expect(samples[0]?.functions.map(({ surroundings }) => surroundings)).toEqual([
    { callers: ["up"], callees: ["down", "lost"], bodies: [{ name: "up", code: "{ get(1); }" }] },
    { callers: [], callees: ["check"], bodies: [] },
  ]);
});

test("ReposVul's changed functions are matched by name, and the rest is counted in one notice", async () => {
  const listed = (code: string, target = 0): object => ({ function: code, target });
  const same = listed("void same(void) {}");
  const file = {
    file_language: "c",
    file_name: "a.c",
    function_before: [same, listed(bad, 1), listed("void gone(void) {}", 1), listed("void tidy(void) { ; }")],
    function_after: [listed("void added(void) {}"), listed("void tidy(void) {}"), same, listed(good)],
  };
  const python = { cve_language: "Python", details: [{ ...file, file_language: "py" }] };
  const { samples, notices } = await read("a.jsonl", lines(python, { cve_language: "C", details: [file] }));
  expect(samples).toMatchObject([{ format: "reposvul", functions: halves.map((half) => ({ ...half, name: "get" })) }]);
  expect(notices.map(({ message }) => message)).toEqual([
    "Records left out: 1 not C or C++; 1 without one fixed function of the same name; 1 changed, but not labelled vulnerable.",
  ]);
});

test("a pair with equal halves is kept, with a warning", async () => {
  const { samples, notices } = await read("a.csv", table({ vulnerable: bad, fixed: bad }));
  expect(samples).toHaveLength(1);
  expect(notices).toEqual([{ kind: "warning", message: expect.stringMatching(/same code.*a\.csv, line 2/) }]);
});

const half = (label: number | string, pair = "p"): object => ({ pair, label, code: bad });

test.each([
  [lines(prime(1), prime(1)), /line 1: .*both vulnerable.*paired by position/],
  [lines(prime(1), prime(0, { commit_id: "1234567", func: "void other() {}" })), /line 1: .*share no commit/],
  [lines(prime(1), prime(0), prime(1)), /line 3: .*no partner/],
  [lines(pairVul, { ...pairVul, code_after_change: [1] }), /line 2: "code_after_change" must hold a function's code/],
  [lines(half(1), half(1)), /line 2: both rows of pair "p" are vulnerable.*line 1/],
  [lines(half(1), half(0), half(0)), /line 3: pair "p" has more than two rows/],
  [lines(half(1), half(1, "q"), half(0)), /line 2: pair "q" has only this row/],
  [lines(half(1), half("maybe")), /line 2: "label" is "maybe", which is no label/],
  [lines(half(1), half(0, " ")), /line 2: "pair" is missing/],
  ["vulnerable,fixed\n,f()", /every record was left out: 1 with no code, first at .*line 2/],
  ["vulnerable,fixed\n", /holds no records/],
  ["pair,label,prediction\n1,1,1", /predictions, not a dataset/],
  [lines({ ...pairVul, GPT_purpose: "x" }), /Vul-RAG knowledge, not a dataset/],
  [lines({ text: "x" }), /line 1: no known dataset has these fields: "text"/],
  [lines({ code: bad, safety: 1 }), /"safety" must be the word/],
  [lines({ func_after: good, target: 1 }), /no known dataset/],
  ...["", "["].map(
    (list) =>
      [
        `${list}{"code":"f()","label":1,"cwe":${"[".repeat(1e5)}${"]".repeat(1e5)}}`,
        /line 1.*nested deeper than the limit of 100/,
      ] as [string, RegExp],
  ),
])("names the fault in one line: %#", async (content, message) => {
  const error: unknown = await read("data.txt", content).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(String(error)).toMatch(/^InputError: .*data\.txt.*$/);
  expect(String(error)).toMatch(message);
});

test("a folder's files are read once, however they are named", async () => {
  const folder = folderWith({ "a.json": lines(pairVul), "in/b.json": lines(pairVul), "._a.json": "\0", LICENSE: "x" });
  symlinkSync(join(folder, "a.json"), join(folder, "link.json"));
  symlinkSync(folder, join(folder, "in/loop"));
  const { files } = await readAll(folder, join(folder, "a.json"));
  expect(files.map(({ name }) => name)).toEqual(["a.json", "b.json"]);
});

test("test and training data are mixed only when both are named", async () => {
  const folder = folderWith({ "test/a.json": lines(pairVul), "train/a.json": lines(pairVul) });
  await expect(readAll(folder)).rejects.toThrow("test data beside training data");
  expect((await readAll(join(folder, "test"), join(folder, "train"))).samples).toHaveLength(2);
  await expect(readAll(folderWith())).rejects.toThrow("holds no JSON");
  await expect(readAll(join(folder, "none"))).rejects.toThrow("none: no such file");
});

test("ids are unique, and the same in any folder and order of files", async () => {
  const record = fc.record({ id: fc.nat(1), code_before_change: fc.constantFrom("a()", "b()") });
  const file = fc.array(record, { minLength: 1 }).map((rows) => lines(...rows.map((row) => ({ ...pairVul, ...row }))));
  const idsOf = async (files: Record<string, string>): Promise<Map<string, string>> =>
    new Map((await readAll(folderWith(files))).samples.map(({ id, functions }) => [id, functions[0].code]));
  const property = fc.asyncProperty(file, file, async (one, other) => {
    const ids = await idsOf({ "a.json": one, "b.json": other });
    expect(ids.size).toBe(`${one}\n${other}`.split("\n").length);
    expect(await idsOf({ "c.json": other, "d.json": one })).toEqual(ids);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test("rows with a pair column give the same pairs in any order", async () => {
  const rows = ["a", "b", "c"].flatMap((pair) => [0, 1].map((label) => ({ pair, label, code: `${pair}(${label})` })));
  const property = fc.asyncProperty(fc.shuffledSubarray(rows, { minLength: 6 }), async (shuffled) => {
    const { samples } = await read("a.csv", table(...shuffled));
    const pairs = samples.map(({ id, functions }) => `${id}: ${functions.map(({ code }) => code)}`);
    expect(pairs.sort()).toEqual(["a: a(1),a(0)", "b: b(1),b(0)", "c: c(1),c(0)"]);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});
