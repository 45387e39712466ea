import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { spendingText } from "../../../src/run/print/spending-text.js";
import { Budget } from "../../../src/run/seam/budget.js";
import { estimateRun } from "../../../src/run/start.js";
import { bases, debater, functions, opinion, paidService } from "../paid.js";

test("tokens and cost are kept by agent and model, and an unknown price stays unknown", async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 400 } };
  const { run, model, contested } = await paidService(() => ({
    body: { choices: [{ message: { content: opinion("benign") } }], usage },
  }));
  const models = { default: model, other: { ...model, name: "unpriced", price: undefined } };
  const spending = (await run(functions(2), { ...contested, models })).spending();
  const each = { calls: 2, inputTokens: 2000, cachedTokens: 800, outputTokens: 100 };
  expect(spending.byAgent).toMatchObject([
    { ...each, agent: "abductive", model: "openai-compatible:unpriced", cost: null },
    { ...each, agent: "deductive", model: "openai-compatible:m", cost: expect.closeTo(0.0042, 9) },
    { ...each, agent: "inductive" },
  ]);
  expect(spendingText(spending)).toMatch(/^total .* unknown$/m);
  await expect(run(functions(1), { ...contested, models, maxCost: 1 })).rejects.toThrow("models.other.price");
});

test.each([
  ["agreement", false],
  ["deadlock with long replies", true],
])("a dry run makes no call, and its bounds hold a real run that ends in %s", async (_, stubborn) => {
  const { run, service, contested } = await paidService(({ body }) =>
    opinion(stubborn && body.model === "doubter" ? "vulnerable" : "benign", "word ".repeat(stubborn ? 50 : 10)),
  );
  const estimate = await estimateRun(functions(3, 2), contested, () => {});
  expect(service.requests).toEqual([]);
  const spent = (await run(functions(3, 2), contested)).spending();
  expect(spent.calls).toBe(estimate?.[stubborn ? "most" : "least"].calls);
  for (const figure of ["inputTokens", "outputTokens", "cost"] as const) {
    expect(spent[figure]).toBeGreaterThanOrEqual(estimate?.least[figure] as number);
    expect(spent[figure]).toBeLessThanOrEqual(estimate?.most[figure] as number);
  }
});

test.each([0, 1, 7, 20])("maxCalls %i is never exceeded, retries included", async (maxCalls) => {
  let calls = 0;
  const { run, service } = await paidService((request) => (++calls % 2 ? { status: 503, body: {} } : debater(request)));
  const stopped = await run(functions(8), { maxCalls });
  expect(service.requests).toHaveLength(maxCalls);
  expect(bases(stopped)).toContain("budget");
});

test("maxCalls finishes begun debates first, and resuming pays for nothing twice", async () => {
  const { run, service, contested } = await paidService();
  const stopped = await run(functions(6), { ...contested, cache: false, maxCalls: 20 });
  expect(bases(stopped)).toEqual([...Array(3).fill("consensus"), ...Array(3).fill("budget")]);
  const resumed = await run(functions(6), { ...contested, cache: false, out: stopped.folder, resume: true });
  expect(bases(resumed)).toEqual(Array(6).fill("consensus"));
  expect(service.requests).toHaveLength(36);
});

test("maxCost is kept with many calls in flight, finishes begun debates first, and can be resumed", async () => {
  const { run, service, contested } = await paidService((request) => delay(5, debater(request)));
  const options = { ...contested, cache: false, concurrency: 32 };
  const maxCost = ((await run(functions(8), options)).spending().cost as number) / 2;
  const stopped = await run(functions(8), { ...options, maxCost });
  expect(stopped.spending().cost).toBeLessThanOrEqual(maxCost);
  expect(bases(stopped).join()).toMatch(/^(consensus,){3,4}(budget,?)+$/);
  const begun = [...stopped.reviews()].filter(({ decision, steps }) => decision.basis === "budget" && steps.length > 0);
  expect(begun.length).toBeLessThanOrEqual(1);
  const resumed = await run(functions(8), { ...options, out: stopped.folder, resume: true });
  expect(bases(resumed)).toEqual(Array(8).fill("consensus"));
  expect(service.requests).toHaveLength(2 * 48);
});

test("a call in flight counts at its most, until its real cost is known", async () => {
  const budget = new Budget({ maxCost: 10 });
  const settle = await budget.reserve(6);
  const second = budget.reserve(6);
  expect(await Promise.race([second, delay(1, "waiting")])).toBe("waiting");
  settle(1);
  (await second)(6);
  await expect(budget.reserve(6)).rejects.toMatchObject({ reason: "budget" });
});

test("a model's own concurrency holds under a wider run", async () => {
  const { run, service } = await paidService((request) => delay(30, debater(request)), { concurrency: 2 });
  await run(functions(4), { concurrency: 16 });
  expect(service.peak).toBe(2);
});

test("requests a minute are shared by all the agents of a model", async () => {
  const { run } = await paidService(debater, { requestsPerMinute: 600 });
  const started = performance.now();
  await run(functions(2));
  // Six requests need five gaps. A slow machine can only make this more true.
  expect(performance.now() - started).toBeGreaterThanOrEqual(500);
});
