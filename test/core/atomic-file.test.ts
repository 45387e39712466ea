import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFileAtomic } from "../../core/atomic-file.js";
import { folderWith } from "../support/files.js";

test("rival writers leave one whole file, in a folder made for it", async () => {
  const folder = join(folderWith(), "new");
  const contents = ["a".repeat(2_000_000), "b".repeat(1_000_000)];
  await Promise.all(contents.map((content) => writeFileAtomic(join(folder, "file"), content)));
  expect(contents.includes(readFileSync(join(folder, "file"), "utf8"))).toBe(true);
  expect(readdirSync(folder)).toEqual(["file"]);
});

test("a failed write leaves no draft", async () => {
  const folder = folderWith({ "taken/inner": "" });
  await expect(writeFileAtomic(join(folder, "taken"), "text")).rejects.toThrow();
  expect(readdirSync(folder)).toEqual(["taken"]);
});
