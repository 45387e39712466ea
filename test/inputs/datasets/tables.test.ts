import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { expect, test } from "vitest";
import { readDatasets } from "../../../src/inputs/datasets/read.js";
import { readBase } from "../../../src/inputs/knowledge/store.js";
import { importKnowledge } from "../../../src/kb/import.js";
import { folderWith } from "../../support/files.js";
import { readAll } from "./support.js";

const [bad, good] = ["int get(int i) { return t[i]; }", "int get(int i) { return t[i & 7]; }"];
const fileWith = (name: string, text: string) => join(folderWith({ [name]: text }), name);
const lines = (...rows: object[]) => fileWith("a.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
const table = (...rows: object[]) => fileWith("a.csv", stringify(rows, { header: true, cast: { boolean: String } }));
const labelled = async (path: string) =>
  (await readAll(path)).samples.map(({ functions }) => functions.map(({ code, vulnerable }) => [code, vulnerable]));
const pair = [
  [bad, true],
  [good, false],
];

test.each([
  [
    { func_before: null, func: good, is_vul: false },
    { func_before: bad, func: good, is_vul: true },
  ],
  [
    { func_before: "", code: good, label: 0 },
    { func_before: bad, code: good, label: 1 },
  ],
  [
    { idx: 1, cwe: 1, func_before: bad, func: good, target: 1 },
    { idx: 2, cwe: 1, func_before: "", func: good, target: 1 },
  ],
  [
    { func_before: bad, func_after: good, vul: 1 },
    { func_before: good, func_after: good, vul: 0 },
  ],
  [
    { func_before: bad, func: good, is_vul: true },
    { func_before: null, func: good, is_vul: true },
  ],
])("the code after a fix is never vulnerable: %j", async (...rows) => {
  for (const file of [lines(...rows), table(...rows)]) expect(await labelled(file)).toEqual([pair]);
});

test("nor is it where an export drops empty or unwanted fields", async () => {
  const rows = [
    { func: good, is_vul: false },
    { func_before: bad, func: good, is_vul: true },
  ];
  expect(await labelled(lines(...rows))).toEqual([[pair[1]], pair]);
  await expect(readAll(table({ func: good, is_vul: true }))).rejects.toThrow('line 2: "func_before" is missing');
});

test.each([
  [
    { func_body: bad, is_vulnerable: true },
    { func_body: good, is_vulnerable: false },
  ],
  [
    { code: bad, language: "c", safety: "vulnerable" },
    { code: good, language: "h", safety: "safe" },
  ],
  [
    { code: bad, before_change: "True" },
    { code: good, before_change: "False" },
  ],
  [
    { func_before: bad, vul: 1 },
    { func_before: good, vul: 0 },
  ],
])("reads single functions by their columns: %j", async (...rows) => {
  for (const file of [lines(...rows), table(...rows)]) expect(await labelled(file)).toEqual(pair.map((one) => [one]));
});

test("reads lists of CVEs and CWEs, and a date in seconds", async () => {
  const row = {
    func_body: bad,
    is_vulnerable: 1,
    cve_list: "['CVE-2020-1234']",
    cwe_list: ["CWE-125"],
    commit_date: 1e9,
  };
  expect((await readAll(lines(row))).samples).toMatchObject([
    { truth: { cve: "CVE-2020-1234", cwe: ["CWE-125"] }, date: expect.stringMatching(/^2001-09-09/) },
  ]);
});

const prime = (func: unknown, target: number) => ({ func, target, func_hash: 1 });

test.each([
  [
    { func: "", target: 1 },
    { func: bad, target: 1 },
  ],
  [
    { code: " \n", label: "" },
    { code: bad, label: 1 },
  ],
  [
    { vulnerable: bad, fixed: "nan" },
    { vulnerable: bad, fixed: good },
  ],
  [
    { code_before_change: null, code_after_change: good },
    { code_before_change: bad, code_after_change: good },
  ],
  [prime(bad, 1), prime(null, 0), prime(bad, 1), prime(good, 0)],
  [1, 0, 1, 0].map((label, at) => ({ pair: at >> 1, label, code: at ? bad : "" })),
])("a sample with no code is left out and counted: %j", async (...rows) => {
  const { samples, notices } = await readAll(lines(...rows));
  expect(samples).toHaveLength(1);
  expect(notices[0]?.message).toMatch(/^Records left out: 1 with no code, first at .*line 1\.$/);
});

test.each([
  [{ file_name: "app/views.py" }, "python"],
  [{ filepath: "A.JAVA" }, "java"],
  [{ language: "Ｐython." }, "python"],
  [{ path: "a.zig" }, "zig"],
  [{ language: "C#", file: "a.c" }, "csharp"],
  [{ lang: "C/C++", file: "a.cc" }, "cpp"],
  [{ language: "Visual Basic\n```" }, "visual-basic"],
])("%j is %s", async (fields, language) => {
  const { samples } = await readAll(table({ vulnerable: bad, fixed: good, ...fields }));
  expect(samples[0]?.functions.map((half) => half.language)).toEqual([language, language]);
});

test("SVEN's Python is read when it is asked for", async () => {
  const rows = ["a.c", "a.py"].map((file_name) => ({ func_src_before: bad, func_src_after: good, file_name }));
  for (const language of [undefined, "Python"]) {
    const found = [];
    for await (const { functions } of readDatasets(rows, { notify() {}, language })) found.push(functions[0].language);
    expect(found).toEqual([language ? "python" : "c"]);
  }
});

test("each file of ReposVul that gives no pair is counted, with its reason", async () => {
  const lists = (target: number, after = good) => ({
    function_before: [{ function: bad, target }],
    function_after: [{ function: after }],
  });
  const details = [
    { file_language: "cc", ...lists(1) },
    { file_language: "c", target: -1 },
    { file_language: "cpp", ...lists(-1) },
    { file_language: "cpp", ...lists(1, bad) },
    { file_language: "py", ...lists(1) },
  ];
  const { samples, leftOut } = await readAll(lines({ cve_language: "Python", details }));
  expect(samples).toHaveLength(1);
  expect(leftOut).toEqual([
    "without lists of functions",
    "changed, but not labelled vulnerable",
    "without a changed function",
    "not C or C++",
  ]);
});

test("an imported table keeps a pair's source, licence and language", async () => {
  await importKnowledge([table({ vulnerable: bad, fixed: good, Source: "Ours", License: "MIT", lang: "Java" })], {
    name: "t",
  });
  expect((await readBase("t", "pairs")).entries).toMatchObject([{ source: "Ours", licence: "MIT", language: "java" }]);
});
