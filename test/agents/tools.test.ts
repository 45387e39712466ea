import fc from "fast-check";
import { expect, test } from "vitest";
import { type AgentParts, createAgent } from "../../agents/agent.js";
import { runTool } from "../../agents/tools.js";
import { type ChatReply, type ChatRequest, estimateTokens } from "../../core/chat.js";
import type { CodeMap } from "../../core/code-map.js";
import type { SpokenTurn, Turn } from "../../core/decision.js";
import { CallError } from "../../core/errors.js";
import { scopeOf } from "../../core/node-scope.js";
import { loadPersona } from "../../src/config/personas.js";

const code = "int f(int i)\n{\n  return g(i);\n}";
const answer = { text: '{"explanation": "Fine.", "verdict": "benign"}' };
const calling = (...names: string[]): ChatReply => ({
  text: "",
  toolCalls: names.map((name) => ({ id: "", name: "get_function_body", arguments: JSON.stringify({ name }) })),
});
const mapOf = (bodyOf: (name: string) => string): CodeMap => ({
  digest: async () => "d",
  lookUp: async ({ name }) => ({ kind: "found", functions: [{ name, code: bodyOf(name) }], total: 1 }),
});
const textOf = (request: ChatRequest | undefined): string =>
  request?.messages.map(({ content }) => content).join("\n") ?? "";

async function agentWith(replies: (ChatReply | Error)[], more: Partial<AgentParts> & { contextTokens?: number } = {}) {
  const requests: ChatRequest[] = [];
  const complete = async (request: ChatRequest): Promise<ChatReply> => {
    const reply = replies[requests.push(request) - 1] ?? new Error("A surplus call.");
    if (reply instanceof Error) throw reply;
    return reply;
  };
  const agent = createAgent({
    name: "a",
    persona: await loadPersona("abductive", ""),
    model: { label: "m", identity: {}, contextTokens: more.contextTokens, maxTokens: 100, complete },
    brief: async () => ({ references: [] }),
    tools: true,
    ...more,
  });
  const codeMap = mapOf((name) => `BODY_${name}\n${"x = 1;\n".repeat(300)}`);
  const scope = { ...scopeOf({ code }, undefined), codeMap };
  const config = { configurable: { vulmoot: () => scope } };
  return {
    requests,
    open: (): Promise<Turn> => agent.open({ code }, config),
    respond: (own: Turn, peers: Turn[] = []): Promise<Turn> =>
      agent.respond({ code, round: 1, own: [own as SpokenTurn], peers: peers as SpokenTurn[] }, config),
  };
}

test("at the bound, further calls are dropped and the answer is asked for without tools", async () => {
  const { open, requests } = await agentWith([calling("g"), calling("h", "i"), answer], { maxToolCalls: 2 });
  expect(await open()).toMatchObject({ opinion: { verdict: "benign" }, tools: { length: 2 } });
  expect(requests.map(({ tools }) => tools?.length)).toEqual([3, 3, undefined]);
  expect(requests[2]?.messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "user"]);
  expect(textOf(requests[2]).match(/BODY_\w/g)).toEqual(["BODY_g", "BODY_h"]);
});

test("a model that calls on past the bound is unreadable, and its turn keeps the calls", async () => {
  const { open } = await agentWith([calling("g"), calling("g"), calling("g")], { maxToolCalls: 1 });
  expect(await open()).toMatchObject({ failure: { reason: "unreadable" }, tools: { length: 1 } });
});

test("calls without ids get their own, and a restated answer is asked for without tools", async () => {
  const { open, requests } = await agentWith([calling("g", "h"), { text: "Hmm." }, answer]);
  expect((await open()).opinion?.verdict).toBe("benign");
  expect(requests[1]?.messages.flatMap(({ toolCallId }) => toolCallId ?? [])).toEqual(["call00001", "call00002"]);
  expect(requests[2]?.tools).toBeUndefined();
  expect(textOf(requests[2])).toContain("BODY_h");
});

test("an agent is shown what its peers' tools gave, as far as there is room", async () => {
  const peer = { ...(await (await agentWith([calling("g"), answer])).open()), agent: "b" };
  const roomy = await agentWith([answer, answer], { tools: false });
  await roomy.respond(await roomy.open(), [peer]);
  expect(textOf(roomy.requests[1])).toMatch(/b used a tool:.*BODY_g.*b:\n```json/s);

  const contextTokens = estimateTokens(roomy.requests[1]?.messages ?? []) - 200;
  const small = await agentWith([answer, answer], { tools: false, contextTokens });
  expect(await small.respond(await small.open(), [peer])).toMatchObject({ opinion: {}, shed: ["tool:b:0:1"] });
  expect(textOf(small.requests[1])).not.toContain("BODY_g");
});

test("a later round recalls the outputs, and begins with the opening request", async () => {
  const { open, respond, requests } = await agentWith([calling("g"), answer, answer]);
  expect((await respond(await open())).tools).toBeUndefined();
  expect(requests[2]?.messages.slice(0, 2)).toEqual(requests[0]?.messages);
  expect(textOf(requests[2])).toContain("BODY_g");
});

test("a short context sheds the oldest output, never the function", async () => {
  const replies = [calling("a"), calling("b"), calling("c"), calling("d"), answer];
  const { open, requests } = await agentWith(replies, { contextTokens: 3600 });
  const turn = await open();
  expect(turn.opinion).toBeDefined();
  expect(turn.shed?.toSorted()).toEqual(["tool:1", "tool:2"]);
  expect(textOf(requests.at(-1)).match(/BODY_\w/g)).toEqual(["BODY_c", "BODY_d"]);
  for (const request of requests) {
    expect(estimateTokens(request.messages, request.tools)).toBeLessThanOrEqual(3500);
    expect(textOf(request)).toContain("3|   return g(i);");
  }
});

test("when the service says too long, the older outputs go and the latest stays", async () => {
  const { open, requests } = await agentWith([calling("a"), calling("b"), new CallError("too-long", "Long."), answer]);
  expect((await open()).shed).toEqual(["tool:1"]);
  expect(textOf(requests.at(-1)).match(/BODY_\w/g)).toEqual(["BODY_b"]);
});

const shape = { limit: 200, language: "c" };

test.each([
  ["get_type", '{"name": "g"}', "The tools are get_callers, get_callees, get_function_body."],
  ["constructor", "{}", "There is no tool"],
  ["get_callers", '{"name": ', "takes one argument"],
  ["get_callers", '{"name": 3}', "takes one argument"],
  ["get_function_body", '{"function_name": "g()"}', "body of g\n"],
])("%s %s gets a helpful reply", async (name, given, expected) => {
  expect(
    await runTool(
      { name, arguments: given },
      mapOf((asked) => `body of ${asked}`),
      shape,
    ),
  ).toContain(expected);
});

test("without a map, a tool says so", async () => {
  expect(await runTool({ name: "get_callers", arguments: '{"name": "f"}' }, undefined, shape)).toContain(
    "No other code",
  );
});

test("any body comes back bounded, fenced and unnumbered", async () => {
  const bodies = fc.array(fc.constantFrom("```", "\n", "12| ", "x".repeat(70), " "), { maxLength: 60, size: "max" });
  const property = fc.asyncProperty(bodies, async (parts) => {
    const output = await runTool(
      { name: "get_function_body", arguments: '{"name": "g"}' },
      mapOf(() => parts.join("")),
      shape,
    );
    const fence = /^`+(?=c$)/m.exec(output)?.[0] ?? "no fence";
    expect(output.split(fence)).toHaveLength(3);
    expect(output).not.toMatch(/^\s*\d+\|/m);
    expect(output.length).toBeLessThan(2 * shape.limit);
  });
  await fc.assert(property, { seed: 1 });
});
