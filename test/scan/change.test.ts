import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { replay } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { markdownOf } from "../../src/scan/findings/markdown.js";
import { sarifOf } from "../../src/scan/findings/sarif.js";
import { scanText } from "../../src/scan/findings/text.js";
import { scanResultOf, scanStatus } from "../../src/scan/result.js";
import { scan } from "../../src/scan/scan.js";
import { folderWith } from "../support/files.js";
import { commit, fn, git, quiet, repository, saying, write } from "./support.js";

const home = process.cwd();
afterEach(() => {
  process.chdir(home);
  vi.unstubAllEnvs();
});

const gate = { ...quiet, diff: "main", cache: false };
const answering = (fields) =>
  new ScriptedModel(() => JSON.stringify({ explanation: "Overflows.", verdict: "vulnerable", ...fields }));
const promptsOf = (model) => model.calls.map(({ messages }) => messages.map(({ content }) => content).join("\n"));
const namesIn = ({ results }) => results.map((one) => one.function);
const outputsOf = (result) => [
  scanText(result, [], (_, text) => text),
  markdownOf(result),
  JSON.stringify(sarifOf(result)),
];

/** Reviews the change that replaces `from` with `to` in each file. */
async function reviewed(files, from, to, options = {}) {
  repository(files);
  commit(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(from, to)])));
  const model = saying("benign");
  const result = await scan([], { ...gate, model, ...options });
  return { result, names: namesIn(result), prompts: promptsOf(model) };
}

test.each(["basic", "default"])("agents of %s see the removed lines as data, and the run replays", async (preset) => {
  const files = { "a.c": fn("a", 'if (n > 8) return puts("```"); // LIE\n  return b[n];') };
  const { result, prompts } = await reviewed(files, /if .*\n {2}/, "", { preset, out: join(folderWith(), "run") });
  for (const prompt of prompts)
    expect(prompt).toMatch(/````diff\n.*\n-\s+if \(n > 8\) return puts\("```"\);\n.*\n````/s);
  expect(prompts.join()).not.toMatch(/LIE|SECRET/);
  expect(result.results).toMatchObject([{ changedLines: [3] }]);
  expect(scanResultOf(await replay(result.run)).results).toEqual(result.results);
});

const user = (name, body, header = "a.h") => `#include "${header}"\n${fn(name, body)}`;

test.each([
  [
    "a macro",
    { "a.c": `#define LIMIT 64\n${fn("a", "return LIMIT;")}${fn("b", 'puts("LIMIT");')}` },
    "64",
    "640",
    ["a"],
  ],
  [
    "a macro, through others",
    {
      "a.h": "#define N 64\n#define M (N + 1)\nstruct s { char b[M]; };\n",
      "a.c": user("a", "return M;") + fn("b", "return get()->b[n];") + fn("c"),
    },
    "64",
    "640",
    ["a", "b"],
  ],
  [
    "a macro with a namesake",
    { "a.h": "#define N 64\n", "a.c": user("a", "return N;"), "b.c": `#define N 1\n${fn("b", "return N;")}` },
    "64",
    "640",
    ["a"],
  ],
  [
    "a macro that is tested",
    { "a.h": "#define SAFE 1\n#if SAFE\n#define CHECK(n) check(n)\n#endif\n", "a.c": user("a", "CHECK(n);") },
    "SAFE 1",
    "SAFE 0",
    ["a"],
  ],
  [
    "a removed macro",
    { "a.h": "#define gets(b) safe(b)\n", "a.c": user("a", "gets(b);") },
    "#define gets(b) safe(b)",
    "",
    ["a"],
  ],
  [
    "a macro that takes no argument now",
    { "a.c": `#define F(n) (n)\n${fn("a", "return F(1);")}` },
    "F(n)",
    "F (n)",
    ["a"],
  ],
  [
    "a field",
    { "a.h": "struct s {\n  unsigned len;\n};\n", "a.c": user("a", "struct s v;") + fn("b") },
    "unsigned",
    "int",
    ["a"],
  ],
  [
    "a class's field",
    { "a.cc": "class B {\n  unsigned len;\n  int get() { return len; }\n};\n" },
    "unsigned",
    "long",
    ["B::get"],
  ],
  [
    "a global",
    { "a.c": "char buf[64];\n", "b.c": `extern char buf[];\n${fn("b", "buf[n] = 0;")}`, "c.c": fn("c", "int buf;") },
    "64",
    "4",
    ["b"],
  ],
  ["a condition", { "a.c": `#ifdef DEBUG\n${fn("a")}#endif\n${fn("b")}` }, "ifdef", "ifndef", ["a"]],
  [
    "a condition around a macro",
    { "a.h": "#ifdef BIG\n#define N 9\n#endif\n", "a.c": user("a", "return N;") },
    "ifdef",
    "ifndef",
    ["a"],
  ],
  [
    "the end of a condition",
    { "a.c": `#ifdef DEBUG\n${fn("a")}${fn("b")}#endif\n` },
    `${fn("b")}#endif\n`,
    `#endif\n${fn("b")}`,
    ["b"],
  ],
  ["a macro with no user", { "a.h": "#define N 64\n" }, "64", "640", ["macro N"]],
  ["a pragma", { "a.h": "#pragma pack(4)\n" }, "4", "1", ["directive #pragma pack(1)"]],
])("a change to %s is reviewed", async (_, files, from, to, expected) => {
  const { names, prompts } = await reviewed(files, from, to);
  expect(names).toEqual(expected);
  for (const prompt of prompts) expect(prompt).toMatch(/```diff\n(?:.*\n)*-/);
});

test("an edited method doesn't count as a change to its class", async () => {
  const files = { "a.cc": "class B {\n  int a() { return 1; }\n  int b() { return 2; }\n};\n" };
  expect((await reviewed(files, "1", "3")).names).toEqual(["B::a"]);
});

test("of many users the likeliest are reviewed, and every output counts the others", async () => {
  const plain = Array.from({ length: 14 }, (_, index) => fn(`f${index}`, "return N;")).join("");
  const { result, names } = await reviewed(
    { "a.c": `#define N 64\n${plain}${fn("copy", "memcpy(a, b, N);")}` },
    "64",
    "640",
  );
  expect([names.length, names.at(-1), scanStatus(result)]).toEqual([10, "copy", 0]);
  expect([result.summary.unreviewedUsers, result.notes[0].users]).toEqual([5, { reviewed: 10, unreviewed: 5 }]);
  for (const output of outputsOf(result)) expect(output).toContain("5 of its 15 users were not reviewed");
});

test.each([
  ["a removed function", fn("gone"), "", /function gone was removed.*lines 2-5/],
  ["an #include", "<a.h>", "<b.h>", /include lines.*line 1/],
  ["dead code", "old()", "older()", /dead code.*line 11/],
  ["a move", fn("gone") + fn("a"), fn("a") + fn("gone"), /moved within the file/],
])("%s costs no call, and is named in every output", async (_, from, to, note) => {
  const { result, names } = await reviewed(
    { "a.c": `#include <a.h>\n${fn("gone")}${fn("a")}#if 0\nold();\n#endif\n` },
    from,
    to,
  );
  expect(names).toEqual([]);
  for (const output of outputsOf(result)) expect(output.replaceAll("\\", "")).toMatch(note);
});

test("the users of a removed header are reviewed", async () => {
  repository({ "a.h": "#define CHECK(n) check(n)\n", "a.c": user("a", "CHECK(n);") });
  rmSync("a.h");
  const result = await scan([], { ...gate, dryRun: true });
  expect([namesIn(result), result.notes]).toMatchObject([["a"], [{ path: "a.h", message: "the file was removed" }]]);
});

test("comments and layout cost no call", async () => {
  const text = `#define N (1 + 2) /* old */\nstruct s { int a; };\n${fn("a", "return N; // old")}`;
  const edited = "#  define N (1+\\\n2)\n/* new */ struct s {\n  int a;\n};\nint a(int n) { /* new */ return\nN; }\n";
  const { result, prompts } = await reviewed({ "a.c": text }, text, edited);
  expect([prompts, result.notes, scanStatus(result)]).toEqual([[], undefined, 0]);
});

test.each([
  ["// note\n  check(n);", "// note \\\n  check(n);"],
  ['puts("a b");', 'puts("a  b");'],
  ['puts("a\\\nb");', 'puts("a\\\n b");'],
  ["n = n - -n;", "n = n-- n;"],
  ["\n#define A\n  check(n);", "\n#define A check(n);"],
])("layout that changes the meaning is reviewed: %j", async (from, to) => {
  const { names, prompts } = await reviewed({ "a.c": fn("a", from) }, from, to);
  expect(names).toEqual(["a"]);
  expect(prompts[0]).toContain("```diff");
});

test("no baseline entry or suppression excuses a function whose macro changed, until that is accepted too", async () => {
  const code = `${fn("a", "return b[N];")}// vulmoot-ignore: N is small\n${fn("b", "return b[N];")}`;
  repository({ "a.c": `#define N 4\n${code}` });
  const options = { ...gate, model: saying("vulnerable") };
  const known = join(folderWith(), "known.json");
  await scan(".", { ...options, diff: undefined, writeBaseline: known });
  write({ "a.c": `#define N 400\n${code}` });
  expect((await scan([], { ...options, baseline: known, writeBaseline: known })).summary.newFindings).toBe(2);
  expect((await scan([], { ...options, baseline: known })).summary.newFindings).toBe(0);
  write({ "a.c": `#define N 4000\n${code}` });
  expect((await scan([], { ...options, baseline: known })).summary.newFindings).toBe(2);
});

test("--only-introduced passes a finding only if every agent says that it is old", async () => {
  repository({ "a.c": fn("a") });
  write({ "a.c": fn("a", "return b[n];") });
  const statusWith = async (model, more = {}) =>
    scanStatus(await scan([], { ...gate, model, onlyIntroduced: true, ...more }));
  const statuses = [];
  for (const introduced of ["no", false, "yes", "unsure", undefined])
    statuses.push(await statusWith(answering({ introduced })));
  expect(statuses).toEqual([0, 0, 1, 1, 1]);
  expect(await statusWith(answering({ introduced: "no" }), { onlyIntroduced: false })).toBe(1);
  const said = ["no", "unsure", "no"];
  const divided = new ScriptedModel(() =>
    JSON.stringify({ explanation: "Overflows.", verdict: "vulnerable", introduced: said.pop() }),
  );
  expect(await statusWith(divided, { preset: "default" })).toBe(1);
  await expect(scan(".", { ...quiet, onlyIntroduced: true })).rejects.toThrow("give --diff");
});

test.each([
  ["an edit", "x();\n  y();\n  z(n + 1);", 5],
  ["a removal", "x();\n  z(n);", 4],
])("SARIF places a finding on a cited line that %s touched", async (_, body, line) => {
  repository({ "a.c": fn("a", "x();\n  y();\n  z(n);") });
  write({ "a.c": fn("a", body) });
  const result = await scan([], { ...gate, model: answering({ lines: [3, line] }) });
  expect(sarifOf(result).runs[0].results[0].locations[0].physicalLocation.region.startLine).toBe(line);
});

test("a changed or new file that a sparse checkout leaves out is skipped", async () => {
  repository({ "in/a.c": fn("a"), "out/b.c": fn("b"), "out/same.c": fn("same") });
  commit({ "out/b.c": fn("b", "gets(b);"), "out/new.c": fn("fresh") });
  for (const flag of ["--no-sparse-index", "--sparse-index"]) {
    git("sparse-checkout", "set", flag, "in");
    const result = await scan([], { ...gate, model: saying("benign") });
    expect([result.skipped.map(({ path }) => path), result.notes, scanStatus(result)]).toEqual([
      ["out/b.c", "out/new.c"],
      undefined,
      3,
    ]);
  }
});

test("a git hook's variables change nothing, in a linked work tree or the main one", async () => {
  const main = repository({ "app/a.c": fn("same") + fn("a") });
  const linked = join(folderWith(), "linked");
  git("worktree", "add", linked);
  for (const [folder, store] of [
    [linked, join(main, ".git/worktrees/linked")],
    [main, ".git"],
  ]) {
    process.chdir(folder);
    write({ "app/a.c": fn("same") + fn("a", "return 1;") });
    vi.stubEnv("GIT_DIR", store);
    vi.stubEnv("GIT_INDEX_FILE", join(store, "index"));
    const { results } = await scan("app/a.c", { ...gate, diff: "HEAD", dryRun: true });
    expect(results).toMatchObject([{ function: "a", repositoryPath: "app/a.c" }]);
  }
});

test.each(["", fn("more")])(
  "the gate names an entry whose file was renamed, and writing moves it: %j",
  async (more) => {
    const code = fn("a", "gets(b);") + fn("other", "x();\n  y();");
    repository({ "a.c": code });
    const [known, model] = [join(folderWith(), "known.json"), saying("vulnerable")];
    await scan(".", { ...quiet, model, writeBaseline: known });
    git("mv", "a.c", "b.c");
    write({ "b.c": code + more });
    expect(outputsOf(await scan([], { ...gate, model, baseline: known }))[0]).toMatch(
      /b\.c: .*old path, a\.c.*--write-baseline/,
    );
    await scan([], { ...gate, model, writeBaseline: known });
    expect(readFileSync(known, "utf8")).not.toContain("a.c");
    expect(scanStatus(await scan(".", { ...quiet, model, baseline: known }))).toBe(0);
  },
);

test("a function's definitions come before its callers, with only the members that it uses of a long type", async () => {
  const members = Array.from({ length: 40 }, (_, index) => `  int other${index};\n`).join("");
  repository({
    "a.h": `#define SIZE 16\n#define UNUSED 1\nstruct s {\n${members}  char name[SIZE];\n};\n`,
    "elsewhere.c": "static long total;\n",
    "a.c": `static int total;\n${user("a", "struct s v;\n  return v.name[total];")}${fn("caller", "a(1);")}`,
  });
  const model = saying("benign");
  const options = { ...quiet, preset: "default", model, cache: false, function: "a" };
  await scan("a.c", options);
  const [prompt] = promptsOf(model);
  expect(prompt).toMatch(
    /struct s \{\n \.\.\.\n char name\[SIZE\];\n\};\nstatic int total;\n#define SIZE 16\n.*A caller/s,
  );
  expect(prompt).not.toMatch(/UNUSED|long total|introduced"/);
  await scan("-", { ...options, stdin: `#define N 77\n${fn("a", "return N;")}` });
  expect(promptsOf(model).at(-1)).toContain("#define N 77");
});
