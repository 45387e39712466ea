import { expect, it } from "vitest";
import { scorePredictions } from "../../../src/eval/metrics/score.js";
import { papersFor } from "../../../src/eval/score/papers.js";
import type { Manifest } from "../../../src/run/log/format.js";
import { pairsOf } from "../metrics/predictions.js";

const PAPER_MODELS = {
  deductive: "ollama:phi4:14b",
  inductive: "openrouter:meta-llama/llama-4-scout",
  abductive: "openrouter:deepseek/deepseek-chat-v3-0324",
};

const MAVUL_MODELS = { analyst: "openai:gpt-4o", architect: "openai:gpt-4o" };

function manifestOf(formats: string[], config: object, models: object, leakGuard = false): Manifest {
  return {
    config,
    roles: Object.entries(models).map(([name, label]) => ({ name, label })),
    knowledge: { pairs: {} },
    settings: { leakGuard },
    details: { datasets: formats.map((format) => ({ format })) },
  } as unknown as Manifest;
}

const topics = (departures: readonly string[] = []): unknown[] => departures.map((text) => text.split(":")[0]);
const few = scorePredictions(pairsOf({ vb: 2 }));

it("lists only the departures that a run has", () => {
  const config = { preset: "reasonvul", embeddings: { name: "jina-embeddings-v3" } };
  const [paper] = papersFor(manifestOf(["primevul"], config, PAPER_MODELS), scorePredictions(pairsOf({ vb: 435 })));
  expect(paper?.rows).toMatchObject([{ method: "ReasonVul", figures: { pairAccuracy: 0.4, f1: 0.7252 } }]);
  expect(topics(paper?.departures)).toEqual(["Knowledge", "Prompts"]);
});

it("names other agents, models, embedder, guard, rounds and sample", () => {
  const config = { retrieval: { mode: "lexical" }, debate: { maxRounds: 0 }, knowledge: { pairs: "starter" } };
  const [paper] = papersFor(manifestOf(["jitvul"], config, { deductive: "ollama:phi4-mini" }, true), few);
  expect(paper?.rows[0]?.figures.pairAccuracy).toBe(0.2867);
  expect(topics(paper?.departures).join()).toBe(
    "Agents,Models,Embedder,Knowledge,Leak guard,debate.maxRounds,retrieval.mode,Sample,Prompts",
  );
});

it("quotes the run's own model where the paper has it, and otherwise all", () => {
  const rows = (model: string): unknown =>
    papersFor(manifestOf(["pairvul"], { preset: "vul-rag" }, { model }), few)[0]?.rows;
  expect(rows("openai:gpt-4o-2024-08-06")).toMatchObject([{ figures: { pairAccuracy: 0.32 } }]);
  expect(rows("openai:gpt-4o-mini")).toHaveLength(4);
});

it("says that MAVUL's figures were judged", () => {
  const [paper] = papersFor(manifestOf(["jitvul"], { preset: "mavul" }, MAVUL_MODELS), few);
  expect(topics(paper?.departures)).toEqual(["Sample", "Scoring", "Prompts"]);
});

it.each([
  ["openai:gpt-4o", []],
  ["ollama:phi4", ["Judge"]],
  ["cwe", ["Scoring"]],
])("compares the judge %s with MAVUL's", (judge, differences) => {
  const [paper] = papersFor(manifestOf(["jitvul"], { preset: "mavul" }, MAVUL_MODELS), few, judge);
  expect(topics(paper?.departures)).toEqual(["Sample", ...differences, "Prompts"]);
});

it("names the ablations of MAVUL", () => {
  const config = { preset: "mavul", mavul: { maxRounds: 1 }, agents: { analyst: { tools: false } } };
  const [paper] = papersFor(manifestOf(["jitvul"], config, { analyst: "openai:gpt-4o" }), few);
  expect(topics(paper?.departures).slice(0, 3)).toEqual(["Agents", "mavul.maxRounds", "agents.analyst.tools"]);
});

it.each([[["sven"]], [["pairvul"]], [["primevul", "jitvul"]]])("has no figure for the debate on %j", (formats) => {
  expect(papersFor(manifestOf(formats, {}, PAPER_MODELS), few)).toEqual([]);
});
