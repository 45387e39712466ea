import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createEmbeddedModel } from "../../../src/models/embedded/index.js";
import { folderWith } from "../../support/files.js";

const scopeOf = (name: string): string | undefined => createEmbeddedModel({ name }, () => {}).cacheScope;

test("a file replaced in place gets another cache scope, and one written again keeps it", () => {
  const path = join(folderWith(), "model.gguf");
  const scopeWith = (bytes: Buffer): string | undefined => {
    writeFileSync(path, bytes);
    return scopeOf(path);
  };
  const size = 3 * 2 ** 20;
  const zeros = (): Buffer => Buffer.alloc(size);
  const files = [zeros(), zeros().fill(1, 9, 10), zeros().fill(1, size - 1), Buffer.alloc(size + 1), Buffer.alloc(4)];
  const scopes = files.map(scopeWith);
  expect(new Set(scopes).size).toBe(files.length);
  expect(scopeWith(zeros())).toBe(scopes[0]);
});

test("a missing file has no scope, and a model of the hub goes by its name", () => {
  expect(scopeOf(join(folderWith(), "none.gguf"))).toBeUndefined();
  expect(scopeOf("hf:user/repo/file.gguf")).toBe("embedded");
});
