import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { rulingsOf } from "../../../src/eval/judge/rulings.js";
import { score, scoreRun } from "../../../src/eval/score/score.js";
import { loadRun, type Run } from "../../../src/run/log/run.js";
import { studyRuns } from "../../../src/run/log/study-folder.js";
import { fork, replay } from "../../../src/run-kinds.js";
import { scanResultOf } from "../../../src/scan/result.js";
import { ROOT, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";

// In this process, the built-in personas are those of some later release.
vi.mock("../../../agents/persona.js", async (original) => {
  const { pathToFileURL } = await import("node:url");
  const { folderWith } = await import("../../support/files.js");
  const names = ["defaults", "deductive", "inductive", "abductive", "report", "analyst", "architect", "basic"];
  const prompts = "role: New.\nstandards: New.\nreconsider: New.";
  const folder = folderWith(Object.fromEntries(names.map((name) => [`${name}.yaml`, prompts])));
  return { ...(await original<object>()), personaFolder: pathToFileURL(`${folder}/`) };
});

describe.each([1, 2])("a run of format %i", (format) => {
  const folder = `${ROOT}test/fixtures/run-format-${format}`;
  const printed = JSON.parse(readFileSync(`${folder}.json`, "utf8"));

  test("it loads with no warning", async () => {
    const notify = vi.fn();
    const run = await loadRun(folder, { notify });
    expect(Array.from(run.turns(), ({ round }) => round)).toEqual([0, 0, 0, 1, 1, 1, 0, 0, 0]);
    expect(notify).not.toHaveBeenCalled();
  });

  test("it replays after the built-in personas have changed", async () => {
    expect(scanResultOf(await replay(folder))).toMatchObject(printed);
  });

  test("the command prints it and exits as the run did", async () => {
    const { status, stdout, stderr } = await vulmoot(["replay", folder, "--format=json"]);
    expect(JSON.parse(stdout)).toMatchObject(printed);
    expect([status, stderr]).toEqual([1, ""]);
  });

  test("a fork of it with another deadlock rule needs no call", async () => {
    const forked = await fork(folder, { debate: { onDeadlock: "majority" }, out: folderWith(), cache: false });
    const verdicts = (run: Run): string[] => Array.from(run.decisions(), ({ decision }) => decision.verdict);
    expect(verdicts(forked)).toEqual(verdicts(await loadRun(folder)));
  });
});

test("a judged study of format 1 opens whole: its labels, tool calls and rulings", async () => {
  const variants = studyRuns(`${ROOT}test/fixtures/study-format-1`);
  expect(variants.map(({ name }) => name)).toEqual(["mavul", "basic"]);
  for (const { name, folder } of variants) {
    const run = await replay(folder);
    await replay(`${folder}/judge`);
    expect([...run.turns()].flatMap(({ tools = [] }) => tools)).toHaveLength(name === "mavul" ? 2 : 0);
    const { byCwe, judged } = scoreRun(run, {}, rulingsOf(run));
    expect(byCwe).toMatchObject([{ cwe: "CWE-125", pairs: { total: 1, correct: 1 } }]);
    expect(judged?.rulings).toMatchObject([{ pair: "get", counts: true, reason: "Both name the unbounded index." }]);
    expect((await score(`${folder}/predictions.jsonl`)).pairs).toMatchObject({ total: 1, correct: 1 });
  }
});
