import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { replay } from "../../src/index.js";
import type { ScriptedModel } from "../../src/models/testing/index.js";
import { cacheSize, clearCache } from "../../src/run/seam/cache.js";
import { scanResultOf, scanStatus } from "../../src/scan/result.js";
import { runScan, type ScanOptions, scan } from "../../src/scan/scan.js";
import { modelFlags, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";
import { commit, type Files, fn, git, quiet, repository, saying, write } from "./support.js";

const home = process.cwd();
afterEach(() => {
  process.chdir(home);
  vi.unstubAllEnvs();
});

const shownTo = (model: ScriptedModel): string => JSON.stringify(model.calls.map(({ messages }) => messages));

async function listed(options: ScanOptions = { diff: "main" }, paths: string[] = []): Promise<string[]> {
  const { results } = await scan(paths, { ...quiet, dryRun: true, ...options });
  return results.map((one) => `${one.path} ${one.function} ${one.startLine}-${one.endLine}`);
}

test("reviews committed, staged, unstaged and untracked changes, but not the other branch's", async () => {
  repository({ "a.c": fn("a") + fn("same"), "b.c": fn("b"), "c.c": fn("c"), "e.c": fn("e") });
  git("checkout", "main");
  commit({ "e.c": fn("e", "return 5;") });
  git("checkout", "work");
  expect(scanStatus(await scan([], { ...quiet, model: saying("vulnerable"), diff: "main" }))).toBe(0);
  commit({ "a.c": fn("a", "return 1;") + fn("same") });
  write({ "b.c": fn("b", "return 1;") });
  git("add", "b.c");
  write({ "c.c": fn("c", "return 1;"), "né w/d.c": fn("d") });
  expect(await listed()).toEqual(["a.c a 1-4", "b.c b 1-4", "c.c c 1-4", "né w/d.c d 1-4"]);
  expect(await listed({ diff: "main", exclude: ["b.c"], include: ["[ab].c"] })).toEqual(["a.c a 1-4"]);
  process.chdir("né w");
  const { results } = await scan(".", { ...quiet, diff: "main", dryRun: true });
  expect(results).toMatchObject([{ path: "d.c", repositoryPath: "né w/d.c" }]);
});

test("a deletion counts for its own function, and not for a neighbour", async () => {
  repository({ "a.c": `static\n${fn("a")}${fn("gone")}${fn("kept")}${fn("b", "check(n);\n  use(n);")}` });
  write({ "a.c": fn("a") + fn("kept") + fn("b", "use(n);") });
  expect(await listed()).toEqual(["a.c a 1-4", "a.c b 9-12"]);
});

test("a rename shows only what changed in it", async () => {
  repository({ "a.c": fn("a") + fn("b") + fn("c"), "x.c": fn("x") });
  git("mv", "x.c", "y.c");
  rmSync("a.c");
  write({ "à b.c": fn("a") + fn("b", "return 2;") + fn("c") });
  expect(await listed()).toEqual(["à b.c b 5-8"]);
});

test("attributes and new ignore rules hide nothing, and nothing configured is run", async () => {
  repository({ "a.c": fn("a"), ".gitignore": "build/\n" });
  for (const key of ["core.fsmonitor", "diff.external", "filter.x.clean", "diff.x.textconv"])
    git("config", key, "touch ran #");
  write({ ".gitattributes": "*.c binary filter=x diff=x\n", ".gitignore": "build/\nnew.c\n" });
  write({ "a.c": fn("a", "return 1;"), "new.c": fn("hidden"), "build/made.c": fn("made") });
  expect(await listed()).toEqual(["a.c a 1-4", "new.c hidden 1-4"]);
  expect(existsSync("ran")).toBe(false);
});

test("skips an unreadable file only if it changed", async () => {
  repository({ "a.c": `#define N 8\n${fn("a")}`, "old.c": Buffer.alloc(9), "b.c": fn("b") });
  write({ "a.c": `#define N 9\n${fn("a")}`, "b.c": Buffer.alloc(9) });
  const result = await scan([], { ...quiet, diff: "main", model: saying("benign") });
  expect([result.results.length, result.skipped.map(({ path }) => path), scanStatus(result)]).toEqual([1, ["b.c"], 3]);
});

test("says what is wrong with the repository or the ref", async () => {
  const origin = repository({ "a.c": fn("a") });
  commit({ "a.c": fn("b") });
  await expect(listed({ diff: "nope" })).rejects.toThrow("no branch, tag or commit has that name");
  await expect(listed({ diff: "--output=x" })).rejects.toThrow("takes a branch, tag or commit");
  process.chdir(folderWith());
  await expect(listed()).rejects.toThrow("is not in a git repository");
  git("clone", "--depth=1", "--no-single-branch", `file://${origin}`, ".");
  await expect(listed({ diff: "origin/main" })).rejects.toThrow(/no merge base.*shallow clone/);
  vi.stubEnv("PATH", folderWith());
  await expect(listed()).rejects.toThrow("--diff: git is not on the PATH");
});

test("a function changed by a second commit is reviewed again, and the rest come from the cache", async () => {
  repository({});
  const service = await startService(() => JSON.stringify({ explanation: "Bounded.", verdict: "benign" }));
  onTestFinished(() => service.close());
  const options = { ...quiet, model: "openai-compatible:any", baseUrl: service.url, diff: "main" };
  commit({ "a.c": fn("once") + fn("twice") });
  await scan([], options);
  commit({ "a.c": fn("once") + fn("twice", "return n;") });
  const { results } = await scan([], options);
  expect(results.map(({ verdict }) => verdict)).toEqual(["benign", "benign"]);
  const sent = service.requests.map(({ body }) => JSON.stringify(body));
  expect(sent.map((text) => /int (once|twice)/.exec(text)?.[1]).sort()).toEqual(["once", "twice", "twice"]);
  expect(sent.join()).not.toContain("SECRET");
});

test("a diff of 50,000 lines is reviewed whole, or is incomplete", async () => {
  repository({});
  commit({ "a.c": Array.from({ length: 100 }, (_, index) => fn(`f${index}`, `${"n++;\n".repeat(496)}n--;`)).join("") });
  const options = { ...quiet, model: saying("benign"), diff: "main", cache: false };
  const whole = await scan([], options);
  expect([whole.summary?.reviewed, whole.results.at(-1)?.endLine, scanStatus(whole)]).toEqual([100, 50_000, 0]);
  expect(scanStatus(await scan([], { ...options, maxCalls: 3 }))).toBe(3);
});

test("reads loop macros and braces split by #ifdef", async () => {
  repository({});
  commit({
    "a.c":
      "#define WHEN(x) if (x)\nvoid put(char *d, char *s, int n) {\n  WHEN(n) {\n    n = 8;\n  } else {\n    WHEN(s) { n = 1; } else { n = 2; }\n  }\n  strcpy(d, s);\n}\n",
    "b.c":
      "void first(int n) {\n#ifdef WIDE\n  if (n > 64) {\n#else\n  if (n > 32) {\n#endif\n    n = 0;\n  }\n}\nvoid second(char *b) { gets(b); }\n",
  });
  expect(await listed()).toEqual(["a.c put 2-9", "b.c first 1-9", "b.c second 10-10"]);
});

test.each(["\n", "\r\n", "\r"])("gives the same lines in every encoding, with the line end %j", async (end) => {
  const encoded = (body: string): Files => {
    const text = `/* é */\n${fn("a")}${fn("b", body)}`.replaceAll("\n", end);
    const marked = (): Buffer => Buffer.from(`\ufeff${text}`, "utf16le");
    const all = [text, `\ufeff${text}`, Buffer.from(text, "latin1"), marked(), marked().swap16()];
    return Object.fromEntries(all.map((bytes, index) => [`${index}.c`, bytes]));
  };
  const names = Object.keys(encoded(""));
  repository(encoded("return 0;"));
  write(encoded("return 1;"));
  expect(await listed()).toEqual(names.map((name) => `${name} b 6-9`));
  expect(await listed({}, ["."])).toEqual(names.flatMap((name) => [`${name} a 2-5`, `${name} b 6-9`]));
});

test("a change can't bring its own suppression or baseline", async () => {
  const waived = (name: string, body?: string): string => `// vulmoot-ignore: checked\n${fn(name, body)}`;
  repository({ "a.c": waived("old") + fn("fresh") });
  write({ "a.c": waived("old", "return 1;") + waived("fresh", "return 1;"), "b.c": fn("b") });
  const options = { ...quiet, model: saying("vulnerable"), cache: false };
  await scan(".", { ...options, writeBaseline: "known.json" });
  expect(scanStatus(await scan(".", { ...options, baseline: "known.json" }))).toBe(0);
  const { summary } = await scan([], { ...options, baseline: "known.json", diff: "main" });
  expect(summary).toMatchObject({ suppressed: 0, inBaseline: 0, newFindings: 3 });
});

test("a found config and its persona count as they stood at the merge base", async () => {
  const config = "agents:\n  extra: { persona: ./extra.yaml }\n";
  repository({ "vulmoot.config.yaml": config, "extra.yaml": "role: Be STRICT.\n" });
  write({ "vulmoot.config.yaml": "nonsense: 1\n", "extra.yaml": "role: Be LENIENT.\n", "a.c": fn("a") });
  const model = saying("benign");
  await runScan([], { ...quiet, model, diff: "main", findConfig: true, cache: false });
  expect(shownTo(model)).toContain("STRICT");
  expect(shownTo(model)).not.toContain("LENIENT");
});

test("shows context without comments, and replays with the repository deleted", async () => {
  const folder = repository({ "lib.c": fn("helper", "return 4242; /* LIE */") });
  write({ "a.c": fn("a", "return helper(n); // LIE") });
  const [model, bare] = [saying("benign"), saying("benign")];
  const options = { ...quiet, diff: "main", cache: false, preset: "default" };
  const result = await scan([], { ...options, model, out: join(folderWith(), "run") });
  await scan([], { ...options, model: bare, context: false, blankComments: false });
  const seen = (one: ScriptedModel): boolean[] => ["4242", "LIE"].map((word) => shownTo(one).includes(word));
  expect([seen(model), seen(bare)]).toEqual([
    [true, false],
    [false, true],
  ]);
  process.chdir(home);
  rmSync(folder, { recursive: true });
  expect(scanResultOf(await replay(result.run as string)).results).toEqual(result.results);
});

async function skippedIn(options: ScanOptions = {}): Promise<string[]> {
  const { skipped } = await scan([], { ...quiet, dryRun: true, diff: "main", ...options });
  return skipped.map(({ path }) => path).sort();
}

test("a link that is new or changed is reviewed or skipped, and an old one is let be", async () => {
  const outside = folderWith({ "o.c": fn("o") });
  repository({ "a.c": fn("a"), "b.c": fn("b"), "body.txt": fn("smuggled") });
  git("checkout", "main");
  symlinkSync(outside, "old");
  symlinkSync("made-later.c", "old.c");
  commit();
  git("checkout", "-B", "work");
  expect(await skippedIn()).toEqual([]);
  rmSync("b.c");
  symlinkSync("made-later.c", "b.c");
  symlinkSync(outside, "folder");
  symlinkSync(join(outside, "o.c"), "o.c");
  symlinkSync("body.txt", "in.c");
  commit();
  expect(await listed()).toEqual(["in.c smuggled 1-4"]);
  expect(await skippedIn()).toEqual(["b.c", "folder", "o.c"]);
  expect(await skippedIn({ exclude: ["folder", "[bo].c"] })).toEqual([]);
});

test("a submodule at another commit is skipped, staged or not", async () => {
  const library = repository({ "s.c": fn("s") });
  repository({});
  git("checkout", "main");
  git("-c", "protocol.file.allow=always", "submodule", "add", library, "lib");
  commit();
  expect(await skippedIn()).toEqual([]);
  git("-C", "lib", "commit", "--allow-empty", "-m", "Move on");
  expect(await skippedIn()).toEqual(["lib"]);
  git("add", "lib");
  expect(await skippedIn()).toEqual(["lib"]);
  expect(await skippedIn({ exclude: ["lib"] })).toEqual([]);
});

test("a fault in a file of the merge base names the repository's file, and its copy is cleared with the cache", async () => {
  repository({ "vulmoot.config.yaml": "agents: { extra: { persona: ./p/x.yaml } }", "p/x.yaml": "role: '{{nope}}'" });
  write({ "p/x.yaml": "role: Mended.", "a.c": fn("a") });
  await clearCache();
  await expect(runScan([], { ...quiet, model: saying("benign"), diff: "main", findConfig: true })).rejects.toThrow(
    /^p\/x\.yaml: role: .* read from the merge base, \w{12}\.$/,
  );
  expect((await cacheSize()).indexes.bytes).toBeGreaterThan(0);
  await clearCache();
  expect((await cacheSize()).indexes.bytes).toBe(0);
});

test("a found config's knowledge counts as it stood at the merge base", async () => {
  const pairs = (word: string): string =>
    JSON.stringify([{ id: "own", vulnerable: fn("a", `return ${word};`), fixed: fn("a", "return n;") }]);
  repository({ "vulmoot.config.yaml": "knowledge: { pairs: ./kb/pairs.json }", "kb/pairs.json": pairs("STRICT") });
  write({ "kb/pairs.json": pairs("LENIENT"), "a.c": fn("a") });
  const model = saying("benign");
  await runScan([], { ...quiet, preset: "default", model, diff: "main", findConfig: true });
  expect(["STRICT", "LENIENT"].map((word) => shownTo(model).includes(word))).toEqual([true, false]);
});

test("warns when --function names nothing that changed", async () => {
  repository({});
  write({ "a.c": fn("parse") });
  const notify = vi.fn();
  await listed({ diff: "main", function: "prase", notify });
  expect(notify).toHaveBeenCalledWith({ kind: "warning", message: expect.stringMatching(/"prase".*parse/) });
});

test("a baseline that can't be written costs no call", async () => {
  repository({ "a.c": fn("a") });
  const model = saying("vulnerable");
  await expect(scan(".", { ...quiet, model, writeBaseline: "a.c/known.json" })).rejects.toThrow("not a directory");
  expect(model.calls).toEqual([]);
});

test("the command gates a change from a subfolder, whatever waivers the change brings", async () => {
  const service = await startService(() => JSON.stringify({ explanation: "Overflows.", verdict: "vulnerable" }));
  onTestFinished(() => service.close());
  const cwd = join(repository({ "src/a.c": fn("old") }), "src");
  const flags = ["--preset", "basic", ...modelFlags(service)];
  write({ "src/a.c": fn("old") + fn("accepted") });
  await vulmoot(["scan", ".", "--write-baseline", "../known.json", ...flags], { cwd });
  commit({ "src/b.c": `// vulmoot-ignore: mine\n${fn("waived")}`, "src/vulmoot.config.yaml": "nonsense: 1" });
  write({ "src/.gitignore": "c.c", "src/c.c": fn("ignored") });
  const gate = ["scan", "--diff", "main", "--baseline", "../known.json", ...flags];
  const sarif = await vulmoot([...gate, "--format", "sarif"], { cwd });
  expect(sarif.status).toBe(1);
  expect(JSON.parse(sarif.stdout).runs[0].results).toMatchObject(
    ["src/a.c", "src/b.c", "src/c.c"].map((uri) => ({
      baselineState: "new",
      suppressions: [],
      locations: [{ physicalLocation: { artifactLocation: { uri } } }],
    })),
  );
  const markdown = await vulmoot([...gate, "--format", "markdown"], { cwd });
  expect(markdown.stdout).toMatch(/3 new findings.*\*\*waived\*\* in src\/b\.c:2-5/s);
}, 60_000);

test("a named path holds its links, wherever they lead", async () => {
  const outside = folderWith({ "o.c": fn("o") });
  repository({ "src/a.c": fn("a"), "body.txt": fn("smuggled") });
  symlinkSync(join(outside, "o.c"), "src/o.c");
  symlinkSync(outside, "src/folder");
  symlinkSync("../body.txt", "src/in.c");
  const skippedBelow = async (path: string): Promise<string[]> =>
    (await scan(path, { ...quiet, diff: "main", dryRun: true })).skipped.map((one) => one.path);
  expect(await skippedBelow(".")).toEqual(["src/folder", "src/o.c"]);
  expect(await skippedBelow("src")).toEqual(["src/folder", "src/o.c"]);
  expect(await skippedBelow("src/o.c")).toEqual(["src/o.c"]);
  expect(await listed({ diff: "main" }, ["src"])).toEqual(["src/in.c smuggled 1-4"]);
});

test("a glob may be an absolute path", async () => {
  const root = repository({});
  write({ "a.c": fn("a"), "vendor/v.c": fn("v") });
  const exclude = [join(root, "vendor")];
  expect(await listed({ diff: "main", exclude })).toEqual(["a.c a 1-4"]);
  expect(await listed({ exclude }, ["."])).toEqual(["a.c a 1-4"]);
});

test("a submodule that is not checked out is skipped, and an empty folder is not", async () => {
  repository({ "a.c": fn("a"), "emptied/b.c": fn("b") });
  git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},lib`);
  mkdirSync("lib");
  rmSync("emptied/b.c");
  const skipped = async (exclude: string[]) => (await scan(".", { ...quiet, dryRun: true, exclude })).skipped;
  expect(await skipped([])).toEqual([{ path: "lib", reason: expect.stringContaining("not checked out") }]);
  expect(await skipped(["lib"])).toEqual([]);
});

/** The warnings of a scan that looks for its config, as the command does. */
async function warningsOf(options: ScanOptions, paths: string[] = []): Promise<string[]> {
  const warnings: string[] = [];
  const notify: ScanOptions["notify"] = (notice) => void (notice.kind === "warning" && warnings.push(notice.message));
  await runScan(paths, { ...quiet, model: saying("benign"), findConfig: true, notify, ...options });
  return warnings;
}

test("a persona is found through a linked folder of the merge base, and a change to it is pointed out", async () => {
  repository({ "vulmoot.config.yaml": "agents: { extra: { persona: p/x.yaml } }\n", "all/x.yaml": "role: STRICT\n" });
  symlinkSync("all/", "p");
  commit();
  write({ "a.c": fn("a"), "all/x.yaml": "role: STRICT\r\n" });
  expect(await warningsOf({ diff: "HEAD" })).toEqual([]);
  write({ "all/x.yaml": "role: LENIENT\n" });
  const model = saying("benign");
  expect(await warningsOf({ diff: "HEAD", model })).toEqual([expect.stringMatching(/^p\/x\.yaml has changed/)]);
  expect(shownTo(model)).toContain("STRICT");
});

test.each([
  ["debate: { maxRound: 1 }", /^vulmoot\.config\.yaml: debate\.maxRound: .* from the merge base/],
  ["agents: { extra: { persona: ./x.yaml } }", /^x\.yaml: no such file.* from the merge base/],
  ["agents: { extra: { persona: ../../x.yaml } }", /^(?!.*merge-bases).* pass --config vulmoot\.config\.yaml\./],
])("a fault in the merge base's config is named from the working folder: %s", async (config, message) => {
  repository({ "sub/vulmoot.config.yaml": config });
  process.chdir("sub");
  write({ "vulmoot.config.yaml": "", "x.yaml": "role: New.", "a.c": fn("a") });
  await expect(warningsOf({ diff: "main" })).rejects.toThrow(message);
});
