import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { certRuleOf } from "../../src/inputs/knowledge/readers/cert.js";
import { hasBase, readBase } from "../../src/inputs/knowledge/store.js";
import { labelOf } from "../../src/io/files/fields.js";
import { fetchKnowledge } from "../../src/kb/fetch.js";
import { importKnowledge } from "../../src/kb/import.js";
import { modelFlags, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";

const pair = (n: number): object => ({
  cve_id: `CVE-2099-000${n}`,
  code_before_change: `f${n}();`,
  code_after_change: "g();",
});
const json = (...rows: object[]): string => JSON.stringify(rows);
const item = {
  ...pair(1),
  GPT_purpose: "p",
  GPT_function: "f",
  vulnerability_behavior: {
    preconditions_for_vulnerability: "a",
    trigger_condition: "t",
    specific_code_behavior_causing_vulnerability: "d",
    specific_solution: { first: "x", second: "y" },
  },
};

it("reads a CERT page's prose, and only the CWEs of Related Guidelines", () => {
  const page =
    "# ABC30-C.\u00a0Be\\_safe\r\nSee [this](/a) .\n```c\n# if X\n```\n## Related Guidelines\nCWE-1\n## Notes\nCWE-2";
  expect(certRuleOf(page)).toMatchObject({ id: "ABC30-C", title: "Be_safe", description: "See this.", cwe: ["CWE-1"] });
  expect(certRuleOf("# Arrays (ARR)")).toBeUndefined();
});

it("adds to a base, replaces it on request, and writes nothing when a file is broken", async () => {
  const folder = folderWith({ "a.json": json(pair(1), pair(1)), "b.json": json(pair(2)), "c.json": "[{" });
  const at = (...files: string[]): string[] => files.map((file) => join(folder, file));
  expect(await importKnowledge(at("a.json"))).toMatchObject({ name: "a", read: 2, leftOut: [{ reason: "duplicate" }] });
  await expect(importKnowledge(at("b.json", "c.json"), { name: "a", replace: true })).rejects.toThrow("c.json");
  expect(await importKnowledge(at("b.json"), { name: "a" })).toMatchObject({ added: 1, size: 2 });
  expect(await importKnowledge(at("b.json"), { name: "a", replace: true })).toMatchObject({ size: 1 });
});

it("keeps an entry's licence, moves a CVE out of its id, and reads Python's NaN as absent", async () => {
  const line = '{"id":"CVE-2099-0001","vulnerable":"f(NaN);","fixed":"g();","licence":"Ours","commit":NaN}';
  await importKnowledge([folderWith({ "own.jsonl": line })], { name: "own" });
  expect((await readBase("own", "pairs")).entries).toMatchObject([
    { id: expect.stringMatching(/^pair-/), cve: "CVE-2099-0001", licence: "Ours", vulnerable: "f(NaN);" },
  ]);
  expect(["1E+00", "0.00E+00", "1E+01"].map(labelOf)).toEqual([true, false, undefined]);
});

it("refuses rules and pairs in one import", async () => {
  const folder = folderWith({ "a.json": json(pair(1)), "b.yaml": "- { id: A, title: T, description: D }" });
  await expect(importKnowledge([folder])).rejects.toThrow(/holds rules, but .* holds pairs/);
});

it("fetches only the pinned commit from a mirror, and keeps the test set out of the knowledge", async () => {
  const root = "KnowledgeRAG4LLMVulD/KnowledgeRAG4LLMVulD";
  const mirror = folderWith({
    [`${root}/benchmark/train/a.json`]: json(pair(1)),
    [`${root}/benchmark/test/b.json`]: json(pair(2)),
    [`${root}/vulnerability knowledge/CWE-20.json`]: json(item),
    [`${root}/vulnerability knowledge/gpt-old.json`]: json({ ...item, ...pair(2) }),
  });
  const git = (...args: string[]): string => execFileSync("git", args, { cwd: join(mirror, root), encoding: "utf8" });
  git("init", "-q");
  git("config", "uploadpack.allowFilter", "true");
  git("add", ".");
  git("-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Add data");
  await expect(fetchKnowledge("pairvul", { mirror })).rejects.toThrow(/Could not fetch .*@a1aa63a4c573/);
  expect(hasBase("pairvul")).toBe(false);
  const { testSet } = await fetchKnowledge("pairvul", { mirror, commit: git("rev-parse", "HEAD").trim() });
  expect(readdirSync(testSet as string)).toEqual(["b.json"]);
  expect((await readBase("pairvul", "pairs")).entries).toMatchObject([{ cve: "CVE-2099-0001", licence: "MIT" }]);
  expect((await readBase("pairvul-knowledge", "pairs")).entries).toMatchObject([
    { cwe: ["CWE-20"], lesson: { cause: { abstract: "a", trigger: "t", detail: "d" }, fix: "x\ny" } },
  ]);
});

it("searches an imported base from the command", async () => {
  const rules = "- { id: A, title: Locks, description: lock }\n- { id: B, title: Frames, description: frame_skip }";
  const cwd = folderWith({ "7.yaml": rules, "q.jsonl": '{"code":"frame_skip(n);"}' });
  await importKnowledge([join(cwd, "7.yaml")]);
  const [ids, text] = await Promise.all([
    vulmoot(["kb", "search", "7", "--queries", "q.jsonl", "--top", "1", "--format", "json"], { cwd }),
    vulmoot(["kb", "search", "7", "-"], { stdin: "void f(int n) { frame_skip(n); }" }),
  ]);
  expect(JSON.parse(ids.stdout)).toEqual({ results: [{ ids: ["B"] }] });
  expect(text.stdout).toMatch(/:1 f\n\nRule "B"/);
});

it("tells a scan on the starter pairs how to get real ones, but not its replay or a scan on others", async () => {
  const cwd = folderWith({ "f.c": "int f(void) { return 0; }", "real.json": json(pair(1)) });
  await importKnowledge([join(cwd, "real.json")]);
  const scan = ["scan", "f.c", "--max-calls", "0", ...modelFlags(await startService(() => "Verdict: no"))];
  const [starter, real] = await Promise.all([
    vulmoot([...scan, "--out", "one"], { cwd }),
    vulmoot([...scan, "--out", "two", "--set", "knowledge.pairs=real"], { cwd }),
  ]);
  expect(starter.stderr).toContain("kb fetch pairvul");
  for (const { status, stderr } of [real, await vulmoot(["replay", "one"], { cwd })]) {
    expect(status).toBe(3);
    expect(stderr).not.toContain("kb fetch");
  }
});

it("loses nothing when several imports add to one base at once", async () => {
  const files = [1, 2, 3].map((n) => join(folderWith({ "pairs.json": json(pair(n)) }), "pairs.json"));
  const results = await Promise.all(files.map((file) => importKnowledge([file], { name: "raced" })));
  expect(results.map(({ size }) => size).sort()).toEqual([1, 2, 3]);
  expect((await readBase("raced", "pairs")).entries).toHaveLength(3);
});

it("doesn't name pairs after a file called cwe, where the judge looks for the catalogue", async () => {
  const file = join(folderWith({ "cwe.json": json(pair(1)) }), "cwe.json");
  expect(await importKnowledge([file])).toMatchObject({ name: "cwe-imported" });
});

it("updates a rule that was edited since its import", async () => {
  const rules = (text: string): string[] => [
    folderWith({ "r.yaml": `- { id: A, title: T, description: ${text} }\n- { id: B, title: U, description: same }` }),
  ];
  await importKnowledge(rules("old"), { name: "edited" });
  const result = await importKnowledge(rules("new"), { name: "edited" });
  expect((await readBase("edited", "rules")).entries.map(({ description }) => description)).toEqual(["new", "same"]);
  expect(result).toMatchObject({ added: 0, updated: 1, leftOut: [{ reason: "duplicate", count: 1 }] });
});

it.each([{ description: "new" }, { fixed: "h();" }, { cwe: ["CWE-2"] }])(
  "updates a pair edited to %j",
  async (edit) => {
    const pair = { id: "p", cwe: ["CWE-1"], description: "old", vulnerable: "f();", fixed: "g();" };
    await importKnowledge([folderWith({ "own.json": json(pair) })], { name: "mine", replace: true });
    const result = await importKnowledge([folderWith({ "own.json": json({ ...pair, ...edit }) })], { name: "mine" });
    expect((await readBase("mine", "pairs")).entries).toMatchObject([{ ...pair, ...edit }]);
    expect(result).toMatchObject({ updated: 1, leftOut: [] });
  },
);

it("takes another pair with the same id for no edit", async () => {
  const file = (code: string): string =>
    folderWith({ "own.json": json({ id: "1", vulnerable: code, fixed: `!${code}` }) });
  await importKnowledge([file("f();")], { name: "two" });
  expect(await importKnowledge([file("g();")], { name: "two" })).toMatchObject({ added: 1, size: 2 });
});
