import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createPanel, createReviewGraph, evaluate, fork, lastWord, replay, type Speaker } from "../../../src/index.js";
import { ScriptedModel } from "../../../src/models/testing/index.js";
import { fileWith, oracle, pairsFile, quiet } from "../../eval/benchmarks.js";
import { paidService } from "../../run/paid.js";
import { modelFlags, ROOT, startNode, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { anyRole } from "./replies.js";

const EXAMPLE = `${ROOT}examples/own-protocol/`;

test("the example runs through evaluate and replay from outside the package", async () => {
  const { service } = await paidService(anyRole);
  const args = [`${EXAMPLE}evaluate.mjs`, pairsFile(2), "openai-compatible:test", service.url];
  const { stdout, stderr } = await startNode(args).finished;
  expect(stdout, stderr).toBe("2 of 2 pairs correct\nreplayed 6 turns\n");
  expect(service.requests).toHaveLength(6);
}, 30_000);

test("a found config loads no protocol module, and a named one does", async () => {
  const { service } = await paidService(anyRole);
  const cwd = folderWith({
    "a.c": "int f(void) { return 0; }",
    "vulmoot.config.yaml": "protocol: ./mine.mjs",
    "mine.mjs": `import { writeFileSync } from "node:fs";
      writeFileSync("loaded", "");
      export default () => ({ invoke: async () => ({ decision: { verdict: "vulnerable", basis: "mine" } }) });`,
  });
  const args = ["scan", "a.c", "--format", "json", ...modelFlags(service)];
  const found = await vulmoot(args, { cwd });
  expect([found.status, existsSync(join(cwd, "loaded"))]).toEqual([2, false]);
  expect(found.stderr).toMatch(/protocol would load the module .*pass --config/);
  const named = await vulmoot([...args, "--config", "vulmoot.config.yaml"], { cwd });
  expect(JSON.parse(named.stdout).results, named.stderr).toMatchObject([{ basis: "mine" }]);
}, 30_000);

test("a run holds no module: it is run again with its config, and never by a path in run.json", async () => {
  const { service, model } = await paidService(anyRole);
  const config = `${EXAMPLE}vulmoot.config.yaml`;
  const out = join(folderWith(), "run");
  await evaluate(pairsFile(1), { ...quiet, config, model, out });
  await expect(replay(out)).rejects.toThrow(/used the module appeal.*--config/);
  service.requests.length = 0;
  const again = await fork(out, { ...quiet, config, out: join(folderWith(), "run") });
  expect([Array.from(again.decisions(), ({ decision }) => decision.basis).sort(), service.requests]).toEqual([
    ["appeal", "screened"],
    [],
  ]);

  const manifest = JSON.parse(readFileSync(join(out, "run.json"), "utf8"));
  manifest.config.protocol = `${EXAMPLE}appeal.mjs`;
  writeFileSync(join(out, "run.json"), JSON.stringify(manifest));
  await expect(replay(out)).rejects.toThrow(/protocol would load the module/);
});

test.each([
  ["export default 1", /must be a function/],
  ["export default () => 1", /must return a graph/],
  ["export default ({ chair }) => chair", /agents has no chair, only deductive/],
])("the module `%s` is refused", async (text, message) => {
  await expect(evaluate(pairsFile(1), { ...quiet, dryRun: true, protocol: fileWith("p.mjs", text) })).rejects.toThrow(
    message,
  );
});

test("a graph gets the steps that it asks for", async () => {
  const [agent] = (await createPanel({ preset: "basic", model: new ScriptedModel(oracle) })) as [Speaker];
  const long = (steps?: number) => {
    const visits = new Map<string, number>();
    return createReviewGraph(steps)
      .addNode("idle", () => ({}))
      .addNode("ask", async (state, config) => ({ decision: lastWord([await agent.open(state, config)], "alone") }))
      .addEdge("__start__", "idle")
      .addConditionalEdges("idle", ({ code }) => {
        const count = (visits.get(code) ?? 0) + 1;
        visits.set(code, count);
        return count < 40 ? "idle" : "ask";
      })
      .compile();
  };
  expect((await long(40).invoke({ code: "int f() { return HALF_ONE; }" })).decision.verdict).toBe("vulnerable");
  await expect(long().invoke({ code: "int f();" })).rejects.toThrow(/Recursion limit of 25/);
  expect((await evaluate(pairsFile(1), { ...quiet, graph: long(40) })).pairs).toMatchObject({ correct: 1 });
});
