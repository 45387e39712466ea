import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import type { Context, Neighbour } from "../../../core/subject.js";
import { Files } from "../../../src/inputs/repository/files.js";
import { openRepository, type RepositoryOptions } from "../../../src/inputs/repository/repository.js";
import { rootOf } from "../../../src/inputs/repository/root.js";
import { sourceLimits } from "../../../src/inputs/source/limits.js";
import { folderWith } from "../../support/files.js";

function places(some: readonly Neighbour[]): string[] {
  return some.map(({ path, name }) => `${path} ${name}`).sort();
}

async function contextIn(folder: string, path: string, name: string, options?: RepositoryOptions): Promise<Context> {
  const repository = openRepository(folder, options);
  const file = await repository.read(join(folder, path));
  const one = "refused" in file ? undefined : file.functions.find((one) => one.name === name);
  if (!one) throw new Error(`${path} has no ${name}`);
  return repository.contextOf(join(folder, path), one);
}

const program = {
  "a.c": "static int check(void) { return 1; }\nint a(void) { return check() + hidden() + small() + b(); }",
  "b.c": "static int hidden(void) { return 2; }\n/* 日本 */ int b(void) { return check(); /* safe */ }",
  "c.c": "int check(void) { return 3; }",
  "i/s.h": "static inline int small(void) { return 4; }",
};

test("a static function is its own file's, unless it is in a header", async () => {
  const folder = folderWith(program);
  expect(places((await contextIn(folder, "a.c", "a")).callees)).toEqual(["a.c check", "b.c b", "i/s.h small"]);
  expect(places((await contextIn(folder, "c.c", "check")).callers)).toEqual(["b.c b"]);
  const repository = openRepository(folder);
  expect(places(await repository.definitionsOf("check"))).toEqual(["a.c check", "c.c check"]);
  expect(places(await repository.definitionsOf("check", "b.c"))).toEqual(["c.c check"]);
  expect(places(await repository.callersOf("check", "a.c"))).toEqual(["a.c a"]);
  expect(places(await repository.calleesOf("b"))).toEqual(["c.c check"]);
});

test("neighbours' comments are blanked when asked", async () => {
  const folder = folderWith(program);
  const caller = async (blankComments: boolean): Promise<string | undefined> =>
    (await contextIn(folder, "c.c", "check", { blankComments })).callers[0]?.code;
  expect(await caller(false)).toBe("int b(void) { return check(); /* safe */ }");
  expect(await caller(true)).toBe("int b(void) { return check();            }");
});

test("an excluded file is nobody's neighbour, but has neighbours when it is named", async () => {
  const [folder, options] = [folderWith(program), { exclude: ["a.c"] }];
  expect((await contextIn(folder, "b.c", "b", options)).callers).toEqual([]);
  expect(places((await contextIn(folder, "a.c", "a", options)).callees)).toEqual(["a.c check", "b.c b", "i/s.h small"]);
});

test("a lone file outside a repository brings in nothing beside it", async () => {
  const repository = openRepository(rootOf([join(folderWith(program), "a.c")]));
  expect(places(await repository.calleesOf("a"))).toEqual(["a.c check"]);
});

test("C++ names are looked up from the inside out, and methods among methods", async () => {
  const folder = folderWith({
    "a.cc": "namespace n { void Box::run() { size(); file.close(); std::move(x); m::Jar::open(); new Jar(1); } }",
    "b.cc": `int size() { return 0; } int n::Box::size() { return 1; } int Jar::size() { return 2; }
      void close() {} void File::close() {} void Jar::move() {} void Jar::open() {} Jar::Jar(int) {}`,
  });
  const names = (await openRepository(folder).calleesOf("Box::run")).map(({ name }) => name);
  expect(names).toEqual(["n::Box::size", "File::close", "Jar::open", "Jar::Jar"]);
});

test("of many definitions a call means the nearest, and a large tree shows progress", async () => {
  const files = Array.from({ length: 100 }, (_, n) => [
    [`d${n}/init.c`, "void init(void) { hub(); }"],
    [`d${n}/main.c`, "int main(void) { init(); }"],
  ]);
  const folder = folderWith({ ...Object.fromEntries(files.flat()), "hub.c": "void hub(void) {}" });
  const notify = vi.fn();
  const repository = openRepository(folder, { notify });
  await repository.read(join(folder, "hub.c"));
  expect(notify).not.toHaveBeenCalled();
  expect(places(await repository.calleesOf("main", "d42/main.c"))).toEqual(["d42/init.c init"]);
  expect(await repository.callersOf("hub")).toHaveLength(100);
  expect(
    (await repository.contextOf(join(folder, "hub.c"), { name: "hub", code: "", startLine: 1, endLine: 1 })).callers,
  ).toHaveLength(5);
  expect(notify).toHaveBeenLastCalledWith(expect.objectContaining({ kind: "progress", done: 201, total: 201 }));
});

test("the digest follows the code, not the folder", async () => {
  const digestOf = (files: Record<string, string>): Promise<string> => openRepository(folderWith(files)).digest();
  expect(await digestOf(program)).toBe(await digestOf(program));
  expect(await digestOf(program)).not.toBe(await digestOf({ ...program, "c.c": "int check(void) { return 0; }" }));
});

test("a refusal gives its reason", async () => {
  const folder = folderWith({ "bin.c": "a\0b", "deep.c": `\n${"{".repeat(501)}`, "big.c": "" });
  truncateSync(join(folder, "big.c"), sourceLimits.fileBytes + 1);
  const repository = openRepository(folder);
  expect(await Promise.all(["bin.c", "deep.c", "big.c"].map((name) => repository.read(join(folder, name))))).toEqual([
    { refused: "it is a binary file, or UTF-16 without a byte order mark" },
    { refused: "line 2: brackets nest more than 500 deep, which is the limit" },
    { refused: "it is larger than the limit of 33554432 bytes" },
  ]);
});

test("code that is no longer held is read again, but never from a changed file", async () => {
  const folder = folderWith(program);
  const files = new Files(folder, false, 1);
  const parsed = await Promise.all(["c.c", "i/s.h"].map((path) => files.parse(path)));
  const codes = (): string[] => parsed.flatMap((file) => ("refused" in file ? [] : file.functions)).map((f) => f.code);
  expect([codes(), codes()]).toEqual(Array(2).fill([program["c.c"], program["i/s.h"]]));
  writeFileSync(join(folder, "c.c"), `\n${program["c.c"]}`);
  expect(codes()).toEqual(["", program["i/s.h"]]);
  expect(await files.read("c.c")).toEqual({ refused: "it changed during the scan" });
});
