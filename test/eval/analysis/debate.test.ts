import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { predictionsOf } from "../../../src/eval/about.js";
import { analyseDebate, type DebateAnalysis } from "../../../src/eval/analysis/debate.js";
import { analysisTables } from "../../../src/eval/analysis/tables.js";
import { scorePredictions } from "../../../src/eval/metrics/score.js";
import { createDebateGraph, createPanel } from "../../../src/index.js";
import { render } from "../../../src/io/tables/render.js";
import { ScriptedModel } from "../../../src/models/testing/index.js";
import type { Run } from "../../../src/run/log/run.js";
import type { RunOptions } from "../../../src/run/options.js";
import { startRun } from "../../../src/run/start.js";
import { folderWith } from "../../support/files.js";
import { AGENTS, opinion, startPanel } from "../../support/panel.js";

/** For each function, vulnerable and benign by turns, each round as a letter for each agent. `x` is a failed call. */
type Plot = readonly (readonly string[])[];

function modelOf(plot: Plot): ScriptedModel {
  return new ScriptedModel(({ subject, agent, round }) => {
    const letter = plot[Number(subject)]?.[round]?.[AGENTS.indexOf(agent)];
    return letter === "v" ? "vulnerable" : letter === "b" ? "benign" : new Error("down");
  });
}

function benchmark(functions: number, options: RunOptions, command = "eval"): Promise<Run> {
  const items = Array.from({ length: functions }, (_, index) => ({
    subject: { id: String(index), code: `int f${index}(void) { return 0; }`, language: "c" as const, startLine: 1 },
    about: { pair: `p${index >> 1}`, label: index % 2 === 0, truth: { cwe: [] }, fingerprints: [] },
  }));
  return startRun({ command, items }, { out: folderWith(), notify: () => {}, ...options });
}

function play(plot: Plot, options: RunOptions = {}): Promise<Run> {
  return benchmark(plot.length, { model: modelOf(plot), ...options });
}

const PLOT: Plot = [
  ["vvv"],
  ["bbb"],
  ["bbv", "vbv", "vvv"],
  ["vbb", "vvv"],
  ["vvb", "vvb", "vvb"],
  ["vbb", "vbb", "vbb"],
  ["vbv", "vxv"],
  ["bxb"],
];

describe("a run worked out by hand", () => {
  let run: Run;
  let analysis: DebateAnalysis;
  beforeAll(async () => {
    run = await play(PLOT);
    analysis = analyseDebate(run) as DebateAnalysis;
  });

  test("scores each opening, and a failure only against the agent that had it", () => {
    const cells = analysis.debate?.openings.map(({ agent, score: { pairs } }) => [agent, pairs.correct, pairs.unknown]);
    expect(cells).toEqual([
      ["deductive", 2, 0],
      ["inductive", 2, 1],
      ["abductive", 3, 0],
    ]);
    expect(analysis.debate?.vote.score.pairs).toMatchObject({ correct: 2, bothBenign: 1, unknown: 1 });
  });

  test("accounts for every review", () => {
    expect(analysis.debate).toMatchObject({
      unopened: 1,
      conflicts: {
        agreed: { rightly: 2, wrongly: 0 },
        total: 5,
        resolved: { rightly: 1, wrongly: 1 },
        deadlocked: { rightly: 1, wrongly: 1 },
        unknown: 1,
        overturned: { rightly: 1, wrongly: 2 },
      },
    });
  });

  test("says who moved toward whom", () => {
    expect(analysis.changes.map(({ chances, toVulnerable }) => [chances, toVulnerable])).toEqual([
      [8, { rightly: 1, wrongly: 0 }],
      [7, { rightly: 1, wrongly: 1 }],
      [8, { rightly: 0, wrongly: 1 }],
    ]);
    expect(
      analysis.influence.map((pull) => [pull.agent, pull.toward, pull.chances, pull.rightly, pull.wrongly]),
    ).toEqual([
      ["deductive", "inductive", 5, 0, 0],
      ["deductive", "abductive", 6, 1, 0],
      ["inductive", "deductive", 4, 1, 1],
      ["inductive", "abductive", 4, 1, 0],
      ["abductive", "deductive", 6, 0, 1],
      ["abductive", "inductive", 5, 0, 0],
    ]);
  });

  test("puts each function in the region of the agents that flagged it", () => {
    const regions = analysis.debate?.overlap.map(({ agents, vulnerable, benign }) =>
      [agents.map((name) => name[0]).join(""), ...Object.values(vulnerable), ...Object.values(benign)].join(" "),
    );
    expect(regions).toEqual(["dia 1 1 0 0", "di 1 0 0 0", "da 1 0 0 0", "d 0 0 2 1", "a 1 1 0 0", " 0 0 1 0"]);
  });

  test("prints tables, with no figure for tokens that were never reported", () => {
    const tables = analysisTables(analysis);
    for (const { columns, rows } of tables) for (const row of rows) expect(row).toHaveLength(columns.length);
    const text = render(tables, "text");
    expect(text).toMatch(/^ *abductive alone +75\.00% .* 0 +-$/m);
    expect(text).toMatch(/Conflict, resolved +2 +1 +1/);
    expect(text).toMatch(/inductive +deductive +4 +1 +1/);
  });

  test("knows the debate in a graph of the user's own", async () => {
    const graph = createDebateGraph({ agents: await createPanel({ model: modelOf(PLOT) }) }).compile();
    const own = analyseDebate(await benchmark(PLOT.length, { graph }));
    expect(own?.debate?.conflicts).toEqual(analysis.debate?.conflicts);
  });

  test("claims no stages for another protocol", async () => {
    const [analyst, critic] = await createPanel({
      model: modelOf([
        ["bv", "vv"],
        ["bb", "bb"],
      ]),
    });
    const invoke: NonNullable<RunOptions["graph"]>["invoke"] = async (input, config) => {
      const first = await analyst?.open(input, config);
      const critique = await critic?.open(input, config);
      if (!first?.opinion || !critique?.opinion) throw new Error("The script has a gap.");
      const last = await analyst?.respond({ ...input, round: 1, own: [first], peers: [critique] }, config);
      return { decision: { verdict: last?.opinion?.verdict, basis: "consensus" } };
    };
    const other = analyseDebate(await benchmark(2, { graph: { invoke } })) as DebateAnalysis;
    expect(other.debate).toBeUndefined();
    expect(other.influence[0]).toEqual({ agent: "deductive", toward: "inductive", chances: 1, rightly: 1, wrongly: 0 });
    expect(analysisTables(other)[0]?.rows.map(([name]) => name)).toEqual(["This run"]);
    const named = Object.assign(Object.create(run), { manifest: { ...run.manifest, config: { protocol: "other" } } });
    expect(analyseDebate(named)).toEqual({ ...analysis, debate: undefined });
  });
});

test("there is nothing to say of one agent, of no turns, or without labels", async () => {
  expect(analyseDebate(await play(PLOT, { agents: { inductive: null, abductive: null } }))).toBeUndefined();
  expect(analyseDebate(await play(PLOT, { signal: AbortSignal.abort() }))).toBeUndefined();
  expect(analyseDebate(await benchmark(1, { model: modelOf([["bbb"]]) }, "scan"))).toBeUndefined();
});

test("cached replies count as tokens", async () => {
  const { options } = await startPanel((agent, round) =>
    opinion(agent === "abductive" && round === 0 ? "benign" : "vulnerable", agent, round),
  );
  const [paid, cached] = [await benchmark(2, options), await benchmark(2, options)];
  const { inputTokens: input, outputTokens: output } = paid.spending();
  expect([input > 0, cached.spending().calls]).toEqual([true, 0]);
  const analysis = analyseDebate(cached);
  expect(analysis?.final.tokens).toEqual({ replies: 12, input, output, unmetered: 0 });
  expect(analysis?.tokens.map(({ agent, round }) => [agent, round])).toEqual(
    [0, 1].flatMap((round) => AGENTS.map((agent) => [agent, round])),
  );
  expect([analysis?.debate?.vote.tokens.replies, analysis?.debate?.openings[0]?.tokens.replies]).toEqual([6, 2]);
});

test("each round under each rule scores as a real run with those settings does", { timeout: 60_000 }, async () => {
  const round = fc.string({ unit: fc.constantFrom(..."vvvvvvvbbbbbbbx"), minLength: 3, maxLength: 3 });
  const plots = fc.array(fc.tuple(round, round, round), { minLength: 4, maxLength: 4 });
  const stages = new Set<string>();
  await fc.assert(
    fc.asyncProperty(plots, fc.boolean(), fc.boolean(), async (plot, unknownAsBenign, twoAgents) => {
      const agents = twoAgents ? { abductive: null } : {};
      const options = { unknownAsBenign, seed: 3 };
      const analysis = analyseDebate(await play(plot, { agents }), options);
      for (const { round, onDeadlock, score, tokens } of analysis?.debate?.rounds ?? []) {
        const real = await play(plot, { agents, debate: { maxRounds: round, onDeadlock } });
        expect(scorePredictions(predictionsOf(real), options)).toMatchObject(score);
        expect(tokens.replies).toBe(real.spending().calls);
        stages.add(`${round} ${onDeadlock}`);
      }
    }),
    { seed: 1, numRuns: 5, endOnFailure: true },
  );
  expect(stages.size).toBe(9);
});

describe("under other rules", () => {
  const analysed = async (plot: Plot, options: RunOptions) =>
    analyseDebate(await play(plot, options)) as DebateAnalysis;
  const chances = ({ influence }: DebateAnalysis) =>
    influence.filter(({ chances }) => chances > 0).map(({ agent, toward, rightly }) => [agent, toward, rightly]);

  test.each([false, true])("a change counts only toward who was heard, with anonymous: %s", async (anonymous) => {
    const agents = (await createPanel({ model: modelOf([["vvb", "vvv"]]) })).map((agent): typeof agent => ({
      ...agent,
      respond: ({ peers, ...hearing }, config) =>
        agent.respond({ ...hearing, peers: peers.filter((peer) => peer.agent === "inductive") }, config),
    }));
    const run = await benchmark(1, { graph: createDebateGraph({ agents, anonymous }).compile() });
    expect(chances(analyseDebate(run) as DebateAnalysis)).toEqual([["abductive", "inductive", 1]]);
  });

  test("in turn, a change counts toward what was heard in the same round", async () => {
    expect(chances(await analysed([["bvb", "vvv"]], { debate: { order: "in-turn" } }))).toEqual([
      ["deductive", "inductive", 1],
      ["inductive", "abductive", 0],
      ["abductive", "deductive", 1],
      ["abductive", "inductive", 1],
    ]);
  });

  test("a majority resolves a conflict, and no later round is missed", async () => {
    const { debate } = await analysed([["vvb"], ["vbb"]], { debate: { agree: 2 } });
    expect(debate?.conflicts).toMatchObject({ resolved: { rightly: 2 }, deadlocked: { rightly: 0, wrongly: 0 } });
    expect(debate?.rounds.map(({ score }) => score.pairs.correct)).toEqual([1, 1, 1]);
  });

  test("neither a judge nor an agent without a vote is counted as a voter", async () => {
    const judged = await analysed([["vb-", "--v"], ["bb-"]], { debate: { judge: "abductive", maxRounds: 0 } });
    expect(judged.debate).toMatchObject({
      unopened: 0,
      conflicts: { agreed: { rightly: 1 }, deadlocked: { rightly: 1 } },
    });
    expect(judged.debate?.openings.map(({ agent }) => agent)).toEqual(["deductive", "inductive"]);
    expect(judged.debate?.rounds.map(({ round }) => round)).toEqual([0, 0, 0]);
    const { debate } = await analysed([["vvb"], ["bbv"]], { agents: { abductive: { votes: false } } });
    expect(debate?.conflicts).toMatchObject({ agreed: { rightly: 2 }, total: 0 });
  });

  test("what a screen cleared is benign, and no missing opening", async () => {
    const model = new ScriptedModel(({ subject }) =>
      subject === "0" ? { verdict: "vulnerable", risk: 90 } : { verdict: "benign", risk: 5 },
    );
    const { debate } = analyseDebate(await benchmark(2, { model, preset: "screened" })) as DebateAnalysis;
    expect(debate).toMatchObject({ screened: 1, unopened: 0, vote: { score: { pairs: { correct: 1 } } } });
    expect(debate?.openings.map(({ agent }) => agent)).toEqual(["abductive"]);
  });
});
