import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writePrivateFile, writeUserFile } from "../../core/write-file.js";
import { folderWith } from "../support/files.js";

test("rival writers leave one whole file, in a folder made for it", async () => {
  const folder = join(folderWith(), "new");
  const contents = ["a".repeat(2_000_000), "b".repeat(1_000_000)];
  await Promise.all(contents.map((content) => writeUserFile(join(folder, "file"), content)));
  expect(contents.includes(readFileSync(join(folder, "file"), "utf8"))).toBe(true);
  expect(readdirSync(folder)).toEqual(["file"]);
});

test("a failed write leaves no draft", async () => {
  const folder = folderWith({ "taken/inner": "" });
  await expect(writeUserFile(join(folder, "taken"), "text")).rejects.toThrow();
  expect(readdirSync(folder)).toEqual(["taken"]);
});

test("a file of vulmoot's own is not written through a link", async () => {
  const folder = folderWith({ victim: "mine" });
  symlinkSync(join(folder, "victim"), join(folder, "run.json"));
  await writePrivateFile(join(folder, "run.json"), ["{", "}"]);
  expect(["victim", "run.json"].map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(["mine", "{}"]);
});
