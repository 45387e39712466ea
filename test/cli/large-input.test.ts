import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { capped } from "../support/capped.js";
import { vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";

const DRY = ["--dry-run", "--model", "ollama:unused"];
const times = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index)).join("");
const ok = { "a.c": "int f(void) { return 1; }\n" };

test("source of odd shapes is read within the caps", async () => {
  const cwd = folderWith({
    "line.c": times(5000, (n) => `int f${n}(int a) { return a + ${n}; } `),
    "quotes.c": `int quotes(void) {\n#define X ${'\\"'.repeat(400_000)}\nreturn X; }\n`,
    "call.cc": `int call() { return ${"a::".repeat(20_000)}g(); }\n`,
    "name.cc": `int ${"a::".repeat(20_000)}g() {}\n`,
    "blank.c": `int blank(void) {${"\n".repeat(49_000)}}\n`,
  });
  const { status, stdout } = await capped(["scan", ".", ...DRY, "--format", "json"], cwd);
  expect(status).toBe(0);
  const { results, skipped } = JSON.parse(stdout);
  expect(results).toHaveLength(5002);
  expect(skipped).toEqual(
    ["call.cc", "name.cc"].map((path) => ({ path, reason: expect.stringContaining("more than 100 scopes") })),
  );
}, 120_000);

test("endless standard input is refused", async () => {
  const { status, stderr } = await capped(["scan", "-", ...DRY], folderWith(), { input: "yes 'int a;'" });
  expect([status, stderr]).toEqual([2, expect.stringContaining("larger than the limit of 33554432 bytes")]);
}, 60_000);

test("YAML with very many keys and aliases is read within the caps", async () => {
  const cwd = folderWith({ ...ok, "c.yaml": `k: &one 1\n${times(60_000, (n) => `k${n}: *one\n`)}` });
  const { status, stderr } = await capped(["scan", "a.c", "--config", "c.yaml", ...DRY], cwd);
  expect([status, stderr]).toEqual([2, expect.stringContaining("c.yaml: k: unknown key")]);
}, 60_000);

const deep = "[".repeat(100_000) + "]".repeat(100_000);

test.each([
  [
    "aliases of aliases",
    `a0: &a0 []\n${times(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`)}`,
    ["scan", "a.c", "--config", "given"],
    "aliases repeat more than the limit",
  ],
  ["deep YAML", `hint: ${deep}`, ["scan", "a.c", "--config", "given"], "nested deeper than the limit of 100"],
  ["a deep record", `{"code":"int f() {}","label":1,"x":${deep}}`, ["eval", "given"], "deeper than the limit of 100"],
  ["repeats", '{"code":"int f() {}","label":1}', ["eval", "given", "--repeats", "10000000"], "the limit of 1000"],
])(
  "past its limit, the command refuses %s within the caps",
  async (_, given, args, message) => {
    const { status, stderr } = await capped([...args, ...DRY], folderWith({ ...ok, given }));
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  },
  60_000,
);

test.each([
  ["--config", "64 MB"],
  ["--baseline", "256 MB"],
])("a huge file under %s is refused by its size", async (flag, limit) => {
  const cwd = folderWith({ ...ok, huge: "" });
  truncateSync(join(cwd, "huge"), 3e9);
  const { status, stderr } = await vulmoot(["scan", "a.c", flag, "huge", ...DRY], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(`huge: it is larger than the limit of ${limit}`)]);
});
