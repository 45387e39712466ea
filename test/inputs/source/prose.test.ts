import { expect, test } from "vitest";
import { findFunctions } from "../../../src/inputs/source/functions.js";

const code = "static int\nfirst(int a, ...)\n{ return a; }";

test.each(["Please review this.\n\n", "Is this safe?\n", "Look:\n```c\n", "@@ -1,3 +1,4 @@\n"])(
  "the text %j above a function is not part of it",
  async (prose) => {
    const { functions } = await findFunctions(`${prose}${code}\n`, "-");
    expect(functions).toMatchObject([{ name: "first", code, startLine: prose.split("\n").length }]);
  },
);

test("a member access in an initializer is not taken for text", async () => {
  const lambda = "auto twice = table.wrap +\n  [](int n) { return 2 * n; }";
  expect((await findFunctions(`${lambda};`, "a.cc")).functions).toMatchObject([{ name: "twice", code: lambda }]);
});
