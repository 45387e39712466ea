import { MemorySaver } from "@langchain/langgraph";
import { describe, expect, test } from "vitest";
import {
  createGptLensGraph,
  createMavulGraph,
  createPanel,
  createVulTrialGraph,
  evaluate,
  type Speaker,
} from "../../src/index.js";
import { type Script, ScriptedModel, type ScriptedReply } from "../../src/models/testing/scripted-model.js";
import { finding, score, upheld } from "../config/protocols/replies.js";
import { pairsFile, promptOf, quiet } from "../eval/benchmarks.js";
import { CODE } from "../support/panel.js";

type Four = [Speaker, Speaker, Speaker, Speaker];

const GRAPHS = {
  mavul: ([analyst, architect]: Four, maxRounds?: number) => createMavulGraph({ analyst, architect, maxRounds }),
  gptlens: ([first, second, critic]: Four) => createGptLensGraph({ auditors: [first, second], critic }),
  vultrial: ([researcher, author, moderator, board]: Four, maxRounds?: number) =>
    createVulTrialGraph({ researcher, author, moderator, board, maxRounds }),
};

/** Fails unless the calls are exactly the script's. */
async function play(preset: keyof typeof GRAPHS, script: Script, maxRounds?: number) {
  const model = new ScriptedModel(script);
  const panel = (await createPanel({ preset, model })) as Four;
  const { decision } = await GRAPHS[preset](panel, maxRounds).compile().invoke({ code: CODE });
  model.assertFinished();
  return { decision, prompts: model.calls.map(promptOf) };
}

const twice = (reply: ScriptedReply): ScriptedReply[] => [reply, reply];
const UNREADABLE = { verdict: "unknown", basis: "unreadable" };

describe("MAVUL", () => {
  const objection = (explanation: string, verdict = "benign") => ({
    explanation,
    verdict,
    agrees: false,
    check: "Line 2.",
  });
  const stubborn = {
    analyst: ["vulnerable", "vulnerable", "vulnerable"],
    architect: [objection("FIRST"), objection("SECOND")],
  };

  test("the third answer stands unreviewed, and was given with all earlier answers and feedback in view", async () => {
    const { decision, prompts } = await play("mavul", stubborn);
    expect(decision).toMatchObject({
      verdict: "vulnerable",
      basis: "last-answer",
      rounds: 2,
      dissent: [{ agent: "architect" }],
    });
    expect(prompts[3]).toMatch(/in round 0.*FIRST.*in round 1/s);
    expect(prompts[4]).toMatch(/in round 0.*in round 1.*FIRST.*SECOND/s);
  });

  test("fewer rounds ask the same questions", async () => {
    const { prompts } = await play("mavul", stubborn);
    const two = await play("mavul", { analyst: ["vulnerable", "benign"], architect: [objection("FIRST")] }, 2);
    expect([two.decision.verdict, two.prompts]).toEqual(["benign", prompts.slice(0, 3)]);
    expect((await play("mavul", { analyst: ["vulnerable"] }, 1)).prompts).toEqual(prompts.slice(0, 1));
  });

  test("the architect may object while sharing the verdict", async () => {
    const architect = [objection("Another weakness.", "vulnerable"), { ...objection("", "vulnerable"), agrees: "Yes" }];
    const { decision } = await play("mavul", { analyst: ["vulnerable", "vulnerable"], architect });
    expect(decision).toMatchObject({ basis: "consensus", rounds: 1, dissent: [] });
  });

  test.each<[string, Script]>([
    ["an objection without evidence", { analyst: ["vulnerable"], architect: [twice(objection(" "))] }],
    [
      "two reviews that differ",
      { analyst: ["benign"], architect: [twice('{"explanation":"a","verdict":"vulnerable"} {"verdict":"benign"}')] },
    ],
    ["an unreadable second answer", { analyst: ["benign", twice("Hm.")], architect: [objection("x", "vulnerable")] }],
  ])("%s is unknown", async (_, script) => {
    expect((await play("mavul", script)).decision).toMatchObject(UNREADABLE);
  });

  test("tool output that doesn't fit is left out of a review", async () => {
    const model = new ScriptedModel((call) =>
      promptOf(call).includes("OLD") ? new Error("maximum context length exceeded") : "benign",
    );
    const [, architect] = (await createPanel({ preset: "mavul", model })) as Four;
    const tools = [{ name: "get_callers", arguments: "{}", output: "OLD" }];
    const heard = [{ agent: "analyst", round: 0, tools, failure: { reason: "failed" as const, message: "" } }];
    const shape = { name: "any", keys: {}, read: () => ({ verdict: "benign" as const, explanation: "" }) };
    const turn = await architect.speak(shape, { code: CODE, round: 0, heard }, {});
    expect(turn).toMatchObject({ opinion: { verdict: "benign" }, shed: ["tool:analyst:0:1"] });
  });
});

describe("GPTLens", () => {
  const audits = (first: unknown[], second: unknown[] = []): Script => ({
    auditor: [{ findings: first }],
    "second-auditor": [{ findings: second }],
  });

  test.each([
    [5, 5, 5, "vulnerable"],
    [5, 5, 4, "benign"],
    [9, 2, 0, "vulnerable"],
    [0, 9, 9, "benign"],
  ])("marks of %i, %i and %i are %s", async (correctness, severity, profitability, verdict) => {
    const scores = [score(2, correctness, severity, profitability), score(1, 0, 0, 0)];
    const script = { ...audits([finding], [{ ...finding, cwe: 787, lines: "2, 9" }]), critic: [[], { scores }] };
    const cited = verdict === "vulnerable" ? { cwe: ["CWE-787"], lines: [2] } : { cwe: [] };
    expect((await play("gptlens", script)).decision).toMatchObject({ verdict, basis: "score", ...cited });
  });

  test("the auditors are asked differently, and three findings of each are heard", async () => {
    const four = ["A1", "A2", "A3", "A4"].map((explanation) => ({ explanation }));
    const { prompts } = await play("gptlens", { ...audits(four), critic: [[], { scores: [score(1, 9, 9, 9)] }] });
    expect(prompts[0]).not.toBe(prompts[1]);
    expect(prompts[2]?.match(/\bA\d/g)).toEqual(["A1", "A2", "A3"]);
  });

  test("with no finding there is nothing to score", async () => {
    expect((await play("gptlens", audits([]))).decision).toMatchObject({
      verdict: "benign",
      basis: "consensus",
      rounds: 0,
    });
  });

  test.each<[string, Script]>([
    ["an audit without a list", { ...audits([]), auditor: [twice({ explanation: "It overflows." })] }],
    [
      "a finding left unscored",
      { ...audits([finding], [finding]), critic: [[], twice({ scores: [score(1, 0, 0, 0)] })] },
    ],
    ["a mark off the scale", { ...audits([finding]), critic: [[], twice({ scores: [score(1, 90, 0, 0)] })] }],
  ])("%s is unknown", async (_, script) => {
    expect((await play("gptlens", script)).decision).toMatchObject(UNREADABLE);
  });
});

describe("VulTrial", () => {
  const trial = (settled: boolean[], ruling: ScriptedReply | ScriptedReply[]): Script => ({
    researcher: settled.map(() => ({ findings: [finding] })),
    author: settled.map(() => "benign"),
    moderator: settled.map((settled) => ({ explanation: "Summed up.", verdict: "vulnerable", settled })),
    board: [...settled.map(() => []), ruling],
  });

  test.each([
    [{}, "vulnerable"],
    [{ severity: "High", action: "fix_immediately" }, "vulnerable"],
    [{ decision: "partially valid" }, "benign"],
    [{ severity: "medium" }, "benign"],
    [{ action: "monitor" }, "benign"],
  ])("a valid, high and urgent ruling, changed by %j, is %s", async (change, verdict) => {
    const rulings = [
      { ...upheld, decision: "invalid", cwe: "CWE-20" },
      { ...upheld, ...change },
    ];
    const { decision } = await play("vultrial", trial([true], { rulings }));
    expect(decision).toMatchObject({
      verdict,
      basis: "board",
      rounds: 1,
      cwe: verdict === "benign" ? [] : ["CWE-125"],
    });
  });

  test.each([undefined, 12])(
    "an unsettled hearing ends at maxRounds %s, and the board hears all of it",
    async (maxRounds) => {
      const rounds = maxRounds ?? 3;
      const { decision, prompts } = await play(
        "vultrial",
        trial(Array(rounds).fill(false), { rulings: [] }),
        maxRounds,
      );
      expect(decision).toMatchObject({
        verdict: "benign",
        rounds,
        dissent: [{ agent: "researcher" }, { agent: "moderator" }],
      });
      expect(prompts.at(-1)?.match(/^(researcher|author|moderator):$/gm)).toHaveLength(3 * rounds);
    },
  );

  test.each<[string, Script]>([
    ["a ruling in other words", trial([true], twice({ rulings: [{ ...upheld, severity: "dire" }] }))],
    ["an unreadable defence", { researcher: [{ findings: [] }], author: [twice("Hm.")] }],
  ])("%s is unknown", async (_, script) => {
    expect((await play("vultrial", script)).decision).toMatchObject(UNREADABLE);
  });

  test("a reused thread begins a new trial", async () => {
    const model = new ScriptedModel(trial([true], { rulings: [upheld] }));
    const graph = GRAPHS.vultrial((await createPanel({ preset: "vultrial", model })) as Four).compile({
      checkpointer: new MemorySaver(),
    });
    const review = () => graph.invoke({ code: CODE }, { configurable: { thread_id: "one" } });
    const first = await review();
    expect(await review()).toEqual(first);
  });
});

describe("settings", () => {
  test("a factory checks its arguments", async () => {
    const [analyst] = (await createPanel({ preset: "mavul", model: new ScriptedModel({}) })) as Four;
    expect(() => createMavulGraph({ analyst, maxRounds: 0 })).toThrow(/from 1 up/);
    expect(() => createMavulGraph({ analyst, architect: analyst })).toThrow(/Two agents are named "analyst"/);
    expect(() => createGptLensGraph({ auditors: [], critic: analyst })).toThrow(/at least one auditor/);
    expect(() => GRAPHS.vultrial([analyst] as unknown as Four)).toThrow(/author must be an agent/);
  });

  test.each([
    ["mavul", "agents.analyst=null", /needs an agent named analyst/],
    ["default", "protocol=mavul", /agents.deductive: the protocol mavul has no such role/],
    ["default", "protocol=mavl", /Did you mean "mavul"/],
    ["gptlens", "agents.critic.tools=true", /agents.critic.tools: .* looks nothing up/],
    ["vultrial", "vultrial.maxRounds=0", /vultrial.maxRounds/],
  ])("%s with %s is refused", async (preset, setting, message) => {
    await expect(evaluate(pairsFile(1), { ...quiet, dryRun: true, preset, set: [setting] })).rejects.toThrow(message);
  });

  test.each([
    ["mavul", [], 2, 29],
    ["mavul", ["agents.analyst.tools=false"], 2, 5],
    ["mavul", ["agents.architect=null"], 1, 9],
    ["jitvul", [], 1, 9],
    ["gptlens", [], 2, 3],
    ["vultrial", [], 4, 10],
  ])("a dry run of %s %j counts %i to %i calls a function", async (preset, set, least, most) => {
    const result = await evaluate(pairsFile(1), { ...quiet, dryRun: true, preset, set });
    expect(result).toMatchObject({ estimate: { least: { calls: 2 * least }, most: { calls: 2 * most } } });
  });

  test("a persona that gives only a role is still asked for its seat's answer", async () => {
    const model = new ScriptedModel(() => ({ findings: [] }));
    await evaluate(pairsFile(1), {
      ...quiet,
      model,
      preset: "gptlens",
      agents: { third: { persona: { role: "MINE" } } },
    });
    expect(model.calls.filter(({ agent }) => agent === "third").map(promptOf)[0]).toMatch(/^MINE.*"findings"/s);
  });
});
