import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Command, interrupt, MemorySaver, Send, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  createDebateGraph,
  createPanel,
  createReviewGraph,
  evaluate,
  lastWord,
  loadRun,
  ReviewState,
  record,
  replay,
  scan,
  type Turn,
} from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { ROOT } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { CODE as code } from "../support/panel.js";
import { type ServiceHandler, startService } from "../support/service.js";

const opinion = (verdict: string) => JSON.stringify({ explanation: "As the lines show.", verdict });
const newFolder = () => join(folderWith(), "run");
const saver = () => ({ checkpointer: new MemorySaver() });
const summary = (turns: readonly Turn[]) => turns.map((turn) => `${turn.round} ${turn.agent} ${turn.opinion?.verdict}`);
const withVerdict = (turn: Turn | undefined, verdict: string) =>
  ({ ...turn, opinion: { ...turn?.opinion, verdict, explanation: "A person says so." } }) as Turn;
const decide = ({ turns }: { turns: Turn[] }) => ({ decision: lastWord(turns, "last") });

async function served(handler: ServiceHandler = () => opinion("vulnerable")) {
  const service = await startService(handler);
  onTestFinished(service.close);
  return { service, agents: await createPanel({ model: "openai-compatible:test", baseUrl: service.url }) };
}

/** The abductive agent says benign before the round `agreesFrom`. */
async function scripted(agreesFrom = 0) {
  const model = new ScriptedModel(({ agent, round }) =>
    agent === "abductive" && round < agreesFrom ? "benign" : "vulnerable",
  );
  const agents = await createPanel({ model });
  return { model, agents, agent: agents[0] as (typeof agents)[number] };
}

describe.each([false, true])("recorded: %s", (recorded) => {
  function setUp() {
    const folder = newFolder();
    const base = recorded ? record(folder) : { callbacks: [] };
    return { folder, base, thread: { ...base, configurable: { thread_id: "one" } } };
  }

  it("tells callbacks of each call and search", async () => {
    const { base } = setUp();
    const [calls, found]: [unknown[], number[]] = [[], []];
    const handler = {
      handleLLMEnd: (output: unknown) => void calls.push(output),
      handleRetrieverEnd: (documents: unknown[]) => void found.push(documents.length),
    };
    const graph = createDebateGraph(await served()).compile();
    await graph.invoke({ code }, { ...base, callbacks: [...base.callbacks, handler] });
    await vi.waitFor(() => expect([calls.length, found.sort()]).toEqual([3, [1, 5]]));
  });

  it("streams each reply as one message, and each call and search as events", async () => {
    const { base } = setUp();
    const { service, agents } = await served();
    const graph = createDebateGraph({ agents }).compile();
    const messages = [];
    for await (const [message] of await graph.stream({ code }, { ...base, streamMode: "messages" }))
      messages.push(message.text);
    expect(messages).toEqual(Array(3).fill(opinion("vulnerable")));
    const ends = [];
    for await (const { event } of graph.streamEvents({ code }, { ...base, version: "v2" }))
      if (/(model|retriever)_end/.test(event)) ends.push(event);
    expect(ends.sort()).toEqual([...Array(3).fill("on_chat_model_end"), ...Array(2).fill("on_retriever_end")]);
    expect(service.requests.filter(({ body }) => body.stream)).toEqual([]);
  });

  it.each([0, 1])("replaces one edited turn of round %i, and goes on as the same review", async (round) => {
    const { folder, thread } = setUp();
    const { model, agents } = await scripted(round);
    const builder = createDebateGraph({ agents });
    const graph = builder.compile({ ...saver(), interruptBefore: ["check"] });
    let { turns } = await graph.invoke({ code }, thread);
    if (round === 1) ({ turns } = await graph.invoke(null, thread));
    const edited = withVerdict(turns[3 * round + 1], "benign");
    await graph.updateState(thread, { turns: [edited] }, round === 0 ? "open" : "debate");
    expect((await graph.getState(thread)).values.turns).toEqual(turns.with(3 * round + 1, edited));
    await graph.invoke(null, thread);
    const { decision } = await graph.invoke(null, thread);
    expect(decision).toMatchObject({ verdict: "vulnerable", basis: "consensus", rounds: round + 1 });
    expect(JSON.stringify(model.calls.at(-1)?.messages)).toContain("A person says so.");
    if (!recorded) return;
    const reviews = [...(await replay(folder, { graph: builder.compile() })).reviews()];
    expect(reviews).toMatchObject([{ decision, turns: { length: 3 * round + 6 } }]);
    expect(reviews[0]?.turns.filter(({ edited }) => edited)).toMatchObject([edited]);
  });

  it("goes on after an interrupt inside a node", async () => {
    const { folder, thread } = setUp();
    const { model, agent } = await scripted();
    const graph = createReviewGraph()
      .addNode("ask", async (state, config) => {
        const turn = await agent.open(state, config);
        return { turns: [turn], decision: lastWord([turn], interrupt("Approve?")) };
      })
      .addEdge(START, "ask")
      .compile(saver());
    await graph.invoke({ code }, thread);
    expect((await graph.invoke(new Command({ resume: "approved" }), thread)).decision.basis).toBe("approved");
    // LangGraph runs the node again, and only a log can answer its call for free.
    expect(model.calls).toHaveLength(recorded ? 1 : 2);
    if (recorded) expect([...(await loadRun(folder)).decisions()]).toMatchObject([{ decision: { basis: "approved" } }]);
  });

  it.each(["one node", "three nodes"])("keeps three openings of one agent in %s", async (where) => {
    const { folder, base } = setUp();
    const { model, agent } = await scripted();
    const each = where === "one node" ? 3 : 1;
    const graph = createReviewGraph()
      .addNode("ask", async (state, config) => ({
        turns: await Promise.all(Array.from({ length: each }, () => agent.open(state, config))),
      }))
      .addNode("decide", decide)
      .addConditionalEdges(START, (state) => Array.from({ length: 3 / each }, () => new Send("ask", state)))
      .addEdge("ask", "decide")
      .compile();
    expect((await graph.invoke({ code }, base)).turns).toHaveLength(3);
    expect(model.calls).toHaveLength(3);
    if (recorded) expect([...(await replay(folder, { graph })).turns()]).toHaveLength(3);
  });

  it.each([
    ["in flight", { hang: true }],
    ["waiting for a retry", { status: 429, headers: { "retry-after": "1" }, body: {} }],
  ] as const)("cancels the calls %s on a signal, and can go on later", async (_, answer) => {
    const { folder, thread } = setUp();
    const abort = new AbortController();
    const { service, agents } = await served(() => {
      if (abort.signal.aborted) return opinion("benign");
      setTimeout(() => abort.abort(), 200);
      return answer;
    });
    const graph = createDebateGraph({ agents }).compile(saver());
    await expect(graph.invoke({ code }, { ...thread, signal: abort.signal })).rejects.toThrow(/abort/i);
    const sent = service.requests.length;
    // The folder is locked for as long as a step is under way.
    if (recorded) await vi.waitFor(() => expect(readdirSync(folder).join()).not.toContain("lock"), 500);
    if ("status" in answer) await delay(1300);
    expect(service.requests).toHaveLength(sent);
    expect((await graph.invoke(null, thread)).decision).toMatchObject({ verdict: "benign", basis: "consensus" });
  });
});

it("refuses an edit whose verdict is misspelt", async () => {
  const graph = createDebateGraph(await scripted()).compile({ ...saver(), interruptBefore: ["check"] });
  const thread = { configurable: { thread_id: "one" } };
  const { turns } = await graph.invoke({ code }, thread);
  await expect(graph.updateState(thread, { turns: [withVerdict(turns[0], "Safe")] }, "open")).rejects.toThrow(
    /deductive in round 0/,
  );
});

it.each([
  ["ReviewState", ReviewState, undefined],
  ["a copy of its fields", new StateSchema({ ...ReviewState.fields }), "cpp"],
])("starts a new review on a reused thread of a graph over %s", async (_, schema, language) => {
  const { agents } = await scripted(1);
  const graph = new StateGraph(schema)
    .addNode("ask", async (state, config) => {
      const speaking = state.code === code ? agents : agents.slice(0, 1);
      return { turns: await Promise.all(speaking.map((agent) => agent.open(state, config))) };
    })
    .addEdge(START, "ask")
    .compile(saver());
  const thread = { configurable: { thread_id: "one" } };
  await graph.invoke({ code, language: "cpp" }, thread);
  const second = await graph.invoke({ code: "int f() {}" }, thread);
  expect([summary(second.turns), second.language]).toEqual([["0 deductive vulnerable"], language]);
});

it("keeps no decision, language or start line of a thread's last debate, nor turns that it is given", async () => {
  const graph = createDebateGraph(await scripted(1)).compile(saver());
  const thread = { configurable: { thread_id: "one" } };
  const { turns } = await graph.invoke({ code, language: "cpp", startLine: 9 }, thread);
  const paused = await graph.invoke({ code, turns }, { ...thread, interruptBefore: ["check"] });
  expect([paused.decision, paused.language, paused.startLine]).toEqual([undefined, undefined, undefined]);
  expect(paused.turns).toHaveLength(3);
});

it("goes on with a paused review under a new record() of its folder", async () => {
  const folder = newFolder();
  const graph = createDebateGraph(await scripted(1)).compile(saver());
  const configurable = { thread_id: "one" };
  await graph.invoke({ code }, { ...record(folder), configurable, interruptBefore: ["check"] });
  await graph.invoke(null, { ...record(folder), configurable });
  expect([...(await replay(folder, { graph })).reviews()]).toMatchObject([{ turns: { length: 6 } }]);
});

it.each([
  ["open", "unknown"],
  ["report", "vulnerable"],
])("frees the folder of a recorded stream that is left at %s, and records on", async (node, verdict) => {
  const folder = newFolder();
  const recording = record(folder);
  const graph = createDebateGraph(await scripted(1)).compile();
  for await (const update of await graph.stream({ code }, recording)) if (node in update) break;
  await vi.waitFor(() => expect(readdirSync(folder).join()).not.toContain("lock"));
  await graph.invoke({ code }, recording);
  const decisions = [...(await loadRun(folder)).decisions()];
  expect(decisions.map(({ decision }) => decision.verdict)).toEqual([verdict, "vulnerable"]);
});

it("says so if the callbacks of record() were replaced", async () => {
  const graph = createDebateGraph({ agents: [(await scripted()).agent] }).compile();
  await expect(graph.invoke({ code }, { ...record(newFolder()), callbacks: [] })).rejects.toThrow(/were replaced/);
});

it("gives each review of a run a thread of its own, and refuses a graph that pauses", async () => {
  const builder = createDebateGraph(await scripted(1));
  const { run } = await evaluate(`${ROOT}examples/pairs.csv`, {
    graph: builder.compile(saver()),
    limit: 1,
    repeats: 2,
  });
  expect([...(await loadRun(run as string)).reviews()].map(({ turns }) => turns.length)).toEqual([6, 6, 6, 6]);
  const graph = builder.compile({ ...saver(), interruptBefore: ["check"] });
  await expect(scan(join(folderWith({ "a.c": code }), "a.c"), { graph })).rejects.toThrow(/paused/);
});

it("pays for each sample in a run that has a cache", async () => {
  const { service, agents } = await served();
  const graph = createReviewGraph()
    .addNode("ask", async (state, config) => {
      const turns = [];
      for (let sample = 0; sample < 3; sample++) turns.push((await agents[0]?.open(state, config)) as Turn);
      return { turns, ...decide({ turns }) };
    })
    .addEdge(START, "ask")
    .compile();
  const { run } = await scan(join(folderWith({ "a.c": code }), "a.c"), { graph });
  expect(service.requests).toHaveLength(3);
  expect([...(await replay(run as string, { graph })).turns()].map(({ sample }) => sample)).toEqual([undefined, 1, 2]);
});
