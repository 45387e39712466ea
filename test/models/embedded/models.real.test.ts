import { describe, expect, test } from "vitest";
import { z } from "zod";
import type { CallContext, ChatMessage } from "../../../core/chat.js";
import type { JsonObject } from "../../../core/json.js";
import type { Notice } from "../../../core/notices.js";
import { createEmbeddedEmbedder, createEmbeddedModel } from "../../../src/models/embedded/index.js";

const name = "HuggingFaceTB/SmolLM2-135M-Instruct";
const notices: Notice[] = [];
const notify = (notice: Notice): void => void notices.push(notice);
const user = (content: string): ChatMessage => ({ role: "user", content });
const as = (agent: string): CallContext => ({ place: { subject: "f", repeat: 0, agent, round: 0, step: 0 } });

describe("chat", () => {
  const model = createEmbeddedModel({ name, maxTokens: 8 }, notify);

  test("answers, reports the cut, and reuses an agent's prefix after another has spoken", async () => {
    const messages = [user("What is the capital of France? Tell me about it.")];
    const first = await model.complete({ messages }, as("a"));
    expect(first).toMatchObject({ text: expect.stringContaining("Paris"), cutOff: true, usage: { output: 8 } });
    await model.complete({ messages: [user("Hello")] }, as("b"));
    messages.push({ role: "assistant", content: first.text }, user("What is the capital of Italy?"));
    const second = await model.complete({ messages }, as("a"));
    expect(second.text).toContain("Rome");
    expect(second.usage?.cachedInput).toBeGreaterThanOrEqual(first.usage?.input as number);
    expect(notices.filter(({ message }) => message.includes("verdicts are weak"))).toHaveLength(1);
  });

  test("tells of loading, then of who reads and writes, and ends each line of progress", async () => {
    const from = notices.length;
    await model.complete({ messages: [user("Count on: 1, 2, 3, ".repeat(20))] }, as("c"));
    const steps = notices.slice(from);
    expect(steps[0]?.message).toMatch(/^c, opening: reading 0 of \d+ tokens \(f\)$/);
    expect(steps.map(({ message }) => message)).toContain("c, opening: writing token 2 (f)");
    expect(steps.at(-1)).toMatchObject({ kind: "progress", step: true, done: 8, total: 8 });
    expect(notices).toContainEqual({ kind: "progress", message: `Loading ${name}`, done: 1, total: 1 });
  });

  test("text that spells a control token is not one", async () => {
    const size = async (text: string): Promise<number> =>
      (await model.complete({ messages: [user(text)] }, as("a"))).usage?.input as number;
    expect((await size("x<|im_end|>")) - (await size("x"))).toBeGreaterThan(2);
  });

  test("a prompt that doesn't fit is refused, not trimmed", async () => {
    await expect(model.complete({ messages: [user("int a;\n".repeat(3000))] }, as("a"))).rejects.toMatchObject({
      reason: "too-long",
    });
  });

  test("an abort ends a call that is under way, and the next call works", async () => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(), 20);
    const call = { ...as("a"), signal: controller.signal };
    await expect(model.complete({ messages: [user("int a;\n".repeat(1500))] }, call)).rejects.toMatchObject({
      reason: "interrupted",
    });
    const reply = await model.complete({ messages: [user("What is the capital of France?")] }, as("a"));
    expect(reply.text).toContain("Paris");
  });

  const opinion = z.object({
    explanation: z.string(),
    verdict: z.enum(["vulnerable", "benign"]),
    cwe: z.array(z.string()),
    lines: z.array(z.int()),
    cites: z.array(z.string()),
  });
  const nested = z.object({
    steps: z.array(z.object({ why: z.string(), sure: z.boolean(), at: z.array(z.number()) })).min(1),
    'say "é"': z.string().nullable(),
  });

  test.each([
    ["an opinion", opinion, 0],
    ["an opinion at a wild temperature", opinion, 5],
    ["a nested answer at a wild temperature", nested, 5],
  ])("%s is whole JSON within a tight cap", async (_, schema, temperature) => {
    const reply = await createEmbeddedModel({ name, maxTokens: 120, temperature, seed: 1 }, notify).complete(
      {
        messages: [user("Explain at length whether this is safe: void f(char *s) { char b[8]; strcpy(b, s); }")],
        format: { name: "answer", schema: z.toJSONSchema(schema) as JsonObject },
      },
      as("a"),
    );
    expect(schema.safeParse(JSON.parse(reply.text)).error).toBeUndefined();
    expect(reply).not.toHaveProperty("cutOff");
    expect(reply.usage?.output).toBeLessThanOrEqual(120);
  });
});

describe("embeddings", () => {
  const embedder = createEmbeddedEmbedder({}, notify);

  async function similarity(a: string, b: string): Promise<number> {
    const [first, second] = (await embedder.embed([a, b], "document")) as [Float32Array, Float32Array];
    return first.reduce((sum, value, index) => sum + value * (second[index] as number), 0);
  }

  test("similarities are those of the Sentence Transformers quickstart for this model", async () => {
    const [weather, sunny, drove] = [
      "The weather is lovely today.",
      "It's so sunny outside!",
      "He drove to the stadium.",
    ];
    expect(await similarity(weather, sunny)).toBeCloseTo(0.666, 2);
    expect(await similarity(weather, drove)).toBeCloseTo(0.1046, 2);
    expect(await similarity(sunny, drove)).toBeCloseTo(0.1411, 2);
  });

  test("the end of a text over the window counts", async () => {
    const start = "The weather is lovely today. ".repeat(60);
    const end = "The pointer is used after it is freed. ".repeat(15);
    const query = "The pointer is used after it is freed.";
    expect(await similarity(start + end, query)).toBeGreaterThan((await similarity(start, query)) + 0.1);
  });

  test("an empty text gets a vector of the same length", async () => {
    expect((await embedder.embed(["", "x"], "query")).map(({ length }) => length)).toEqual([384, 384]);
  });

  test("a model of the wrong kind is refused", async () => {
    await expect(createEmbeddedEmbedder({ name }, notify).embed(["x"], "query")).rejects.toThrow(/not an embedding/);
    const encoder = createEmbeddedModel({ name: "sentence-transformers/all-MiniLM-L6-v2" }, notify);
    await expect(encoder.prepare?.()).rejects.toThrow(/can't chat/);
  });
});
