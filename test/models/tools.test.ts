import { ChatOpenAI } from "@langchain/openai";
import { expect, test } from "vitest";
import { toolSpecs } from "../../agents/tools.js";
import type { ChatReply, ChatRequest } from "../../core/chat.js";
import { grammarFor } from "../../src/models/embedded/grammar.js";
import { fromLangChainModel } from "../../src/models/langchain.js";
import { inTextForm, readWrittenCalls } from "../../src/models/text-tools.js";
import { callTools } from "../support/tool-user.js";
import { call, choice, error, failure, inTurn, modelOn, request as plain, retried, serve } from "./support.js";

const request = { ...plain, tools: toolSpecs };
const CALLERS_OF_F = { name: "get_callers", arguments: '{"name":"f"}' };

function answering({ text, toolCalls = [], echo }: ChatReply): ChatRequest {
  const outputs = toolCalls.map(({ id }) => ({ role: "tool" as const, content: "main", toolCallId: id }));
  return {
    ...request,
    messages: [...request.messages, { role: "assistant", content: text, toolCalls, echo }, ...outputs],
  };
}

test("signatures and reasoning go back with the call, and no format goes beside tools", async () => {
  const signed = {
    id: "a",
    type: "function",
    function: CALLERS_OF_F,
    extra_content: { google: { thought_signature: "s" } },
  };
  const message = { role: "assistant", content: null, reasoning_content: "Who calls it?", tool_calls: [signed] };
  const { model, service } = await modelOn(inTurn(choice(message, "tool_calls"), "ok"));
  await model.complete(answering(await model.complete(request, call)), call);
  const body = service.requests[1]?.body;
  expect(body?.messages.slice(2)).toEqual([message, { role: "tool", content: "main", tool_call_id: "a" }]);
  expect(body?.response_format).toBeUndefined();
});

test("a malformed call is read as it came, and sent back well formed", async () => {
  const tool_calls = [{ id: "a", function: { name: "get callers", arguments: '{"name' } }];
  const { model, service } = await modelOn(inTurn(choice({ tool_calls }), "ok"));
  const reply = await model.complete(request, call);
  expect(reply.toolCalls).toEqual([{ id: "a", name: "get callers", arguments: '{"name' }]);
  await model.complete(answering(reply), call);
  expect(service.requests[1]?.body.messages[2]).toMatchObject({
    tool_calls: [{ function: { name: "get_callers", arguments: "{}" } }],
  });
});

test.each([
  [400, "registry.ollama.ai/library/phi4:14b does not support tools"],
  [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
  [500, "tools param requires --jinja flag"],
])("%i %s is remembered, and told once", async (status, message) => {
  const { model, service, notices } = await modelOn((sent) =>
    sent.body.tools ? error(status, message) : callTools(sent, ["get_callers", "f"]),
  );
  for (let time = 0; time < 2; time++) {
    expect(await model.complete(request, call)).toMatchObject({
      toolCalls: [CALLERS_OF_F],
      notes: [expect.stringContaining("tools")],
    });
  }
  expect([service.requests.length, notices.length]).toEqual([3, 1]);
});

test("another fault leaves tools alone", async () => {
  const { model, service } = await modelOn(() => error(400, "Bad request."));
  expect((await failure(model.complete(request, call))).reason).toBe("failed");
  expect(service.requests).toHaveLength(1);
});

test.each([
  ['I will look.\n```json\n{"tool": "get_callers", "arguments": {"name": "f"}}\n```', [CALLERS_OF_F]],
  ['<tool_call>{"name": "get_callers", "arguments": {"name": "f"}}</tool_call>', [CALLERS_OF_F]],
  ['{"tool": "get_callers", "name": "f"}\n{"verdict": "benign"}', [CALLERS_OF_F]],
  ['<think>{"tool": "get_callers", "name": "f"}</think>{"verdict": "benign"}', undefined],
  ['{"tool": "none", "verdict": "benign"}', undefined],
])("the calls written in %j", (text, expected) => {
  expect(readWrittenCalls({ text }, request).toolCalls).toEqual(expected?.map((one) => ({ id: "", ...one })));
  expect(readWrittenCalls({ text }, plain)).toEqual({ text });
});

test("the text form alternates roles, and its grammar allows a call or an answer", () => {
  const written = inTextForm(
    answering({ text: "", toolCalls: ["a", "b"].map((id) => ({ id, ...CALLERS_OF_F })) }),
    true,
  );
  expect(written.messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "user"]);
  expect(grammarFor(written.format?.schema ?? {}).text).toMatch(/get_function_body.*\|.*verdict/);
  expect(inTextForm(plain, true)).toBe(plain);
});

test.each([true, false])("a LangChain model calls tools when its service takes them: %s", async (takes) => {
  const service = await serve((sent) => {
    if (sent.body.tools && !takes) return error(400, "m does not support tools");
    const answer = callTools(sent, ["get_callers", "f"]);
    return typeof answer === "string"
      ? answer
      : choice({ role: "assistant", content: "", tool_calls: [{ id: "a", type: "function", function: CALLERS_OF_F }] });
  });
  const model = retried(
    fromLangChainModel(new ChatOpenAI({ model: "m", apiKey: "unused", configuration: { baseURL: service.url } })),
  );
  const reply = await model.complete(request, call);
  expect(reply.toolCalls).toMatchObject([CALLERS_OF_F]);
  await model.complete(answering(reply), call);
  expect(service.requests.at(-1)?.body.messages.slice(2)).toMatchObject(
    takes
      ? [{ tool_calls: [{ id: "a", function: CALLERS_OF_F }] }, { role: "tool", tool_call_id: "a" }]
      : [{ role: "assistant" }, { role: "user" }],
  );
});
