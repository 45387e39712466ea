import { expect, test } from "vitest";
import type { SpokenTurn } from "../../core/decision.js";
import { anonymise } from "../../graphs/anonymity.js";
import { createDebateGraph, createPanel, replay, scan } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { folderWith } from "../support/files.js";
import { CODE as code } from "../support/panel.js";

function turn(agent: string, explanation = agent, ids: string[] = []): SpokenTurn {
  const unsupported = { lines: [], cites: [] };
  const opinion = { explanation, verdict: "benign" as const, cwe: [], lines: [2], cites: ids, unsupported };
  return { agent, round: 0, opinion, references: ids.map((id) => ({ id, text: id })) };
}

const at = { seed: 0, code, round: 1, hearer: "me" };

test("the order follows from seed, code, round and hearer, and not from the seats", () => {
  const peers = [..."abc"].map((name) => turn(name));
  const order = (change: object, from = peers): string =>
    anonymise(from, from, { ...at, ...change })
      .map(({ opinion }) => opinion.explanation)
      .join("");
  for (const key of ["seed", "code", "round", "hearer"]) {
    const values = Array.from({ length: 60 }, (_, n) => (key === "seed" || key === "round" ? n : `${n}`));
    expect(new Set(values.map((value) => order({ [key]: value }))).size).toBe(6);
  }
  expect(order({}, peers.toReversed())).toBe(order({}));
});

test("an anonymous peer keeps its tool calls, which are the evidence for its claims", () => {
  const tools = [{ name: "get_function_body", arguments: '{"name":"g"}', output: "int g(void);" }];
  const peers = [{ ...turn("abductive"), tools }];
  expect(anonymise(peers, peers, at)).toMatchObject([{ alias: "Reviewer 1", tools }]);
});

test("ids are masked in the text too, but not line numbers or the code's own words", () => {
  const text = 'Rule "STR31-C" and str31-c, as in a(b, but not STR31-CPP: strcpy on line 2.';
  const peers = [turn("deductive", text, ["STR31-C", "a(b", "2", "strcpy"])];
  const [heard] = anonymise(peers, peers, at);
  expect(heard?.opinion.explanation).toBe(
    "[source] and [source], as in [source], but not STR31-CPP: strcpy on line 2.",
  );
  expect(JSON.stringify(heard)).not.toMatch(/"STR31-C"/);
  expect(heard).toMatchObject({ agent: "deductive", alias: "Reviewer 1" });
});

test.each([false, true])("with anonymous: %s, a run replays and keeps the real names", async (anonymous) => {
  const model = new ScriptedModel(({ agent, round, messages }) => {
    const cites = /(?<=^(?:Rule|Precedent) ")[^"]+/m.exec(String(messages[1]?.content))?.slice(0, 1) ?? [];
    const verdict = agent === "deductive" && round === 0 ? "vulnerable" : "benign";
    return { explanation: `See ${cites}.`, verdict, cites };
  });
  const out = folderWith();
  await scan("-", { stdin: code, out, model, debate: { anonymous, seed: 5 } });
  const [deductive, inductive] = (await replay(out)).turns();
  const heard = model.calls.find(({ agent, round }) => agent === "abductive" && round === 1)?.messages.at(-1)?.content;
  const tells = [deductive, inductive].flatMap((peer) => [peer?.agent, ...(peer?.opinion?.cites ?? [])]);
  expect(tells.map((tell) => String(heard).includes(String(tell)))).toEqual(Array(4).fill(!anonymous));
  expect(String(heard).includes("Reviewer 2:")).toBe(anonymous);
});

test("a seed must be a whole number", async () => {
  const agents = await createPanel({ model: new ScriptedModel({}) });
  expect(() => createDebateGraph({ agents, seed: 0.5 })).toThrow("seed must be a whole number, not 0.5.");
});
