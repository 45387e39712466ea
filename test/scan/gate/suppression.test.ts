import { expect, test, vi } from "vitest";
import { findFunctions } from "../../../src/inputs/source/functions.js";
import { suppressionOf } from "../../../src/scan/gate/suppression.js";

async function reasonsIn(text: string): Promise<(string | undefined)[]> {
  return (await findFunctions(text, "a.cpp")).functions.map((fn) => suppressionOf(text, fn)?.reason);
}

test.each([
  "// vulmoot-ignore: n is small\nvoid f() {}",
  "/**\n * vulmoot-ignore: n is small\n */\n// Copies.\nvoid f() {}",
  "void f() {\r\n  g(); /* vulmoot-ignore: n is small */\r\n}",
])("%j suppresses", async (text) => {
  expect(await reasonsIn(text)).toEqual(["n is small"]);
});

test.each([
  'void f() { puts("// vulmoot-ignore: a string"); }',
  'void f() { puts(R"(\n// vulmoot-ignore: a raw string\n)"); }',
  "// vulmoot-ignore: too far\n\nvoid f() {}",
  "int x; // vulmoot-ignore: about x\nvoid f() {}",
  "// Never write vulmoot-ignore: here\nvoid f() {}",
])("%j doesn't", async (text) => {
  expect(await reasonsIn(text)).toEqual([undefined]);
});

test("a comment doesn't reach the next function", async () => {
  expect(await reasonsIn("void f() {} // vulmoot-ignore: f only\nvoid g() {}")).toEqual(["f only", undefined]);
});

test.each(["// vulmoot-ignore", "/* vulmoot-ignore: */", "// vulmoot-ignore: -"])("%j is warned about", (comment) => {
  const notify = vi.fn();
  const text = `\n${comment}\nvoid f() {}`;
  expect(suppressionOf(text, { startLine: 3, endLine: 3 }, { path: "a.c", notify })).toBeUndefined();
  expect(notify.mock.calls).toEqual([
    [{ kind: "warning", message: expect.stringMatching(/^a\.c, line 2: .*no reason/) }],
  ]);
});
