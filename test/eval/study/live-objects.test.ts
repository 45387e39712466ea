import { expect, it, vi } from "vitest";
import { createDebateGraph, createPanel, replay, study } from "../../../src/index.js";
import { ScriptedModel } from "../../../src/models/testing/index.js";
import { ROOT } from "../../support/command.js";

const PAIRS = `${ROOT}examples/pairs.csv`;
const saying = (verdict: string) => new ScriptedModel(() => verdict);

it("runs variants that hold a model, a deadlock rule, a strategy, callbacks or a graph", async () => {
  const model = new ScriptedModel(({ agent }) => (agent === "abductive" ? "benign" : "vulnerable"));
  const [yes, no] = [saying("vulnerable"), saying("benign")];
  const onDeadlock = () => "vulnerable" as const;
  const handleLLMEnd = vi.fn();
  const strategy = async () => ({ references: [], answer: { verdict: "vulnerable", explanation: "Seen." } });
  const graph = createDebateGraph({ agents: await createPanel({ model: saying("benign") }) }).compile();
  const { variants } = await study(
    [
      { name: "plain" },
      { name: "rule", debate: { onDeadlock } },
      { name: "yes", model: yes, callbacks: [{ handleLLMEnd }] },
      { name: "no", models: { default: no } },
      { name: "yes again", model: yes },
      { name: "strategy", agents: { abductive: { strategy } } },
      { name: "graph", graph },
    ],
    PAIRS,
    { model, limit: 1, notify: () => {} },
  );
  const outcomes = [];
  for (const { name, run } of variants) {
    const options = {
      rule: { debate: { onDeadlock } },
      strategy: { agents: { abductive: { strategy } } },
      graph: { graph },
    };
    const [first] = (await replay(run as string, options[name as "graph"])).decisions();
    outcomes.push(`${name}: ${first?.decision.verdict} by ${first?.decision.basis}`);
  }
  expect(outcomes).toEqual([
    "plain: benign by deadlock",
    "rule: vulnerable by deadlock",
    "yes: vulnerable by consensus",
    "no: benign by consensus",
    "yes again: vulnerable by consensus",
    "strategy: vulnerable by consensus",
    "graph: benign by consensus",
  ]);
  expect([yes.calls.length, no.calls.length, handleLLMEnd.mock.calls.length]).toEqual([6, 6, 6]);
  await expect(replay(variants[1]?.run as string)).rejects.toThrow(/Pass it again from code/);
});

it("refuses config keys beside a variant's graph", async () => {
  const graph = createDebateGraph({ agents: await createPanel({ model: saying("benign") }) }).compile();
  await expect(study([{ name: "both", graph, preset: "basic" }], PAIRS)).rejects.toThrow(/"both".*no config keys/);
});
