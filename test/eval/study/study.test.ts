import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type StudyOptions, study } from "../../../src/eval/study/study.js";
import { studyDocument } from "../../../src/eval/study/tables.js";
import { render } from "../../../src/io/tables/render.js";
import { importBatch } from "../../../src/run/batch/import.js";
import { loadRun } from "../../../src/run/log/run.js";
import { studyRuns } from "../../../src/run/log/study-folder.js";
import { replay } from "../../../src/run-kinds.js";
import { debater, opinion, paidService } from "../../run/paid.js";
import { modelFlags, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import type { ServiceHandler } from "../../support/service.js";

/** Both pairs have the same vulnerable half. */
const PAIRS = [1, 2]
  .map((n) =>
    JSON.stringify({
      id: `p${n}`,
      vulnerable: "int f(int *p) { return *p; }",
      fixed: `int f(int *p) { return p ? *p : ${n}; }`,
    }),
  )
  .join("\n");

const stubborn: ServiceHandler = ({ body }) => opinion(body.model === "doubter" ? "vulnerable" : "benign");

async function setUp(handler: ServiceHandler = stubborn) {
  const { service, contested, model } = await paidService(handler);
  const folder = folderWith({ "pairs.jsonl": PAIRS });
  const [data, out] = [join(folder, "pairs.jsonl"), join(folder, "study")];
  const run = (source: Parameters<typeof study>[0], options: StudyOptions = {}) =>
    study(source, data, { ...contested, out, cache: false, notify: () => {}, ...options });
  const repeated = () =>
    service.requests.length - new Set(service.requests.map(({ body }) => JSON.stringify(body))).size;
  return { service, model, folder, data, out, run, repeated };
}

test.each([
  // For each of 3 distinct functions: 3 openings, 6 calls of the whole panel, and 4 for each two that disagree.
  ["agents", 3 * 17, 4 * 26],
  ["rounds", 3 * 18, 4 * 72],
])("study %s sends no request twice, even with no cache", async (name, made, separately) => {
  const { service, out, run, repeated } = await setUp();
  const result = await run(name, { concurrency: 1 });
  expect(repeated()).toBe(0);
  expect(result).toMatchObject({ complete: true, made: { calls: made }, separately: { calls: separately } });
  expect(service.requests).toHaveLength(made);
  expect(studyRuns(out).map(({ folder }) => folder)).toEqual(result.variants.map(({ run }) => run));
  await replay(result.variants.at(-1)?.run as string);
});

test("a refusal and an unreadable reply are shared too", async () => {
  const tooLong = {
    status: 400,
    body: { error: { code: "context_length_exceeded", message: "maximum context length" } },
  };
  const data = join(folderWith({ "one.jsonl": PAIRS.split("\n")[0] as string }), "one.jsonl");
  const { contested, service } = await paidService(({ body }) => (body.model === "doubter" ? tooLong : "Hmm."));
  const result = await study("agents", data, { ...contested, cache: false, notify: () => {} });
  expect([result.complete, service.requests.length]).toEqual([false, 2 * 5]);
});

test("study models seats each model alone as each agent", async () => {
  const { variants } = await (await setUp()).run("models");
  expect(variants.map(({ name, score }) => [name, score?.judgedVulnerable.value])).toEqual([
    ...["deductive", "inductive", "abductive"].map((agent) => [`default (m) as ${agent}`, 0]),
    ...["deductive", "inductive", "abductive"].map((agent) => [`other (doubter) as ${agent}`, 1]),
  ]);
});

test("a budget holds for the whole study, which says that it is half done and then resumes", async () => {
  const { service, run, repeated } = await setUp();
  const half = await run("rounds", { maxCalls: 12, concurrency: 1, cache: true });
  expect(service.requests).toHaveLength(12);
  expect(render(studyDocument(half), "markdown")).toContain("incomplete: of 7 variants, 5 not started and 1 with");
  await expect(run("rounds")).rejects.toThrow("holds a study already");
  await expect(run("agents", { resume: true })).rejects.toThrow('holds the study "rounds"');
  await expect(run("rounds", { resume: true, set: ["models.other.name=x"] })).rejects.toThrow("can't be resumed");
  expect(await run("rounds", { resume: true, cache: true })).toMatchObject({ complete: true, made: { calls: 54 } });
  expect(repeated()).toBe(0);
});

test("a batch holds each request of the study once", async () => {
  const { service, folder, out, run } = await setUp();
  const ids: string[] = [];
  for (let turn = 0; !(await run("agents", { batch: true, resume: true })).complete && turn < 5; turn++) {
    const files = readdirSync(out).filter((name) => name.startsWith("requests"));
    const requests = files
      .flatMap((name) => readFileSync(join(out, name), "utf8").trim().split("\n"))
      .map((line) => JSON.parse(line));
    const lines = requests.map(({ custom_id, body }) => {
      ids.push(custom_id);
      const choices = [{ message: { content: debater({ body }) }, finish_reason: "stop" }];
      return JSON.stringify({ custom_id, response: { status_code: 200, body: { choices } } });
    });
    writeFileSync(join(folder, "output.jsonl"), lines.join("\n"));
    expect(await importBatch(out, [join(folder, "output.jsonl")], () => {})).toMatchObject({ waiting: 0 });
  }
  expect([ids.length, new Set(ids).size, service.requests.length]).toEqual([4 * 10, 4 * 10, 0]);
  expect(existsSync(join(out, "requests.jsonl"))).toBe(false);
});

test.each([
  [[{ name: "a" }, { name: "b", set: "debate.maxRound=1" }], /variant "b": debate.maxRound: unknown key/],
  [[{ name: "a" }, { name: "b", preset: "reasonvull" }], /variant "b": preset: "reasonvull"/],
  [
    [{ name: "a" }, { name: "b", models: { other: { provider: "openai", name: "x", apiKeyEnv: "UNSET_KEY" } } }],
    /UNSET_KEY/,
  ],
  [[{ name: "a" }, { name: "a" }], /listed twice/],
  [[{ name: "a", debat: {} }], /Did you mean "debate"/],
  [[], /at least one/],
  ["round", /Did you mean "rounds"/],
])("a wrong study is refused before anything is spent: %j", async (source, message) => {
  const { service, out, run } = await setUp();
  await expect(run(source)).rejects.toThrow(message);
  expect([service.requests.length, existsSync(out)]).toEqual([0, false]);
});

test("a variant wins over --set, and its preset keeps the user's models", async () => {
  const { folder, run } = await setUp();
  writeFileSync(
    join(folder, "mine.yaml"),
    "- { name: 1, preset: reasonvul, set: [retrieval.mode=lexical, debate.maxRounds=0] }",
  );
  const { variants } = await run(join(folder, "mine.yaml"), { set: ["debate.maxRounds=4"] });
  const { config, roles } = (await loadRun(variants[0]?.run as string)).manifest;
  expect(config).toMatchObject({ preset: "reasonvul", debate: { maxRounds: 0 } });
  expect(roles.map(({ identity }) => identity.name)).toEqual(["m", "m", "doubter"]);
});

test("the paper's figures stand only beside the paper's dataset", async () => {
  const { run } = await setUp();
  const variants = [{ name: "a", paper: { pairAccuracy: 12.5 } }];
  const table = async (dataset: "pairs" | "sven") =>
    render(studyDocument(await run({ paper: { source: "Table 9", dataset }, variants }, { resume: true })), "text");
  expect(await table("pairs")).toMatch(/Paper: Pair accuracy\n.*12\.50%\n.*Table\s9/s);
  expect(await table("sven")).not.toContain("Paper");
});

test("the command estimates, runs, and forks a variant", async () => {
  const { service, data, out } = await setUp();
  const args = ["study", "agents", data, ...modelFlags(service), "--out", out];
  const dry = await vulmoot([...args, "--dry-run"]);
  expect([dry.status, service.requests.length, existsSync(out)]).toEqual([0, 0, false]);
  expect(dry.stdout).toContain("upper bound");
  const done = await vulmoot([...args, "--format=csv"]);
  expect([done.status, done.stdout]).toEqual([0, expect.stringContaining("without abductive,Calls,8")]);
  const forked = await vulmoot([
    "replay",
    join(out, "all-agents"),
    "--set=debate.maxRounds=0",
    "--out",
    `${out}-fork`,
    "--format=json",
  ]);
  expect([forked.status, JSON.parse(forked.stdout).pairs.bothBenign]).toEqual([0, 2]);
  expect(existsSync(`${out}-fork/predictions.jsonl`)).toBe(true);
});

test("a study's folder, given in place of a run, is named for what it is", async () => {
  const { out, run } = await setUp();
  await run([{ name: "only" }]);
  await expect(loadRun(out)).rejects.toThrow("is a study. Name one of the runs in it");
});
