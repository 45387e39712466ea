import fc from "fast-check";
import { expect, test } from "vitest";
import type { StoredRun } from "../../../src/run/log/run.js";
import { loadRun } from "../../../src/run/log/run.js";
import { type ServiceAnswer, type ServiceRequest, startService } from "../../support/service.js";
import { bases, functions, opinion, paidService, price } from "../paid.js";
import { loggedReplies } from "../whole-runs.js";

const MESSAGES = {
  whole: { content: opinion("benign") },
  prose: { content: "Hard to say." },
  empty: { content: "" },
  refused: { content: null, refusal: "I can't help with that." },
};

const limitOf = ({ body }: ServiceRequest): number => Number(body.max_tokens ?? body.max_completion_tokens ?? Infinity);

/** A service's own account of what it has billed. */
class Tally {
  dollars = 0;

  bill(kind: keyof typeof MESSAGES, input: number, output: number, finish_reason = "stop"): ServiceAnswer {
    this.dollars += (input * price.input + output * price.output) / 1e6;
    const choices = [{ message: { role: "assistant", ...MESSAGES[kind] }, finish_reason }];
    return { body: { choices, usage: { prompt_tokens: input, completion_tokens: output } } };
  }
}

test.each(["empty", "refused"] as const)(
  "%s replies that are billed a dollar each count toward the cap",
  async (kind) => {
    const tally = new Tally();
    const { run } = await paidService(() => tally.bill(kind, 500_000, 0));
    const stopped = await run(functions(20), { maxCost: 5, concurrency: 3 });
    expect(tally.dollars).toBe(5);
    expect((await loadRun(stopped.folder)).spending()).toMatchObject({ cost: 5, calls: 0, inputTokens: 2_500_000 });
    expect(bases(stopped)).toContain("budget");
  },
);

test("under a cap, a model with no maxTokens is sent the limit that was reserved", async () => {
  const tally = new Tally();
  const answer = (request: ServiceRequest) => tally.bill("whole", 1000, Math.min(30_000, limitOf(request)));
  const { run, service } = await paidService(answer, { maxTokens: undefined });
  const stopped = await run(functions(20), { maxCost: 0.5 });
  expect(service.requests.map(limitOf)).not.toContain(Infinity);
  expect(tally.dollars).toBeLessThanOrEqual(0.5);
  expect(stopped.spending().cost).toBeCloseTo(tally.dollars, 9);
  await run(functions(1), { cache: false });
  expect(service.requests.map(limitOf).at(-1)).toBe(Infinity);
});

test("a cap's output limit costs no verdict: a model that thinks for longer is given more", async () => {
  const tally = new Tally();
  const answer = (request: ServiceRequest) =>
    limitOf(request) < 5000 ? tally.bill("empty", 10, limitOf(request), "length") : tally.bill("whole", 10, 5000);
  const { run, service } = await paidService(answer, { maxTokens: undefined });
  const ended = await run(functions(2), { maxCost: 5, concurrency: 1 });
  expect(bases(ended)).toEqual(["consensus", "consensus"]);
  expect(service.requests.map(limitOf)).toEqual([2048, ...Array(6).fill(8192)]);
  expect(ended.spending().cost).toBeCloseTo(tally.dollars, 9);
});

test("embeddings count in the report and toward the cap, and need a price under one", async () => {
  const tally = new Tally();
  const { run, service } = await paidService(({ body: { input } }) => {
    if (!input) return tally.bill("whole", 100, 10);
    const tokens = Math.ceil(input.join("").length / 4);
    tally.dollars += (tokens * 100) / 1e6;
    const data = input.map((text, index) => ({ index, embedding: [1, text.length] }));
    return { body: { data, usage: { prompt_tokens: tokens, total_tokens: tokens } } };
  });
  const unpriced = { provider: "openai-compatible" as const, name: "e", baseUrl: service.url };
  const options = { retrieval: { mode: "dense" as const }, embeddings: { ...unpriced, price: { input: 100 } } };
  await expect(run(functions(1), { ...options, embeddings: unpriced, maxCost: 1 })).rejects.toThrow("embeddings.price");
  await expect(run(functions(1), { ...options, maxCost: 0.0001 })).rejects.toThrow("--max-cost");
  expect(service.requests).toEqual([]);
  const spending = (await loadRun((await run(functions(2), options)).folder)).spending();
  expect(spending.cost).toBeCloseTo(tally.dollars, 9);
  expect(spending.byAgent).toContainEqual(
    expect.objectContaining({ agent: "embeddings", model: "openai-compatible:e" }),
  );
});

test("the cache doesn't answer for a model that a local server has replaced, and the log names each", async () => {
  const { run, model } = await paidService();
  const loaded = { id: "m", object: "model", meta: { n_params: 7, size: 7 } };
  const service = await startService(
    () => ({ body: { model: `m-${loaded.meta.size}`, choices: [{ message: MESSAGES.whole, finish_reason: "stop" }] } }),
    { pages: { "/v1/models": { object: "list", data: [loaded] } } },
  );
  const named = async (): Promise<string[]> => {
    const { folder }: StoredRun = await run(functions(1), { models: { default: { ...model, baseUrl: service.url } } });
    return [
      ...new Set(loggedReplies(folder).map(({ origin, value }) => `${origin} ${(value as { model: string }).model}`)),
    ];
  };
  try {
    expect([await named(), await named()]).toEqual([["live m-7"], ["cache m-7"]]);
    loaded.meta = { n_params: 14, size: 14 };
    expect(await named()).toEqual(["live m-14"]);
  } finally {
    await service.close();
  }
});

test("for any script of faults, the reported cost is the service's own tally, and within the cap", async () => {
  const kinds = fc.constantFrom("whole", "whole", "prose", "empty", "refused", 429, 503, "reset");
  const share = fc.constantFrom(0.1, 0.5, 1);
  const scripts = fc.array(fc.record({ kind: kinds, input: share, output: share }), { minLength: 1, maxLength: 12 });
  let answer = (_request: ServiceRequest): ServiceAnswer => "";
  const { run, model } = await paidService((request) => answer(request), { retries: 2 });
  const limits = fc.constantFrom(100, undefined);
  const property = fc.asyncProperty(
    scripts,
    fc.integer({ min: 0, max: 60 }),
    limits,
    async (script, cents, maxTokens) => {
      const tally = new Tally();
      let requests = 0;
      answer = (request) => {
        const { kind, input, output } = script[requests++ % script.length] as (typeof script)[number];
        if (kind === "reset") return { reset: true };
        if (typeof kind === "number") return { status: kind, body: { error: { message: "Busy." } } };
        // At worst, each byte of the prompt is a token.
        const bytes = Buffer.byteLength(request.body.messages.map(({ content }) => content).join(""));
        return tally.bill(kind, Math.ceil(input * bytes), Math.ceil(output * limitOf(request)));
      };
      const maxCost = cents / 200;
      const ended = await run(functions(3), { models: { default: { ...model, maxTokens } }, maxCost, cache: false });
      const { cost, calls, failedRequests } = (await loadRun(ended.folder)).spending();
      expect(cost).toBeCloseTo(tally.dollars, 9);
      expect(calls + failedRequests).toBe(requests);
      expect(tally.dollars).toBeLessThanOrEqual(maxCost);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
