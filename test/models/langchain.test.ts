import { inspect } from "node:util";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import { expect, test, vi } from "vitest";
import { fromLangChainEmbeddings, fromLangChainModel, isLangChainModel } from "../../src/models/langchain.js";
import { call, failure, request, retried } from "./support.js";

const KEY = "sk-test-0123456789";

class ChatExample extends BaseChatModel {
  model = "example-1";
  temperature = 0.2;
  apiKey = KEY;
  client = { owner: this };
  readonly heard: BaseMessage[][] = [];

  constructor(private readonly answer: (count: number) => AIMessage | Promise<AIMessage>) {
    super({});
  }

  _llmType(): string {
    return "example";
  }

  async _generate(messages: BaseMessage[]): Promise<ChatResult> {
    const message = await this.answer(this.heard.push(messages));
    return { generations: [{ text: message.text, message }] };
  }
}

const throwing = (fields: object): Promise<never> => Promise.reject(Object.assign(new Error(`no, ${KEY}`), fields));

test("a model is known by its shape", () => {
  const model = new ChatExample(() => new AIMessage(""));
  const values = [model, fromLangChainModel(model), { provider: "openai" }, null];
  expect(values.map(isLangChainModel)).toEqual([true, false, false, false]);
});

test("identity has the class, name and sampling, and no key", () => {
  const model = fromLangChainModel(new ChatExample(() => new AIMessage("")));
  expect(model.identity).toEqual({ class: "ChatExample", name: "example-1", temperature: 0.2 });
  expect(model.label).toBe("langchain:example-1");
});

test("the call carries its place, and the reply its reasoning, usage and ending", async () => {
  const inner = new ChatExample(
    () =>
      new AIMessage({
        content: [
          { type: "thinking", thinking: "hm" },
          { type: "text", text: `yes ${KEY}` },
        ],
        response_metadata: { stop_reason: "max_tokens" },
        usage_metadata: { input_tokens: 9, output_tokens: 2, total_tokens: 11, input_token_details: { cache_read: 4 } },
      }),
  );
  const places: unknown[] = [];
  inner.callbacks = [{ awaitHandlers: true, handleChatModelStart: (...given) => places.push(given[6]?.vulmoot) }];
  expect(await fromLangChainModel(inner).complete(request, call)).toEqual({
    text: "yes [redacted]",
    reasoning: "hm",
    cutOff: true,
    usage: { input: 9, cachedInput: 4, output: 2 },
  });
  expect(inner.heard[0]?.map(({ type }) => type)).toEqual(["system", "human"]);
  await expect.poll(() => places).toEqual([call.place]);
});

test.each([{ additional_kwargs: { refusal: "No." } }, { response_metadata: { finishReason: "SAFETY" } }])(
  "%j is a refusal",
  async (fields) => {
    const model = fromLangChainModel(new ChatExample(() => new AIMessage({ content: "", ...fields })));
    expect((await failure(model.complete(request, call))).reason).toBe("refused");
  },
);

test.each([
  [{ status: 401 }, "failed", true, 1],
  [{ status: 429, code: "insufficient_quota" }, "failed", true, 1],
  [{ status: 400, code: "cyber_policy" }, "refused", false, 1],
  [{ name: "ContextOverflowError" }, "too-long", false, 1],
  [{ response: { status: 503 } }, "failed", false, 3],
  [{ cause: Object.assign(new Error("x"), { code: "ECONNREFUSED" }) }, "failed", true, 3],
  [{}, "failed", false, 1],
])("an error with %j is %s", async (fields, reason, fatal, tries) => {
  const inner = new ChatExample(() => throwing(fields));
  const thrown = await failure(retried(fromLangChainModel(inner)).complete(request, call));
  expect(thrown).toMatchObject({ reason, fatal });
  expect(inspect(thrown, { depth: 9 })).not.toContain(KEY);
  expect(inner.heard).toHaveLength(tries);
});

test("an answer with no choices is retried", async () => {
  const inner = new ChatExample(() => new AIMessage("ok"));
  vi.spyOn(inner, "_generate").mockResolvedValueOnce({ generations: [] });
  expect((await retried(fromLangChainModel(inner)).complete(request, call)).text).toBe("ok");
});

test("an aborted call is interrupted", async () => {
  const controller = new AbortController();
  const inner = new ChatExample(() => {
    controller.abort();
    return throwing({});
  });
  const outcome = fromLangChainModel(inner).complete(request, { ...call, signal: controller.signal });
  expect((await failure(outcome)).reason).toBe("interrupted");
});

test("embeddings keep queries and documents apart, and are checked", async () => {
  const embedder = fromLangChainEmbeddings({
    embedQuery: async (text) => [text.length, 1],
    embedDocuments: async (texts) => texts.map((text) => (text === "zero" ? [0, 0] : [text.length, 2])),
  });
  expect(await embedder.embed(["a", "bb"], "query")).toEqual([Float32Array.of(1, 1), Float32Array.of(2, 1)]);
  expect(await embedder.embed(["a"], "document")).toEqual([Float32Array.of(1, 2)]);
  expect((await failure(embedder.embed(["zero"], "document"))).message).toContain("all zeros");
});
