import { expect, it } from "vitest";
import { createDebateGraph, createPanel, type Decision } from "../../../src/index.js";
import { ScriptedModel } from "../../../src/models/testing/index.js";
import { CODE } from "../../support/panel.js";

async function debate(model: ScriptedModel, code = CODE): Promise<Decision> {
  const agents = await createPanel({ model, agents: { abductive: null } });
  return (await createDebateGraph({ agents }).compile().invoke({ code })).decision;
}

it("answers by agent and round, with a list for several calls, and alike for each function", async () => {
  const model = new ScriptedModel({
    deductive: [["Hm.", "benign"], "Verdict: vulnerable"],
    inductive: ["vulnerable", { explanation: "x", verdict: "vulnerable", lines: [1] }],
  });
  for (const code of [CODE, CODE, "int f() { return 0; }"]) {
    expect(await debate(model, code)).toMatchObject({ verdict: "vulnerable", rounds: 1, lines: [1] });
  }
  model.assertFinished();
  expect(model.calls).toHaveLength(15);
  expect(model.calls[0]?.messages[1]?.text).toContain("2|   strcpy(to, from);");
});

it("reports a call without a reply", async () => {
  const model = new ScriptedModel({ deductive: ["benign"] });
  expect(await debate(model)).toMatchObject({ verdict: "unknown", basis: "failed" });
  expect(() => model.assertFinished()).toThrow(/no reply for .*agent inductive, round 0/);
});

it("reports a reply without a call", async () => {
  const model = new ScriptedModel({ deductive: ["benign", "benign"], inductive: ["benign"] });
  await debate(model);
  expect(() => model.assertFinished()).toThrow("an unused reply of deductive in round 1");
});

it("fails the call for a scripted error", async () => {
  const model = new ScriptedModel({ deductive: ["benign"], inductive: [new Error("out of order")] });
  expect((await debate(model)).explanation).toMatch(/^inductive: .*out of order/);
});
