import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import {
  answerOf,
  type ConfigOptions,
  createDebateGraph,
  createPanel,
  createReviewGraph,
  evaluate,
  fork,
  lastWord,
  loadRun,
  record,
  replay,
  type Shape,
  type Speaker,
  type Strategy,
  scan,
  study,
  vulRag,
} from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { fileWith, pairsFile, quiet } from "../eval/benchmarks.js";
import { vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { paidService } from "./paid.js";

const newOut = () => join(folderWith(), "run");
const source = () => fileWith("a.c", "int f(void) { return 0; }\n");
const agreeable = () => new ScriptedModel(() => "benign");
const debateOf = async (options: ConfigOptions) => createDebateGraph({ agents: await createPanel(options) }).compile();

type Node = (agent: Speaker, ...args: Parameters<Speaker["open"]>) => Promise<unknown>;

/** A graph that lets `node` use one agent, and then says benign whatever came of it. */
async function careless(replies: (string | Error)[], node: Node) {
  const [agent] = await createPanel({
    preset: "basic",
    model: new ScriptedModel(({ sample = 0 }) => replies[sample] as string),
  });
  return createReviewGraph()
    .addNode("all", async (state, config) => {
      await node(agent as Speaker, state, config);
      return { decision: { verdict: "benign", basis: "mine" } as never };
    })
    .addEdge("__start__", "all")
    .compile();
}

const MODULE = `export default ({ deductive }, options) => ({
  async invoke(input, config) {
    let turn;
    for (let count = 0; count < (options.asks ?? 1); count++) turn = await deductive.open(input, config);
    return { decision: { verdict: turn.opinion.verdict, basis: "mine" } };
  },
});`;

describe("a benign verdict of a user's graph", () => {
  const down = new Error("down");
  const twice: Node = async (agent, ...args) => [await agent.open(...args), await agent.open(...args)];
  const other: Shape = { name: "other", keys: {}, read: () => ({ verdict: "benign", explanation: "" }) };
  test.each<[string, (string | Error)[], Node, string]>([
    ["after an answer", ["benign"], (agent, ...args) => agent.open(...args), "mine"],
    ["after a failed call", [down], (agent, ...args) => agent.open(...args), "failed"],
    ["after an unreadable reply", ["Hm."], (agent, ...args) => agent.open(...args), "unreadable"],
    ["with no call", [], async () => {}, "not-run"],
    ["after asking again", [down, "benign"], twice, "mine"],
    ["after asking again for an unreadable reply", ["Hm.", "benign"], twice, "mine"],
    ["after a second sample failed", ["benign", down], twice, "failed"],
    [
      "after one of two samples at once failed",
      [down, "benign"],
      (agent, ...args) => Promise.all([agent.open(...args), agent.open(...args)]),
      "failed",
    ],
    [
      "after another question was answered",
      [down, "benign"],
      async (agent, state, config) => [
        await agent.open(state, config),
        await agent.speak(other, { ...state, round: 0 }, config),
      ],
      "failed",
    ],
  ])("%s", async (_, replies, node, basis) => {
    const graph = await careless(replies, node);
    const { run, results } = await scan(source(), { ...quiet, cache: false, graph });
    expect(results).toMatchObject([{ basis, verdict: basis === "mine" ? "benign" : "unknown" }]);
    await replay(run as string, { graph });
  });

  test("is checked in a protocol module too", async () => {
    const text = 'export default () => ({ invoke: async () => ({ decision: { verdict: "benign", basis: "mine" } }) });';
    const { results } = await scan(source(), { ...quiet, model: agreeable(), protocol: fileWith("p.mjs", text) });
    expect(results).toMatchObject([{ verdict: "unknown" }]);
  });

  test("can't pass a gate with a model that nobody named", async () => {
    const options = { ...quiet, graph: await debateOf({}), writeBaseline: join(folderWith(), "baseline.txt") };
    await expect(scan(source(), options)).rejects.toThrow(/--write-baseline needs a model that you name/);
  });
});

describe("a resume", () => {
  test("needs the agents, models and knowledge that run.json names for a user's graph", async () => {
    const { model, service } = await paidService();
    const [data, out] = [pairsFile(2), newOut()];
    const options = { ...quiet, out, cache: false };
    await evaluate(data, { ...options, graph: await debateOf({ model }), maxCalls: 4 });
    const { roles, knowledge } = (await loadRun(out)).manifest;
    expect(roles.map(({ name }) => name)).toEqual(["deductive", "inductive", "abductive"]);
    expect(Object.keys(knowledge).sort()).toEqual(["pairs", "rules"]);

    const before = readFileSync(join(out, "run.json"), "utf8");
    const rules = fileWith("rules.json", JSON.stringify([{ id: "R1", title: "Bounds", description: "Check them." }]));
    for (const [change, message] of [
      [{ model: { ...model, name: "other" } }, /model.name was ".+" and is now "other"/],
      [{ model: { ...model, temperature: 1 } }, /temperature/],
      [{ model, agents: { abductive: { persona: { role: "You guess." } } } }, /agents.abductive.persona.role/],
      [{ model, knowledge: { rules } }, /knowledge.rules/],
      [{ model, preset: "basic" }, /the agents were/],
    ] as const) {
      await expect(evaluate(data, { ...options, resume: true, graph: await debateOf(change) })).rejects.toThrow(
        message,
      );
    }
    expect([service.requests.length, readFileSync(join(out, "run.json"), "utf8")]).toEqual([4, before]);
    await evaluate(data, { ...options, resume: true, graph: await debateOf({ model }) });
    expect(service.requests).toHaveLength(12);
  });

  test("refuses another strategy function, also one that differs only in what it closes over", async () => {
    const showing =
      (text: string): Strategy =>
      async () => ({ references: [{ id: "note", text }] });
    const [data, out] = [pairsFile(2), newOut()];
    const run = (strategy: Strategy, maxCalls?: number) =>
      evaluate(data, {
        ...quiet,
        out,
        resume: true,
        maxCalls,
        model: agreeable(),
        agents: { deductive: { strategy } },
      });
    await run(showing("one"), 4);
    await expect(run(async () => ({ references: [] }))).rejects.toThrow(
      "agents.deductive.strategy is another function",
    );
    await expect(run(showing("two"))).rejects.toThrow("another request for the agent deductive");
    expect((await run(showing("one"))).pairs).toMatchObject({ bothBenign: 2 });
  });
});

describe("a protocol module", () => {
  const run = (variants: Parameters<typeof study>[0], more: ConfigOptions = {}) =>
    study(variants, pairsFile(1), {
      ...quiet,
      out: newOut(),
      model: agreeable(),
      protocol: fileWith("p.mjs", MODULE),
      ...more,
    });

  test("gets the options that a study varies", async () => {
    const out = newOut();
    await run(
      [1, 3].map((asks) => ({ name: `asks ${asks}`, options: { asks } })),
      { out } as ConfigOptions,
    );
    const turns = async (name: string) => [...(await loadRun(join(out, name))).turns()].length;
    expect([await turns("asks-1"), await turns("asks-3")]).toEqual([2, 6]);
  });

  test("a study of keys that the protocol never reads is refused", async () => {
    await expect(run("rounds")).rejects.toThrow(/varies debate.maxRounds, which the protocol .*p.mjs never reads/);
    await expect(run([{ name: "a", set: "options.aks=2" }])).rejects.toThrow("varies options.aks");
    await expect(run([{ name: "a", options: { asks: 2 } }], { protocol: "debate" })).rejects.toThrow("options.asks");
    await expect(run("rounds", { protocol: "mavul", preset: "mavul" })).rejects.toThrow("protocol mavul never reads");
  });

  const strategy = "export default async () => ({ references: [] });";
  test.each([
    ["protocol", MODULE, (path: string) => ({ protocol: path })],
    ["agents.deductive.strategy", strategy, (path: string) => ({ agents: { deductive: { strategy: path } } })],
  ])("as %s: its run is read without it, and a replay says that it was edited", async (key, text, naming) => {
    const [path, out, notify] = [fileWith("mine.mjs", text), newOut(), vi.fn()];
    const options = { ...naming(path), model: (await paidService()).model, notify };
    await evaluate(pairsFile(1), { ...options, out });
    const id = [...(await loadRun(out)).decisions()][0]?.subject.id as string;
    const shown = await vulmoot(["replay", out, "--function", id]);
    expect(shown).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("deductive"),
      stderr: expect.stringContaining("shown as logged"),
    });
    for (const args of [
      ["score", out],
      ["report", out],
    ])
      expect(await vulmoot(args)).toMatchObject({ status: 0 });

    await fork(out, { ...options, out: newOut() });
    expect(JSON.stringify(notify.mock.calls)).not.toContain("differs");
    writeFileSync(path, `${text}\n// edited`);
    await fork(out, { ...options, out: newOut() });
    expect(JSON.stringify(notify.mock.calls)).toContain(`${key}: the module mine differs`);
  });

  test.each([
    ["protocol", MODULE],
    ["agents.deductive.strategy", strategy],
  ])("in TypeScript, as %s, it loads or the error says how to make it load", async (key, text) => {
    const args = ["eval", pairsFile(1), "--dry-run", "--set", `${key}=${fileWith("mine.mts", text)}`];
    const { status, stderr } = await vulmoot(args);
    if (process.features.typescript) expect(status, stderr).toBe(0);
    else expect([status, stderr]).toEqual([2, expect.stringContaining("Compile it with tsc")]);
  });
});

test("a stored turn has the keys of its shape and the served model, and a recording names its agents", async () => {
  const { model } = await paidService(() => JSON.stringify({ severity: 7 }));
  const [agent] = (await createPanel({ preset: "basic", model })) as [Speaker];
  const shape: Shape = {
    name: "rating",
    keys: { severity: { type: "number" } },
    read: ({ severity }) => ({
      verdict: "vulnerable",
      explanation: "Rated.",
      severity,
      notes: { at: [1], no: undefined },
    }),
  };
  const graph = createReviewGraph()
    .addNode("rate", async (state, config) => ({
      decision: lastWord([await agent.speak(shape, { ...state, round: 0 }, config)], "rated"),
    }))
    .addEdge("__start__", "rate")
    .compile();
  const out = newOut();
  await graph.invoke({ code: "int f();" }, record(out));
  const run = await replay(out, { graph });
  const [turn] = run.turns();
  expect(answerOf(turn)).toMatchObject({ severity: 7, notes: { at: [1] } });
  expect(turn?.model).toBe(model.name);
  expect(run.manifest.roles).toMatchObject([{ name: agent.name }]);
});

test("a wrapped vulRag asks what the strategy vul-rag asks", async () => {
  const asked = async (strategy: string | Strategy) => {
    const model = new ScriptedModel(() => ({
      purpose: "Returns.",
      behaviour: ["Returns 0."],
      explanation: "No.",
      answer: "no",
    }));
    const { results } = await scan(source(), {
      ...quiet,
      cache: false,
      model,
      agents: { deductive: null, abductive: null, inductive: { strategy, top: 2 } },
    });
    expect(results).toMatchObject([{ verdict: "benign" }]);
    return model.calls.map(({ messages }) => messages.map(({ text }) => text));
  };
  expect(await asked((inquiry, resources) => vulRag(inquiry, resources))).toEqual(await asked("vul-rag"));
});
