import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claimFolder } from "../../../src/run/log/folder.js";
import { folderWith } from "../../support/files.js";
import { bases, modelAt, newOut, scanOf, serve } from "../whole-runs.js";

test("a used folder is refused without resume, and a finished run resumes with no call", async () => {
  const service = await serve();
  const options = { model: modelAt(service), out: newOut() };
  const first = await scanOf(1, options);
  await expect(scanOf(1, options)).rejects.toThrow("holds a run already. Go on with it by --resume");
  expect(await scanOf(1, { ...options, resume: true })).toEqual(first);
  expect(service.requests).toHaveLength(3);
});

test.each(["notes.txt", "events.jsonl"])("a folder with someone's %s is refused and left alone", (name) => {
  const folder = folderWith({ [name]: "mine\n" });
  for (const resume of [false, true]) expect(() => claimFolder(folder, resume)).toThrow("is not empty");
  expect(readdirSync(folder)).toEqual([name]);
});

test("a start that was killed while it logged its inputs begins again", async () => {
  const out = folderWith({ "events.jsonl": '{"type":"subject","subject":{"id":"x"}}\n{"type":"sub' });
  expect(bases(await scanOf(1, { model: modelAt(await serve()), out, resume: true }))).toEqual(["consensus"]);
});

test("bad input leaves no folder behind", async () => {
  const out = newOut();
  await expect(scanOf(0, { model: modelAt(await serve()), out })).rejects.toThrow("it is empty");
  expect(existsSync(out)).toBe(false);
});

test("resume needs a folder", () => {
  expect(() => claimFolder(undefined, true)).toThrow("--resume needs --out");
});

test("another machine's lock holds until its heartbeat stops", () => {
  const lock = "lock-elsewhere-7-1-x";
  const folder = folderWith({ [lock]: "" });
  expect(() => claimFolder(folder, true)).toThrow("on another machine");
  utimesSync(join(folder, lock), 0, 0);
  claimFolder(folder, true).release();
  expect(readdirSync(folder)).toEqual([]);
});
