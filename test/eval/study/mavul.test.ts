import { join } from "node:path";
import { expect, test } from "vitest";
import type { StudyResult } from "../../../src/eval/study/result.js";
import { study } from "../../../src/eval/study/study.js";
import { replay } from "../../../src/run-kinds.js";
import { paidService } from "../../run/paid.js";
import { modelFlags, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import type { ServiceHandler } from "../../support/service.js";
import { ruling, TRUTH, textOf } from "../judge/bench.js";

const RECORDS = ["first", "second"].map((name, idx) => ({
  idx,
  ...TRUTH,
  vulnerable_function_body: `void ${name}(char *to, int n) { fill(to, n); }`,
  non_vulnerable_function_body: `void ${name}(char *to, int n) { if (n < 4242) fill(to, n); }`,
}));

const call = { id: "c", type: "function", function: { name: "get_callees", arguments: '{"name": "first"}' } };
const LOOK_UP = {
  body: { choices: [{ message: { content: "I will look.", tool_calls: [call] }, finish_reason: "tool_calls" }] },
};

/** One reply that every role can read. Detectors are right by label, no architect agrees, and one finding is astray. */
const everyRole: ServiceHandler = (request) => {
  const text = textOf(request);
  if (request.body.model === "judge") return ruling(text.includes("void first("));
  if (request.body.tools && !request.body.messages.some(({ role }) => role === "tool")) return LOOK_UP;
  const flawed = !text.includes("n < 4242");
  const finding = { explanation: "n is unchecked.", cwe: "CWE-787", lines: [1] };
  const findings = flawed ? [finding] : [];
  return JSON.stringify({
    ...{ ...finding, verdict: flawed ? "vulnerable" : "benign", findings, agrees: false, check: "n", settled: true },
    ...{ purpose: "Fills.", behaviour: "1. Fills.", answer: flawed && text.includes("same cause") ? "yes" : "no" },
    scores: [1, 2].map((finding) => ({ finding, explanation: "So.", correctness: 9, severity: 9, profitability: 9 })),
    rulings: findings.map((one) => ({ ...one, decision: "valid", severity: "high", action: "fix immediately" })),
  });
};

async function setUp() {
  const folder = folderWith({ "jitvul.jsonl": RECORDS.map((record) => JSON.stringify(record)).join("\n") });
  return { ...(await paidService(everyRole)), data: join(folder, "jitvul.jsonl"), out: join(folder, "study") };
}

test("study mavul sends no request twice, the judge's included", async () => {
  const { service, model, data, out } = await setUp();
  const options = { out, cache: false, judge: true, notify: () => {} };
  await expect(study("mavul", data, { ...options, model })).rejects.toThrow("--judge needs a model of its own");
  expect(service.requests).toEqual([]);

  const result = await study("mavul", data, { ...options, model, models: { judge: { ...model, name: "judge" } } });
  const sent = service.requests.map(({ body }) => JSON.stringify(body));
  // For each of 4 functions, the variants take 2, 5, 8, 5, 2 and 1 calls, and the two longest hold all the others.
  expect(result).toMatchObject({ complete: true, made: { calls: 4 * 13 }, separately: { calls: 4 * 23 } });
  expect([sent.length, new Set(sent).size]).toEqual([54, 54]);
  expect(result.variants.map(({ judged }) => judged?.errorRate.value)).toEqual(Array(6).fill(0.5));
  expect(result.variants[2]?.paperJudged).toMatchObject({ pairAccuracy: 0.175, errorRate: 0.604 });
  await replay(result.variants.at(-1)?.judged?.run as string);
});

test("a study of tools warns of a dataset that gives them nothing to look up", async () => {
  const { model, data } = await setUp();
  const plain = join(folderWith({ "pairs.csv": "vulnerable,fixed\nvoid f() { a(); },void f() { b(); }" }), "pairs.csv");
  const warned = async (name: string, dataset: string): Promise<boolean> => {
    const messages: string[] = [];
    await study(name, dataset, { model, dryRun: true, notify: ({ message }) => messages.push(message) });
    return messages.some((message) => message.includes("no callers or callees"));
  };
  expect([await warned("mavul", plain), await warned("mavul", data), await warned("rounds", plain)]).toEqual([
    true,
    false,
    false,
  ]);
});

test("one command compares six presets, without the judge and with it", { timeout: 120_000 }, async () => {
  const { service, data, out } = await setUp();
  const args = ["study", "protocols", data, ...modelFlags(service), "--out", out, "--resume"];
  const plain = await vulmoot([...args, "--format", "json"]);
  expect(plain.status, plain.stderr).toBe(0);
  const { variants } = JSON.parse(plain.stdout) as StudyResult;
  const names = ["default", "vul-rag", "mavul", "gptlens", "vultrial", "basic"];
  expect(variants).toMatchObject(names.map((name) => ({ name, score: { pairs: { correct: 2 } } })));
  expect(variants.filter(({ judged, used }) => judged || used.inputTokens === 0)).toEqual([]);

  const before = service.requests.length;
  const { status, stdout } = await vulmoot([...args, "--judge-model", "openai-compatible:judge"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /Variant +Pair accuracy.*Calls +Tokens.*Paper: Pair accuracy +Judged pair accuracy +Error rate/,
  );
  for (const name of names) expect(stdout).toMatch(new RegExp(`^${name} +100.00%.* 50.00% \\[.*\\] +50.00%`, "m"));
  expect(stdout).toMatch(/gptlens +Paper: judged +13.50% +22.00% +43.00% +21.50% +- +91.70%/);
  for (const request of service.requests.slice(0, before)) expect(textOf(request)).not.toContain(TRUTH.cve);
  expect(new Set(service.requests.slice(before).map(({ body }) => body.model))).toEqual(new Set(["judge"]));
});
