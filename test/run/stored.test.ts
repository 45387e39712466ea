import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { replay } from "../../src/engine/replay.js";
import { loadRun } from "../../src/run/run.js";
import { scanResultOf } from "../../src/scan/result.js";
import { ROOT, vulmoot } from "../support/command.js";

// In this process, the built-in personas are those of some later release.
vi.mock("../../agents/persona.js", async (original) => {
  const { pathToFileURL } = await import("node:url");
  const { folderWith } = await import("../support/files.js");
  const names = ["defaults", "deductive", "inductive", "abductive", "report"];
  const folder = folderWith(Object.fromEntries(names.map((name) => [`${name}.yaml`, "role: New.\nstandards: New."])));
  return { ...(await original<object>()), personaFolder: pathToFileURL(`${folder}/`) };
});

const FOLDER = `${ROOT}test/fixtures/run-format-1`;
const PRINTED = JSON.parse(readFileSync(`${FOLDER}.json`, "utf8"));

test("a run of format 1 loads with no warning", async () => {
  const notify = vi.fn();
  const run = await loadRun(FOLDER, { notify });
  expect(Array.from(run.turns(), ({ round }) => round)).toEqual([0, 0, 0, 1, 1, 1, 0, 0, 0]);
  expect(notify).not.toHaveBeenCalled();
});

test("it replays after the built-in personas have changed", async () => {
  expect(scanResultOf(await replay(FOLDER))).toMatchObject(PRINTED);
});

test("the command prints it and exits as the run did", async () => {
  const { status, stdout, stderr } = await vulmoot(["replay", FOLDER, "--format=json"]);
  expect(JSON.parse(stdout)).toMatchObject(PRINTED);
  expect([status, stderr]).toEqual([1, ""]);
});
