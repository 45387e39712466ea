import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadCweHierarchy } from "../../../src/eval/judge/cwe-hierarchy.js";
import { rulingsOf } from "../../../src/eval/judge/rulings.js";
import { compare } from "../../../src/eval/score/compare.js";
import { score } from "../../../src/eval/score/score.js";
import { writeBase } from "../../../src/inputs/knowledge/store.js";
import { weaknessSchema } from "../../../src/inputs/knowledge/weakness.js";
import { importBatch } from "../../../src/run/batch/import.js";
import { loadRun } from "../../../src/run/log/run.js";
import { replay } from "../../../src/run-kinds.js";
import { vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { type Claims, fairJudge, judgeBench, MESSAGE, ruling, TRUTH, textOf } from "./bench.js";

const CLAIMS: Claims = {
  right: ["CWE-787", null],
  parent: ["CWE-119", null],
  child: ["CWE-121", null],
  wrong: ["CWE-476", null],
  again: ["CWE-787", "CWE-787"],
  another: ["CWE-787", "CWE-476"],
  silent: [null, null],
};
const ONE: Claims = { one: ["CWE-787", "CWE-476"] };

test.each([true, "cwe"] as const)("judge %s gives each kind of ruling, and the figures that follow", async (kind) => {
  const { judge, out, heard } = await judgeBench(CLAIMS);
  const judged = await judge({ judge: kind });
  expect(judged?.rulings.map(({ pair, label, counts }) => `${pair} ${label ? "flawed" : "fixed"} ${counts}`)).toEqual([
    ...["right flawed true", "parent flawed true", "child flawed true", "wrong flawed false"],
    ...["again flawed true", "again fixed true", "another flawed true", "another fixed false"],
  ]);
  expect((await score(out)).pairs).toMatchObject({ correct: 4, bothVulnerable: 2, bothBenign: 1 });
  expect(judged?.pairs).toMatchObject({ correct: 4, bothVulnerable: 1, bothBenign: 2, reversed: 0, unknown: 0 });
  expect(judged?.errorRate).toMatchObject({ value: 0.25, correctByLabel: 4, overturned: 1 });
  expect(heard()).toHaveLength(kind === "cwe" ? 0 : 8);
});

test("the truth reaches the judge, and no detector", async () => {
  const { judge, service, heard } = await judgeBench({ one: ["CWE-121", "CWE-119"] });
  const detectors = service.requests.map(textOf).join("\n");
  await judge({ concurrency: 1 });
  for (const fact of [TRUTH.cve, TRUTH.description, MESSAGE, "+  if (n > 8) return;", "Label: "]) {
    expect(detectors).not.toContain(fact);
    for (const text of heard()) expect(text).toContain(fact);
  }
  expect(heard()[0]).toMatch(/Label: vulnerable.*I traced it.*CWE-121 .* is a child of the known CWE-787/s);
  expect(heard()[1]).toMatch(/Label: fixed.*CWE-119 .* is a parent of the known CWE-787/s);
});

test("judging again makes no call, and the judge's run replays", async () => {
  const { judge, out, heard, service } = await judgeBench(ONE);
  expect(rulingsOf(await loadRun(out))).toBeUndefined();
  const first = await judge();
  expect(await judge()).toEqual(first);
  expect(await judge({ models: undefined })).toEqual(first);
  expect(heard()).toHaveLength(2);
  await service.close();
  await replay(join(out, "judge"));
  const reason = "A null pointer is not the overrun.";
  const fixed = rulingsOf(await loadRun(out))?.get(first?.rulings[1]?.subject ?? "", 0);
  expect(fixed).toMatchObject({ counts: false, reason, by: "openai-compatible:judge" });
  const shown = await vulmoot(["replay", join(out, "judge")]);
  expect(shown).toMatchObject({ status: 0, stdout: expect.stringContaining(reason) });
});

test.each([
  ["an error", { status: 400, body: { error: { message: "No." } } }],
  ["prose", "Looks right to me."],
  ["both answers", `${ruling(true)} ${ruling(false)}`],
])("after %s a finding is unknown, never a pass, and is asked about again", async (_, bad) => {
  let broken = true;
  const { judge } = await judgeBench(ONE, (request) =>
    broken && textOf(request).includes("Label: fixed") ? bad : fairJudge(request),
  );
  expect(await judge({ unknownAsBenign: true })).toMatchObject({ unruled: 1, pairs: { correct: 0, unknown: 1 } });
  broken = false;
  expect(await judge()).toMatchObject({ unruled: 0, pairs: { correct: 1 } });
});

test("after a resume, only the new findings are paid for", async () => {
  const { judge, detect, heard, out } = await judgeBench(ONE, fairJudge, { maxCalls: 1 });
  expect((await judge())?.pairs.unknown).toBe(1);
  await detect({ resume: true, maxCalls: undefined });
  expect(rulingsOf(await loadRun(out))?.all.map(({ counts }) => counts)).toEqual([true, null]);
  expect((await judge())?.pairs.correct).toBe(1);
  expect(heard()).toHaveLength(2);
});

test("a ruling on a decision that has changed is not reused", async () => {
  const { judge, out } = await judgeBench({ one: ["CWE-787", null] });
  await judge();
  const [{ subject, decision } = expect.unreachable()] = (await loadRun(out)).decisions();
  const changed = { type: "decision", subject: subject.id, repeat: 0, decision: { ...decision, cwe: ["CWE-476"] } };
  appendFileSync(join(out, "events.jsonl"), `${JSON.stringify(changed)}\n`);
  expect(rulingsOf(await loadRun(out))?.get(subject.id, 0)?.counts).toBeNull();
  expect((await judge())?.rulings).toMatchObject([{ counts: false }]);
});

test("another judge rules afresh, and the first one's rulings are kept", async () => {
  const { judge, heard, service } = await judgeBench(ONE);
  await judge();
  const other = await judge({ judgeModel: "openai-compatible:other", judgeBaseUrl: service.url });
  expect(other?.by).toBe("openai-compatible:other");
  expect((await judge())?.by).toBe("openai-compatible:judge");
  expect(heard()).toHaveLength(4);
});

test("each repeat has its own ruling", async () => {
  const { judge } = await judgeBench({ one: ["CWE-476", null] }, fairJudge, { repeats: 2 });
  const errorRate = { correctByLabel: 2, overturned: 2 };
  expect(await judge()).toMatchObject({ rulings: [{ repeat: 0 }, { repeat: 1 }], errorRate });
});

test("it keeps to a budget, and has a dry run and batches", async () => {
  const { judge, out, heard, model } = await judgeBench(ONE);
  const dry = await score(out, { judge: true, dryRun: true, models: { judge: model } });
  expect([dry.judgeEstimate?.most.calls, existsSync(join(out, "judge"))]).toEqual([2, false]);
  expect((await judge({ maxCalls: 1 }))?.unruled).toBe(1);
  await judge({ batch: true });
  const { custom_id } = JSON.parse(readFileSync(join(out, "judge", "requests.jsonl"), "utf8"));
  const body = { choices: [{ message: { content: ruling("no") }, finish_reason: "stop" }] };
  const output = join(folderWith({ o: JSON.stringify({ custom_id, response: { status_code: 200, body } }) }), "o");
  await importBatch(join(out, "judge"), [output], () => {});
  expect(await judge({ batch: true })).toMatchObject({ unruled: 0, pairs: { correct: 1 } });
  expect(heard()).toHaveLength(1);
});

test("the run's own judge is used, but a key is not read on its word", async () => {
  const { judge, out, model, heard } = await judgeBench(ONE);
  await expect(judge({ models: undefined, model })).rejects.toThrow("--judge needs a model of its own");
  const path = join(out, "run.json");
  const manifest = JSON.parse(readFileSync(path, "utf8"));
  const name = (entry: object): void =>
    writeFileSync(path, JSON.stringify({ ...manifest, config: { ...manifest.config, models: { judge: entry } } }));
  name({ ...model, name: "judge", apiKeyEnv: "SOME_KEY" });
  await expect(judge({ models: undefined })).rejects.toThrow(/models.judge.apiKeyEnv would send the key/);
  expect([heard(), existsSync(join(out, "judge"))]).toEqual([[], false]);
  name({ ...model, name: "judge" });
  expect((await judge({ models: undefined }))?.pairs.correct).toBe(1);
  await expect(score(join(out, "predictions.jsonl"), { judge: "cwe" })).rejects.toThrow("holds no findings");
});

test("by CWE alone, a finding without one is wrong on either half, and a flaw without one is unknown", async () => {
  const vague = await judgeBench({ one: ["", ""] });
  expect((await vague.judge({ judge: "cwe" }))?.pairs.reversed).toBe(1);
  const unfiled = await judgeBench(ONE, fairJudge, { truth: {} });
  expect(await unfiled.judge({ judge: "cwe" })).toMatchObject({ unruled: 2, pairs: { unknown: 1 } });
});

test.each([
  ["CWE-120", "CWE-119", true, "2 steps down"],
  ["CWE-664", "CWE-787", false, "3 steps up"],
  ["CWE-125", "CWE-787", false, "sibling, under CWE-119"],
  ["CWE-190", "CWE-189", true, "in the category"],
  ["CWE-9999", "CWE-787", false, "no relation on record"],
])("%s against %s matches: %s", async (claimed, known, matches, words) => {
  const text = expect.stringContaining(words);
  expect((await loadCweHierarchy()).relations([claimed], [known])).toEqual([{ matches, text }]);
});

test("an imported catalogue adds to the table", async () => {
  vi.stubEnv("XDG_DATA_HOME", folderWith());
  const entry = weaknessSchema.parse({ id: "CWE-9999", name: "New", description: "New.", parents: ["CWE-787"] });
  await writeBase({ name: "cwe", kind: "weaknesses", sources: [], licences: [] }, [entry]);
  const hierarchy = await loadCweHierarchy();
  vi.unstubAllEnvs();
  expect(hierarchy.relations(["CWE-9999"], ["CWE-119"])).toMatchObject([{ matches: true }]);
});

test("compare tests the judged figures too", async () => {
  const [good, lucky] = [await judgeBench({ one: ["CWE-787", null] }), await judgeBench({ one: ["CWE-476", null] })];
  const { runs, judged } = await compare([good.out, lucky.out], { judge: "cwe" });
  expect(runs[1]?.againstFirst?.worse).toBe(0);
  expect(judged?.[1]).toMatchObject({ againstFirst: { worse: 1 }, errorRate: { value: 1 } });
});

test("the command shows both sets of figures and the reasons as text, and exits 3 without a ruling", async () => {
  const { out, service } = await judgeBench(CLAIMS, () => ruling(true, "Same\u001b[2J\ncause."));
  const args = ["score", "--judge", out, "--judge-model", "openai-compatible:judge", "--judge-base-url", service.url];
  expect((await vulmoot([...args, "--max-calls", "1"])).status).toBe(3);
  const { status, stdout } = await vulmoot(args);
  expect(status).toBe(0);
  expect(stdout).toMatch(/again +fixed +false alarm +Same.*cause.*By label +Judged.*Error rate +- +0.00%/s);
  expect(stdout).not.toContain("\u001b");
  expect((await vulmoot(["score", out, "--judge", "cew"])).stderr).toContain("Allowed choices are model, cwe");
});
