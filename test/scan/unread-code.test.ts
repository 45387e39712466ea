import { readFileSync, writeFileSync } from "node:fs";
import { afterEach, expect, test } from "vitest";
import { digest } from "../../core/json.js";
import { fingerprintOf } from "../../src/scan/gate/fingerprint.js";
import { type ScanOptions, scan } from "../../src/scan/scan.js";
import { type Files, fn, quiet, repository, saying, write } from "./support.js";

const home = process.cwd();
afterEach(() => process.chdir(home));

async function listed(paths: string[], options: ScanOptions = {}): Promise<string[]> {
  const { results, skipped } = await scan(paths, { ...quiet, dryRun: true, ...options });
  expect(skipped).toEqual([]);
  return results.map((one) => `${one.path} ${one.function}`);
}

test.each<[string, Files]>([
  ["lib/a.inl", {}],
  ["lib/a.txt", { "a.c": '#include "lib/a.txt"' }],
  ["lib/a", { "src/a.c": "# /* */ inc\\\nlude <lib/a>" }],
  ["lib/a.def", { "a.c": '#include "b.inc"', "b.inc": '%:include "a.def"' }],
  ["lib/a.def", { "a.c": "#include NAME", "a.h": '#define NAME TABLE\n#define TABLE "../lib/a.def"' }],
  ["lib/a.def", { "a.c": "#include QUOTE(a.def)" }],
])("%s is source beside %j", async (path, others) => {
  repository({ ...others, [path]: fn("f"), "lib/notes.md": fn("g") });
  expect(await listed(["."])).toEqual([`${path} f`]);
  expect(await listed(["lib"])).toEqual([`${path} f`]);
  expect(await listed([], { diff: "main" })).toEqual([]);
  write({ [path]: fn("f", "gets(b);"), "lib/notes.md": fn("g", "gets(b);") });
  expect(await listed([], { diff: "main" })).toEqual([`${path} f`]);
});

test("a change that includes an old file has it reviewed", async () => {
  repository({ "a.c": "int n;\n", "notes.txt": fn("f"), thread: "\x7fELF\0\0" });
  write({ "a.c": '#include <thread>\n#include "notes.txt"\nint n;\n' });
  expect(await listed([], { diff: "main" })).toContain("notes.txt f");
});

const made = "MAKE(void, stop, (char *m), NORETURN) { gets(m); }\n";

test("a stored baseline that names a function by its macro still accepts it", async () => {
  const tokens = made.match(/\w+|\S/g);
  const findings = [{ path: "a.c", function: "MAKE", fingerprint: digest(["a.c", "MAKE", tokens]), cwe: [] }];
  repository({ "a.c": made, "b.json": JSON.stringify({ version: 1, findings }) });
  const { results } = await scan(".", { ...quiet, model: saying("vulnerable"), baseline: "b.json" });
  expect(results).toMatchObject([{ function: "stop", inBaseline: true }]);
});

test("a directive counts in a fingerprint with one space for each run outside its strings", () => {
  const directive = `#define Q   "a  b"  ${'\\"'.repeat(100_000)}`;
  const spaced = `#define Q "a  b" ${'\\"'.repeat(100_000)}`;
  expect(fingerprintOf("a.c", { name: "f", code: directive })).toBe(digest(["a.c", "f", [spaced]]));
});

test("a scan that an older release stopped goes on, with the code that the release didn't find", async () => {
  repository({ "a.c": fn("f") + made });
  const options = { ...quiet, model: saying("benign"), out: "run", cache: false };
  await scan(".", { ...options, maxCalls: 1 });
  const { startedWith, ...manifest } = JSON.parse(readFileSync("run/run.json", "utf8"));
  writeFileSync("run/run.json", JSON.stringify(manifest));
  write({ "a.c": `${fn("f", "gets(b);")}${made}` });
  await expect(scan(".", { ...options, resume: true })).rejects.toThrow("f in a.c has changed");
  write({ "a.c": `${fn("f")}${made}#define GEN(n) void n(void) {}\n` });
  const { results } = await scan(".", { ...options, resume: true });
  expect(results.map((one) => `${one.function} ${one.verdict}`)).toEqual(["f benign", "stop benign", "GEN benign"]);
});
