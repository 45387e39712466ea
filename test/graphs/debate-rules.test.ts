import fc from "fast-check";
import { expect, test } from "vitest";
import { isContested } from "../../core/decision.js";
import { type Agent, createDebateGraph, createPanel, type DebateOptions, type Turn } from "../../src/index.js";
import { type ScriptedCall, ScriptedModel } from "../../src/models/testing/index.js";
import { AGENTS, CODE as code } from "../support/panel.js";

type Rules = Omit<DebateOptions, "agents">;
type Vote = { verdict: string; risk?: number | undefined } | "fails";

const promptOf = ({ messages }: ScriptedCall): string => messages.map(({ content }) => content).join("\n");
const marksIn = (call: ScriptedCall): string[] => promptOf(call).match(/(?<=\[)[\w#]+@\d+(?=\])/g) ?? [];
const markOf = ({ agent, round }: Turn): string => `${agent}@${round}`;

function modelOf(voteOf: (agent: string, round: number) => Vote): ScriptedModel {
  return new ScriptedModel(({ agent, round }) => {
    const vote = voteOf(agent, round);
    return vote === "fails" ? new Error("down") : { explanation: `[${agent}@${round}]`, ...vote };
  });
}

async function debate(model: ScriptedModel, rules: Rules, agents = {}) {
  return createDebateGraph({ agents: await createPanel({ model, agents }), ...rules })
    .compile()
    .invoke({ code });
}

const maybe = <Value>(arbitrary: fc.Arbitrary<Value>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const risk = fc.constantFrom(0, 10, 20, 40, 60, 100);
const opinion = fc.record({
  verdict: fc.constantFrom("vulnerable", "benign"),
  risk: fc.option(risk, { nil: undefined, freq: 12 }),
});
const vote = fc.oneof({ weight: 40, arbitrary: opinion }, fc.constant("fails" as const));

const debates = fc
  .array(fc.record({ samples: fc.constantFrom(1, 1, 2), votes: fc.constantFrom(true, true, false) }), {
    minLength: 1,
    maxLength: 4,
  })
  .filter((panel) => panel.some(({ votes }) => votes))
  .chain((panel) => {
    const names = panel.map((_, n) => `a${n}`);
    const seats = panel.flatMap(({ samples, votes }, n) =>
      [`a${n}`, `a${n}#2`].slice(0, samples).map((name) => ({ name, votes })),
    );
    const voters = seats.filter(({ votes }) => votes).map(({ name }) => name);
    const script = fc.array(vote, { minLength: 5, maxLength: 5 });
    return fc.record({
      settings: fc.constant(Object.fromEntries(panel.map((own, n) => [`a${n}`, { persona: "abductive", ...own }]))),
      speakers: fc.constant(seats.map(({ name }) => name)),
      voters: fc.constant(voters),
      votes: fc.record(Object.fromEntries([...seats.map(({ name }) => name), "judge"].map((name) => [name, script]))),
      rules: fc.record({
        maxRounds: fc.nat(3),
        onDeadlock: fc.constantFrom(...(["benign", "vulnerable"] as const)),
        anonymous: fc.boolean(),
        threshold: maybe(risk),
        screen: maybe(fc.record({ agent: fc.constantFrom(...names), below: risk })),
        hears: maybe(
          fc.oneof(fc.constant("none" as const), fc.dictionary(fc.constantFrom(...names), fc.subarray(names))),
        ),
        judge: maybe(fc.constant("judge")),
        agree: maybe(fc.integer({ min: (voters.length >> 1) + 1, max: voters.length })),
        order: maybe(fc.constant("in-turn" as const)),
      }),
    });
  });

test("follows any mix of rules, for any panel and any script of votes", async () => {
  const bases = new Set<string>();
  const property = fc.asyncProperty(debates, async ({ settings, speakers, voters, votes, rules }) => {
    const { maxRounds, threshold, screen, hears, judge, agree = voters.length, order } = rules;
    const voteOf = (agent: string, round: number) => votes[agent]?.[round] as Vote;
    const said = (agent: string, round: number) => voteOf(agent, round) as Exclude<Vote, "fails">;
    const model = modelOf(voteOf);
    const agents = {
      ...Object.fromEntries(AGENTS.map((name) => [name, null])),
      ...settings,
      ...(judge && { judge: {} }),
    };
    const { decision, turns } = await debate(model, rules, agents);
    bases.add(decision.basis);

    expect(model.calls).toHaveLength(turns.length);
    expect(turns.length).toBeLessThanOrEqual(speakers.length * (maxRounds + 1) + (judge ? 1 : 0));
    for (const call of model.calls) {
      const { agent, round } = call;
      const persona = (seat: string): string => seat.replace("#2", "");
      const isHeard = (peer: string): boolean =>
        peer !== agent && hears !== "none" && (!hears || !!hears[persona(agent)]?.includes(persona(peer)));
      const spokeFirst = (peer: string): boolean => !!order && speakers.indexOf(peer) < speakers.indexOf(agent);
      const peers =
        agent === judge
          ? turns.slice(0, -1).map(markOf)
          : speakers
              .filter((peer) => round > 0 && isHeard(peer))
              .map((peer) => `${peer}@${round - Number(!spokeFirst(peer))}`);
      const shown = marksIn(call).filter((mark) => !mark.startsWith(`${agent}@`));
      expect(shown.toSorted()).toEqual(peers.toSorted());
      const { heard } = turns.find((turn) => markOf(turn) === `${agent}@${round}`) as Turn;
      expect(heard?.toSorted()).toEqual([...new Set(peers.map((mark) => mark.split("@")[0]))].sort());
      if (rules.anonymous) expect(promptOf(call)).not.toMatch(/^a\d(#2)?(, round \d)?:$/m);
    }

    if (turns.some(({ failure }) => failure)) return void expect(decision.verdict).toBe("unknown");
    const first = screen && said(screen.agent, 0);
    if (screen && first?.verdict === "benign" && first.risk !== undefined && first.risk < screen.below) {
      expect(turns).toHaveLength(1);
      return void expect(decision).toMatchObject({ verdict: "benign", basis: "screened", risk: first.risk });
    }
    const count = (verdict: string, round: number) =>
      voters.filter((one) => said(one, round).verdict === verdict).length;
    const agreedIn = (round: number) => ["vulnerable", "benign"].find((verdict) => count(verdict, round) >= agree);
    let rounds = 0;
    while (rounds < maxRounds && !agreedIn(rounds)) rounds++;
    const agreed = agreedIn(rounds);
    const sum = voters.reduce((total, one) => total + (said(one, rounds).risk ?? Number.NaN), 0);
    const mean = Number.isNaN(sum) ? undefined : sum / voters.length;
    const expected = (): [string | undefined, string] => {
      if (!agreed && judge) return [said(judge, rounds + 1).verdict, "judge"];
      if (threshold !== undefined && mean !== undefined) return [mean >= threshold ? "vulnerable" : "benign", "risk"];
      if (threshold !== undefined && agreed !== "vulnerable") return ["unknown", "unreadable"];
      if (!agreed) return [rules.onDeadlock, "deadlock"];
      return [agreed, count(agreed, rounds) === voters.length ? "consensus" : "majority"];
    };
    const [verdict, basis] = expected();
    expect(decision).toMatchObject({ verdict, basis, rounds });
    expect(decision.risk).toBe(mean);
    expect(decision.explanation).not.toBe("");
    expect(turns).toHaveLength(speakers.length * (rounds + 1) + (basis === "judge" ? 1 : 0));
    expect(isContested(decision)).toBe(verdict === "benign" && count("vulnerable", rounds) > 0);
  });
  await fc.assert(property, { numRuns: 150, seed: 15 });
  expect([...bases].sort().join(" ")).toBe("consensus deadlock failed judge majority risk screened unreadable");
});

const split = (): ScriptedModel => modelOf((agent) => ({ verdict: agent === "abductive" ? "benign" : "vulnerable" }));

test.each<[object, RegExp, object?]>([
  [{ threshold: 101 }, /threshold must be a risk from 0 to 100, not 101/],
  [{ screen: { agent: "nobody", below: 20 } }, /screen.agent must be one of the agents deductive, .* not "nobody"/],
  [{ screen: { agent: "abductive" } }, /screen.below/],
  [{ screen: { agent: "abductive", below: 20 }, judge: "abductive" }, /screen.agent/],
  [{ hears: "some" }, /hears must be all, none, or a map/],
  [{ hears: { nobody: [] } }, /not "nobody"/],
  [{ hears: { deductive: "inductive" } }, /a list of names/],
  [{ hears: { deductive: ["abductive"] }, judge: "abductive" }, /hears.deductive.* not "abductive"/],
  [{ judge: "nobody" }, /judge must be one of/],
  [{ judge: "abductive" }, /a judge has one seat/, { abductive: { samples: 2 } }],
  [{ judge: "abductive" }, /needs an agent that votes/, { deductive: null, inductive: { votes: false } }],
  [{ agree: 1 }, /more than half .* from 2 to 3, not 1/],
  [{ agree: 3 }, /from 2 to 2, not 3/, { deductive: { votes: false } }],
  [{ order: "random" }, /together or in-turn/],
  [{ judge: "abductive", onDeadlock: () => "benign" }, /never be called/],
])("refuses %j when the graph is built", async (rules, message, settings = {}) => {
  const agents = await createPanel({ model: split(), agents: { ...settings } });
  expect(() => createDebateGraph({ agents, ...rules })).toThrow(message);
});

test("onDeadlock may be async, and its answer is still checked", async () => {
  const { decision } = await debate(split(), { onDeadlock: async () => "vulnerable" as const });
  expect(decision).toMatchObject({ verdict: "vulnerable", basis: "deadlock" });
  await expect(debate(split(), { onDeadlock: async () => "maybe" as "benign" })).rejects.toThrow(/not maybe/);
});

test("second thoughts tell of no panel", async () => {
  const model = split();
  await debate(model, { hears: "none" });
  const last = promptOf(model.calls.at(-1) as ScriptedCall);
  expect(last.match(/Think again/g)).toHaveLength(2);
  expect(last).not.toMatch(/panel is divided|heard the other/);
});

test("many rounds in turn stay within the graph's limit on steps", async () => {
  expect((await debate(split(), { order: "in-turn", maxRounds: 12 })).turns).toHaveLength(39);
});

test("an agent that hasn't spoken looks up its knowledge and hears its peers, in one user message", async () => {
  const model = split();
  const [deductive, inductive] = (await createPanel({ model })) as Agent[];
  const peer = await inductive?.open({ code }, {});
  const turn = await deductive?.respond({ code, round: 2, own: [], peers: [peer as never] }, {});
  const call = model.calls.at(-1) as ScriptedCall;
  expect([marksIn(call), call.messages.length]).toEqual([["inductive@0"], 2]);
  expect(turn?.heard).toEqual(["inductive"]);
  expect(turn?.references).toHaveLength(5);
});

test("only a persona that asks for a risk is told of one", async () => {
  const model = split();
  await debate(model, { maxRounds: 0 }, { deductive: null, inductive: null, bare: { persona: "basic" } });
  expect(model.calls.map((call) => [call.agent, promptOf(call).includes('"risk"')]).sort()).toEqual([
    ["abductive", true],
    ["bare", false],
  ]);
});
