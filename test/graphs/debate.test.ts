import { join } from "node:path";
import { MemorySaver } from "@langchain/langgraph";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Agent, createDebateGraph, createPanel, scan, type Turn, type Verdict } from "../../src/index.js";
import { type Script, ScriptedModel } from "../../src/models/testing/index.js";
import { folderWith } from "../support/files.js";
import { AGENTS, CODE as code } from "../support/panel.js";

const split = (): ScriptedModel => new ScriptedModel(({ agent }) => (agent === "abductive" ? "benign" : "vulnerable"));

describe("the debate graph", () => {
  it("follows the protocol for any panel and any script of votes", async () => {
    const vote = fc.oneof({ weight: 20, arbitrary: fc.constantFrom("vulnerable", "benign") }, fc.constant("no answer"));
    const scripts = fc.array(fc.array(vote, { minLength: 5, maxLength: 5 }), { minLength: 1, maxLength: 6 });
    const rules = fc.constantFrom(...(["benign", "majority", "vulnerable"] as const));
    await fc.assert(
      fc.asyncProperty(scripts, fc.nat(4), rules, async (votes, maxRounds, onDeadlock) => {
        const model = new ScriptedModel(({ agent, round }) => votes[Number(agent.slice(1))]?.[round] as string);
        const seats = [
          ...AGENTS.map((name) => [name, null]),
          ...votes.map((_, n) => [`a${n}`, { persona: "abductive" }]),
        ];
        const agents = await createPanel({ model, agents: Object.fromEntries(seats) });
        const { decision, turns } = await createDebateGraph({ agents, maxRounds, onDeadlock })
          .compile()
          .invoke({ code });

        const cast = (round: number): string[] => votes.map((own) => own[round] as string);
        let rounds = 0;
        while (rounds < maxRounds && !cast(rounds).includes("no answer") && new Set(cast(rounds)).size > 1) rounds++;
        const last = cast(rounds);
        const ayes = last.filter((vote) => vote === "vulnerable").length;
        const majority = ayes > last.length - ayes ? "vulnerable" : "benign";
        if (last.includes("no answer")) expect(decision).toMatchObject({ verdict: "unknown", basis: "unreadable" });
        else if (new Set(last).size === 1) expect(decision).toMatchObject({ verdict: last[0], basis: "consensus" });
        else {
          const verdict = onDeadlock === "majority" ? majority : onDeadlock;
          expect(decision).toMatchObject({ verdict, basis: "deadlock" });
          expect(decision.dissent).toHaveLength(last.filter((vote) => vote !== verdict).length);
        }
        expect(decision.rounds).toBe(rounds);
        expect(turns).toHaveLength(votes.length * (rounds + 1));
        expect(model.calls).toHaveLength(turns.length + last.filter((vote) => vote === "no answer").length);
      }),
      { numRuns: 60 },
    );
  });

  it("lets a function of the last round's turns break a deadlock, and checks its answer", async () => {
    const agents = await createPanel({ model: split() });
    const seen: Turn[] = [];
    const onDeadlock = (turns: readonly Turn[]): Verdict => {
      seen.push(...turns);
      return "vulnerable";
    };
    const { decision } = await createDebateGraph({ agents, onDeadlock }).compile().invoke({ code });
    expect(decision).toMatchObject({ verdict: "vulnerable", basis: "deadlock", dissent: [{ agent: "abductive" }] });
    expect(seen.map(({ round }) => round)).toEqual([2, 2, 2]);
    const odd = createDebateGraph({ agents, onDeadlock: () => "maybe" as Verdict }).compile();
    await expect(odd.invoke({ code })).rejects.toThrow(/must return .* not maybe/);
  });

  it("refuses a bad panel, rule, round limit or input", async () => {
    const agents = await createPanel({ model: split() });
    expect(() => createDebateGraph({ agents: [] })).toThrow(/at least one agent/);
    expect(() => createDebateGraph({ agents: [...agents, agents[0] as Agent] })).toThrow(/named "deductive"/);
    expect(() => createDebateGraph({ agents, maxRounds: -1 })).toThrow(/maxRounds/);
    expect(() => createDebateGraph({ agents, onDeadlock: "coin" as "benign" })).toThrow(/not "coin"/);
    await expect(createDebateGraph({ agents }).compile().invoke({ code: " " })).rejects.toThrow(/nothing to review/);
  });

  it("streams a turn while the other agents are still thinking", async () => {
    let release = (): void => {};
    const released = new Promise<string>((resolve) => {
      release = () => resolve("benign");
    });
    const model = new ScriptedModel(({ agent }) => (agent === "abductive" ? "benign" : released));
    const graph = createDebateGraph({ agents: await createPanel({ model }) }).compile();
    const speakers: string[] = [];
    for await (const update of await graph.stream({ code })) {
      speakers.push(...((update.open?.turns ?? []) as Turn[]).map(({ agent }) => agent));
      if (speakers.length > 0) release();
    }
    expect(speakers[0]).toBe("abductive");
    expect(speakers).toHaveLength(3);
  });

  it("starts afresh on a checkpointed thread that is used again", async () => {
    const agents = await createPanel({ model: split() });
    const graph = createDebateGraph({ agents, maxRounds: 20 }).compile({ checkpointer: new MemorySaver() });
    const thread = { configurable: { thread_id: "one" } };
    const first = await graph.invoke({ code }, thread);
    const second = await graph.invoke({ code }, thread);
    expect(first.turns).toHaveLength(63);
    expect(second).toEqual(first);
  });

  it("hears every agent under LangGraph's maxConcurrency, and refuses the limit at which it would drop some", async () => {
    const graph = createDebateGraph({ agents: await createPanel({ model: split() }) }).compile();
    await expect(graph.invoke({ code }, { maxConcurrency: 1 })).rejects.toThrow(/drops parallel nodes/);
    const { decision, turns } = await graph.invoke({ code }, { maxConcurrency: 2 });
    expect(turns).toHaveLength(9);
    expect(decision.basis).toBe("deadlock");
  });

  it.each<[Script[string][number], string]>([
    [{ explanation: "Merged." }, "Merged."],
    [{ explanation: "All fine.", verdict: "benign" }, "deductive: "],
    ["I would rather not.", "deductive: "],
    [new Error("broken"), "deductive: "],
  ])("lets the report reword a finding, but not overturn or lose it: %j", async (reply, explanation) => {
    const model = new ScriptedModel({ ...Object.fromEntries(AGENTS.map((a) => [a, ["vulnerable"]])), report: [reply] });
    const { results } = await scan(join(folderWith({ "a.c": code }), "a.c"), { model });
    expect(results).toMatchObject([{ verdict: "vulnerable", explanation: expect.stringContaining(explanation) }]);
    model.assertFinished();
  });
});
