import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, loadRun, replay, scan, study } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { importBatch } from "../../src/run/batch/import.js";
import { fileWith, jsonLines, pairsFile, quiet } from "../eval/benchmarks.js";
import { RULES, riskByRequest } from "../support/debate-rules.js";
import { folderWith } from "../support/files.js";
import { CODE } from "../support/panel.js";
import { service } from "./workers/cluster.js";

const decisionsIn = async (out: string) => [...(await loadRun(out)).decisions()];

async function served() {
  const { url, requests } = await service(riskByRequest);
  return { requests, model: { provider: "openai-compatible" as const, name: "test", baseUrl: url, temperature: 1 } };
}

test.each(Object.entries(RULES))("%s: estimated, replayed, resumed and batched alike", async (_, rules) => {
  const { requests, model } = await served();
  const [data, options] = [pairsFile(2), { ...quiet, ...rules, model }];
  const [whole, stopped, batched] = [folderWith(), folderWith(), folderWith()];
  const { estimate } = await evaluate(data, { ...options, dryRun: true });
  await evaluate(data, { ...options, out: whole });
  const [calls, decisions] = [requests.length, await decisionsIn(whole)];
  expect(decisions.map(({ decision }) => decision.verdict)).not.toContain("unknown");
  expect(estimate?.least.calls).toBeLessThanOrEqual(calls);
  expect(estimate?.most.calls).toBeGreaterThanOrEqual(calls);
  expect([...(await replay(whole)).decisions()]).toEqual(decisions);

  await evaluate(data, { ...options, out: stopped, maxCalls: calls >> 1 });
  expect(await decisionsIn(stopped)).not.toEqual(decisions);
  await evaluate(data, { ...options, out: stopped, resume: true });
  expect(await decisionsIn(stopped)).toEqual(decisions);
  expect(requests).toHaveLength(2 * calls);

  const ids: string[] = [];
  for (let resume = false; ; resume = true) {
    await evaluate(data, { ...options, out: batched, batch: true, resume });
    if (!(await decisionsIn(batched)).some(({ decision }) => decision.basis === "pending")) break;
    const lines = readFileSync(join(batched, "requests.jsonl"), "utf8").trim().split("\n");
    const answers = lines.map((line) => {
      const { custom_id, body } = JSON.parse(line);
      ids.push(custom_id);
      const choices = [{ message: { content: riskByRequest({ body }) } }];
      return { custom_id, response: { status_code: 200, body: { choices } } };
    });
    await importBatch(batched, [fileWith("output.jsonl", jsonLines(answers))], () => {});
  }
  expect(await decisionsIn(batched)).toEqual(decisions);
  expect([ids.length, new Set(ids).size]).toEqual([calls, calls]);
});

test("samples are calls of their own, and each seat is paid for once in a study or a cache", async () => {
  const { requests, model } = await served();
  const alone = (samples: number) => ({ agents: { deductive: null, inductive: null, abductive: { samples } } });
  const variants = [1, 3, 9].map((samples) => ({ name: `n${samples}`, ...alone(samples) }));
  await study({ variants }, pairsFile(1), { ...quiet, model, out: folderWith() });
  expect(requests).toHaveLength(2 * 9);
  expect(new Set(requests.map(({ body }) => JSON.stringify(body))).size).toBe(2);
  for (const samples of [3, 5]) await scan("-", { stdin: CODE, model, ...alone(samples), debate: { report: false } });
  expect(requests).toHaveLength(2 * 9 + 5);
});

test("a screened debate that goes on makes the default debate's own calls", async () => {
  const { requests, model } = await served();
  const variants = [{ name: "plain" }, { name: "screened", debate: { screen: { agent: "abductive", below: 0 } } }];
  const out = folderWith();
  await study({ variants }, pairsFile(2), { ...quiet, model, out });
  expect(requests.length).toBeGreaterThan(12);
  expect((await loadRun(join(out, "screened"))).spending().calls).toBe(0);
});

test("a dry run counts one call for screened code, and every round and the judge at most", async () => {
  const bounds = async (options: object) => {
    const { estimate } = await evaluate(pairsFile(1), {
      ...quiet,
      model: new ScriptedModel({}),
      dryRun: true,
      ...options,
    });
    return [estimate?.least.calls, estimate?.most.calls].map((calls) => Number(calls) / 2);
  };
  expect(await bounds({ preset: "screened" })).toEqual([1, 9]);
  expect(await bounds(RULES.judge as object)).toEqual([3, 7]);
  expect(await bounds({ debate: { agree: 2 } })).toEqual([3, 3]);
  expect(await bounds(RULES["all rules"] as object)).toEqual([1, 16]);
});

test("refuses a rule that needs a risk from a persona that asks for none, and samples outside a debate", async () => {
  const run = (options: object) => evaluate(pairsFile(1), { ...quiet, model: new ScriptedModel({}), ...options });
  await expect(run({ preset: "basic", debate: { threshold: 40 } })).rejects.toThrow(
    /reviewer.persona: debate.threshold/,
  );
  await expect(run({ preset: "screened", agents: { abductive: { persona: "basic" } } })).rejects.toThrow(
    /debate.screen/,
  );
  await expect(run({ preset: "mavul", agents: { analyst: { samples: 2 } } })).rejects.toThrow(/only a debate/);
});

test("warns that samples at temperature 0 may be the same", async () => {
  const messages: string[] = [];
  const model = { ...(await served()).model, temperature: 0 };
  await evaluate(pairsFile(1), {
    ...RULES.samples,
    model,
    dryRun: true,
    notify: ({ message }) => messages.push(message),
  });
  expect(messages.join()).toMatch(/abductive.samples: .* temperature 0/);
});
