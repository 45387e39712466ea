import { expect, test } from "vitest";
import { InputError } from "../../core/errors.js";
import type { Embedder } from "../../knowledge-bases/knowledge-base.js";
import { createEmbedder } from "../../src/models/embedders.js";
import type { EmbeddingSettings } from "../../src/models/settings.js";
import type { Service, ServiceAnswer, ServiceHandler, ServiceRequest } from "../support/service.js";
import { error, failure, serve } from "./support.js";

/** Each text's length, in reverse order. */
function lengths({ body }: ServiceRequest): ServiceAnswer {
  return { body: { data: body.input?.map((text, index) => ({ index, embedding: [text.length, 1] })).reverse() } };
}

async function embedderOn(
  handler: ServiceHandler,
  more: Partial<EmbeddingSettings> = {},
): Promise<{ embedder: Embedder; service: Service }> {
  const service = await serve(handler);
  const settings = {
    provider: "openai-compatible",
    name: "e",
    baseUrl: service.url,
    retryDelayMs: 1,
    ...more,
  } as const;
  return { embedder: createEmbedder(settings, () => {}), service };
}

const texts = Array.from({ length: 70 }, (_, index) => "x".repeat(index + 1));

test("asks for floats in batches, and keeps the order of the texts", async () => {
  const { embedder, service } = await embedderOn(lengths);
  expect((await embedder.embed(texts, "document")).map(([length]) => length)).toEqual(texts.map((text) => text.length));
  expect(service.requests.map(({ path, body }) => [path, body.encoding_format, body.input?.length])).toEqual(
    [32, 32, 6].map((count) => ["/v1/embeddings", "float", count]),
  );
});

test("stays within OpenAI's tokens for a request, even at one character a token", async () => {
  const { embedder, service } = await embedderOn(lengths, { provider: "openai" });
  expect(await embedder.embed(Array(50).fill("x".repeat(8000)), "document")).toHaveLength(50);
  for (const { body } of service.requests) expect(body.input?.join("").length).toBeLessThanOrEqual(300_000);
});

test("halves a batch that is too large, and retries a passing fault", async () => {
  const { embedder, service } = await embedderOn((request) => {
    if (service.requests.length === 1) return { reset: true };
    return (request.body.input?.length ?? 0) > 10 ? error(413, "no") : lengths(request);
  });
  expect((await embedder.embed(texts, "document")).map(([length]) => length)).toEqual(texts.map((text) => text.length));
});

test.each([
  error(400, "batch size is invalid, it should not be larger than 10"),
  { status: 422, body: { detail: "at most 10 requests can be in one batch" } },
])("halves a batch that gets %j, and keeps to the smaller size", async (rejection) => {
  const { embedder, service } = await embedderOn((got) =>
    (got.body.input?.length ?? 0) > 10 ? rejection : lengths(got),
  );
  expect((await embedder.embed(texts, "document")).map(([length]) => length)).toEqual(texts.map((text) => text.length));
  expect(service.requests.map(({ body }) => body.input?.length).filter((count = 0) => count > 10)).toEqual([32, 16]);
});

test("a meter hears of every request and its usage, and can forbid one", async () => {
  const answer = { body: { data: [{ embedding: [1] }], usage: { total_tokens: 7 } } };
  const { embedder, service } = await embedderOn(() => (service.requests.length === 1 ? error(500, "no") : answer));
  const heard: unknown[] = [];
  await embedder.embed(["a"], "query", {
    beforeSend: async () => (answered, usage) => heard.push([answered, usage?.input]),
  });
  expect(heard).toEqual([
    [false, undefined],
    [true, 7],
  ]);
  await expect(
    embedder.embed(["a"], "query", { beforeSend: () => Promise.reject(new Error("spent")) }),
  ).rejects.toThrow("spent");
  expect(service.requests).toHaveLength(2);
});

test("embeds a text with too many tokens in halves, and gives up on a short one", async () => {
  const tooLarge = error(500, "input (898 tokens) is too large to process");
  const { embedder } = await embedderOn(({ body: { input = [] } }) =>
    input.some((text) => text.length > 100 || text === "short")
      ? tooLarge
      : { body: { data: input.map((text) => ({ embedding: text.includes("a") ? [3, 0] : [0, 4] })) } },
  );
  expect(await embedder.embed(["a".repeat(100) + "b".repeat(100)], "query")).toEqual([Float32Array.of(0.6, 0.8)]);
  expect((await failure(embedder.embed(["short"], "query"))).reason).toBe("too-long");
});

test("sends no empty text, half a character or empty request", async () => {
  const { embedder, service } = await embedderOn(lengths);
  await embedder.embed([], "query");
  await embedder.embed(["", "a\ud83d", "a\n😀"], "query");
  expect(service.requests.map(({ body }) => body.input)).toEqual([[" ", "a\ufffd", "a\n😀"]]);
});

test("tells Jina the task", async () => {
  const { embedder, service } = await embedderOn(lengths, { provider: "jina", name: undefined });
  await embedder.embed(["a"], "query");
  await embedder.embed(["a"], "document");
  const common = { model: "jina-embeddings-v3", input: ["a"], embedding_type: "float", normalized: true };
  expect(service.requests.map(({ body }) => body)).toEqual([
    { ...common, task: "retrieval.query" },
    { ...common, task: "retrieval.passage" },
  ]);
});

test.each<[unknown[], RegExp]>([
  [[[1, 2]], /1 vectors for 2/],
  [[[1, 2], [1]], /1 dimensions, not 2/],
  [
    [
      [1, 2, 3],
      [1, 2, 3],
    ],
    /3 dimensions, not 2/,
  ],
  [
    [
      [1, 2],
      [0, 0],
    ],
    /all zeros/,
  ],
  [
    [
      [1, 2],
      [1, null],
    ],
    /non-number/,
  ],
  [["AACAPw==", "AACAPw=="], /non-number/],
])("rejects the vectors %j", async (vectors, words) => {
  const { embedder } = await embedderOn(() => ({ body: { data: vectors.map((embedding) => ({ embedding })) } }), {
    dimensions: 2,
  });
  expect((await failure(embedder.embed(["a", "b"], "query"))).message).toMatch(words);
});

test("rejects a length that changes between calls", async () => {
  const { embedder, service } = await embedderOn(() => ({
    body: { data: [{ embedding: service.requests.map(() => 1) }] },
  }));
  await embedder.embed(["a"], "query");
  expect((await failure(embedder.embed(["a"], "query"))).message).toContain("2 dimensions, not 1");
});

test("needs its key to embed, but not to say what it is", async () => {
  const { embedder } = await embedderOn(lengths, { apiKeyEnv: "UNSET_KEY" });
  expect(await embedder.identity()).toEqual({ provider: "openai-compatible", name: "e", contextTokens: 512 });
  await expect(embedder.embed(["a"], "query")).rejects.toThrow(InputError);
});
