import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type StudyOptions, study } from "../../../src/eval/study/study.js";
import { studyDocument } from "../../../src/eval/study/tables.js";
import { render } from "../../../src/io/tables/render.js";
import { figureData } from "../../../src/report/figures.js";
import { openSources } from "../../../src/report/sources.js";
import { paidService } from "../../run/paid.js";
import { vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import type { ServiceRequest } from "../../support/service.js";
import { fileWith, jsonLines, pairsFile, quiet } from "../benchmarks.js";

/** The model `blind` calls everything benign until it speaks again, but gives a vulnerable half a risk of 45. */
function reply({ body }: Pick<ServiceRequest, "body">): string {
  const flawed = JSON.stringify(body.messages).includes("HALF_ONE");
  const sees = flawed && (body.model !== "blind" || body.messages.some(({ role }) => role === "assistant"));
  const risk = sees ? 90 : flawed ? 45 : 2;
  return JSON.stringify({ explanation: "Because.", verdict: sees ? "vulnerable" : "benign", risk });
}

test("study budget goes through batch files, asks nothing twice, and tests each method at equal cost", async () => {
  const models = { default: { provider: "openai", name: "keen" }, other: { provider: "openai", name: "blind" } };
  const config = fileWith("config.json", JSON.stringify({ models, agents: { abductive: { model: "other" } } }));
  const out = join(folderWith(), "study");
  const command = ["study", "budget", pairsFile(6), "--config", config, "--batch", "--no-cache", "--out", out];
  let result = await vulmoot(command);
  const ids: string[] = [];
  // Openings: 9 samples and 2 peers for each function. Then, for each vulnerable half, 3 agents with and without peers.
  for (const size of [12 * 11, 6 * 6]) {
    expect(result).toMatchObject({ status: 3, stdout: "" });
    const lines =
      readFileSync(join(out, "requests.jsonl"), "utf8") + readFileSync(join(out, "requests-2.jsonl"), "utf8");
    const asked = lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(asked.map(({ body }) => body.temperature)).toEqual(new Array(size).fill(0.7));
    ids.push(...asked.map(({ custom_id }) => custom_id));
    const answers = asked.map((one) => ({
      custom_id: one.custom_id,
      response: { status_code: 200, body: { choices: [{ message: { content: reply(one) } }] } },
    }));
    expect((await vulmoot(["batch", "import", out, fileWith("output.jsonl", jsonLines(answers))])).status).toBe(0);
    result = await vulmoot([...command, "--resume", "--threshold", "40", ...(size === 36 ? ["--format", "json"] : [])]);
  }
  expect(new Set(ids).size).toBe(ids.length);
  expect(result.status).toBe(0);
  const finished = JSON.parse(result.stdout);
  expect(finished.made.calls).toBe(ids.length);
  const { methods } = finished.equalCost;
  const column = (cell: (method: (typeof methods)[0]) => unknown) => methods.map(cell);
  expect(finished.variants.map(({ used }: { used: { calls: number } }) => used.calls)).toEqual([
    12, 36, 108, 36, 54, 54, 42,
  ]);
  expect(column(({ score }) => score.pairs.correct)).toEqual([0, 0, 0, 6, 6, 6, 6]);
  expect(column(({ atThreshold }) => atThreshold.score.pairs.correct)).toEqual(new Array(7).fill(6));
  expect(methods[2].tokensPerFunction).toBeCloseTo(9 * methods[0].tokensPerFunction);
  expect(methods[3].test).toMatchObject({ against: "3 samples", better: 6, worse: 0, beyondChance: true });
  for (const format of ["text", "csv", "markdown", "latex"] as const) {
    expect(render(studyDocument(finished), format).replace(/\s+/g, " ")).toMatch(
      /Temperature: 0\.7.*estimated from the text.*vote against 3 samples: a gain beyond chance.*no difference.*power/,
    );
  }
  const figures = figureData((await openSources([out], () => {})).runs);
  expect(figures?.together[0]).toMatchObject({
    id: "budget",
    findings: expect.arrayContaining([expect.stringMatching(/^vote against 3/)]),
  });
  expect(figures?.runs[0]?.figures.map(({ id }) => id)).toEqual(expect.arrayContaining(["roc", "precision-recall"]));
}, 60_000);

async function live(options: StudyOptions, settings = {}) {
  const { service, model } = await paidService(reply, settings);
  const result = await study("budget", pairsFile(1), { ...quiet, model, out: join(folderWith(), "study"), ...options });
  return { result, bodies: service.requests.map(({ body }) => body) };
}

test("it keeps a temperature above 0, drops a seed, and samples the agent of the config's screen", async () => {
  const debate = { screen: { agent: "deductive", below: 10 }, hears: { deductive: ["inductive"] } };
  const { result, bodies } = await live({ debate }, { temperature: 1.2, seed: 7 });
  expect(bodies).toHaveLength(2 * 11);
  for (const body of bodies) expect([body.temperature, "seed" in body]).toEqual([1.2, false]);
  expect(result.equalCost).toMatchObject({ sampled: ["deductive"], temperatures: [{ temperature: 1.2 }] });
});

test("it tests nothing while it is unfinished", async () => {
  const { result } = await live({ maxCalls: 20 });
  expect(result.equalCost?.finished).toBe(false);
  expect(result.equalCost?.methods.map(({ test }) => test)).toEqual([null, null, null, null]);
});

test("it needs a panel", async () => {
  await expect(live({ preset: "basic" })).rejects.toThrow(/two or more agents/);
});
