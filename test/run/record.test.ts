import { readdirSync } from "node:fs";
import { join } from "node:path";
import { START, StateGraph } from "@langchain/langgraph";
import { expect, it } from "vitest";
import {
  type Agent,
  createDebateGraph,
  createPanel,
  loadRun,
  ReviewState,
  record,
  replay,
  scan,
} from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { folderWith } from "../support/files.js";
import { CODE as code } from "../support/panel.js";

async function setUp() {
  const model = new ScriptedModel(({ agent, round }) =>
    agent === "abductive" && round === 0 ? "benign" : "vulnerable",
  );
  const agents = await createPanel({ model });
  return { model, agents, graph: createDebateGraph({ agents }).compile(), folder: join(folderWith(), "run") };
}

it("records an invocation, whose turns load and which replays without a call", async () => {
  const { model, graph, folder } = await setUp();
  const { decision, turns } = await graph.invoke({ code, startLine: 7 }, record(folder));
  const run = await loadRun(folder);
  expect([...run.decisions()]).toMatchObject([{ subject: { code, startLine: 7 }, decision }]);
  expect([...run.turns()].map(({ subject: _, repeat: __, ...turn }) => turn)).toEqual(expect.arrayContaining(turns));
  expect(turns).toHaveLength(6);
  await replay(folder, { graph });
  expect(model.calls).toHaveLength(6);
  expect(readdirSync(folder)).toEqual([".gitignore", "events.jsonl", "run.json"]);
});

it.each(["updates", "values"] as const)("records a stream of %s", async (streamMode) => {
  const { graph, folder } = await setUp();
  for await (const chunk of await graph.stream({ code }, { ...record(folder), streamMode }))
    expect(chunk).toBeDefined();
  expect([...(await replay(folder, { graph })).decisions()]).toMatchObject([{ decision: { verdict: "vulnerable" } }]);
});

it("keeps the turns of a stream that is left early, and claims no verdict for it", async () => {
  const { graph, folder } = await setUp();
  for await (const _ of await graph.stream({ code }, record(folder))) break;
  const run = await loadRun(folder);
  expect([...run.turns()].length).toBeGreaterThan(0);
  expect([...run.decisions()]).toMatchObject([{ decision: { verdict: "unknown", basis: "not-run" } }]);
});

it("adds functions to one run, side by side or in turn, and counts the same one again as a repeat", async () => {
  const { graph, folder } = await setUp();
  const recording = record(folder);
  await Promise.all([code, "int f() {}"].map((code) => graph.invoke({ code }, recording)));
  await graph.invoke({ code }, recording);
  const reviews = [...(await replay(folder, { graph })).reviews()];
  expect(reviews.map(({ repeat, turns, decision }) => `${repeat} ${turns.length} ${decision.basis}`)).toEqual([
    "0 6 consensus",
    "1 6 consensus",
    "0 6 consensus",
  ]);
});

it("refuses a used folder before any call", async () => {
  const { model, graph } = await setUp();
  await expect(graph.invoke({ code }, record(folderWith({ "notes.txt": "mine" })))).rejects.toThrow(/not empty/);
  expect(model.calls).toEqual([]);
});

it("records, scans with and replays a graph of the user's own", async () => {
  const { model, agents, folder } = await setUp();
  const ask = (agent: Agent) =>
    new StateGraph(ReviewState)
      .addNode("ask", async (state, config) => {
        const turn = await agent.open(state, config);
        const decision = { verdict: turn.opinion?.verdict ?? "unknown", basis: "alone" } as const;
        return {
          turns: [turn],
          decision: { ...decision, rounds: 0, explanation: "", cwe: [], lines: [], cites: [], dissent: [] },
        };
      })
      .addEdge(START, "ask")
      .compile();
  const graph = ask(agents[0] as Agent);
  await graph.invoke({ code }, record(folder));
  const { run, results } = await scan(join(folderWith({ "a.c": code }), "a.c"), { graph });
  expect(results).toMatchObject([{ function: "copy", verdict: "vulnerable", basis: "alone", lines: [] }]);
  for (const made of [folder, run as string]) {
    expect([...(await replay(made, { graph })).decisions()]).toMatchObject([{ decision: { basis: "alone" } }]);
    await expect(replay(made)).rejects.toThrow(/pass that graph/);
    await expect(replay(made, { graph: ask(agents[1] as Agent) })).rejects.toThrow(
      /inductive, round 0, step 0: .*no such step/,
    );
  }
  expect(model.calls).toHaveLength(2);
});
