import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createPanel, createReviewGraph, lastWord, replay, type Speaker, scan } from "../../src/index.js";
import { ROOT } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { bases, functions, paidService } from "./paid.js";

/** Makes a run look as the first release wrote it, had that had other prompts, requests and model keys. */
function age(folder: string): void {
  const edit = (file: string, change: (text: string) => string): void =>
    writeFileSync(join(folder, file), change(readFileSync(join(folder, file), "utf8")));
  edit("run.json", (text) => {
    const { startedWith, ...manifest } = JSON.parse(text);
    for (const role of manifest.roles) role.identity.olderKey = true;
    manifest.config.agents.deductive.persona.role = "An older wording.";
    manifest.config.agents.inductive.strategy = "pairs";
    return JSON.stringify(manifest);
  });
  edit("events.jsonl", (text) =>
    text.replace(/^\{"type":"step".*/gm, (line) => {
      const { version, ...step } = JSON.parse(line);
      return JSON.stringify({ ...step, key: `old-${step.key}`, request: { ...step.request, older: true } });
    }),
  );
}

test("an older run replays and resumes by place, though prompts, requests and model keys have changed", async () => {
  const { run, service, contested, model } = await paidService();
  const options = { ...contested, cache: false };
  const { folder: out } = await run(functions(1), { ...options, maxCalls: 4 });
  age(out);
  await replay(out);
  const again = { ...options, out, resume: true };
  const models = { ...contested.models, default: { ...model, temperature: 1 } };
  await expect(run(functions(1), { ...again, models })).rejects.toThrow("temperature");
  await run(functions(1), { ...again, maxCalls: 1 });
  const resumed = await run(functions(1), again);
  expect(bases(resumed)).toEqual(["consensus"]);
  expect(service.requests).toHaveLength(6);
  expect(JSON.stringify(resumed.manifest.config)).toContain("An older wording.");
  expect(resumed.manifest.config).toMatchObject({ agents: { inductive: { strategy: "whole-pairs" } } });
  await replay(out);
});

test("a reply that an older release read differently is shown as logged, with a warning", async () => {
  const { folder } = await (await paidService()).run(functions(2), {
    agents: { inductive: { strategy: "whole-pairs" } },
  });
  age(folder);
  const path = join(folder, "events.jsonl");
  writeFileSync(path, readFileSync(path, "utf8").replace(/("type":"turn".*"explanation":")/, "$1Thinking. "));
  const notify = vi.fn();
  expect(JSON.stringify([...(await replay(folder, { notify })).turns()])).toContain("Thinking. ");
  expect(notify.mock.calls).toEqual([[{ kind: "warning", message: expect.stringContaining("1 review") }]]);
});

test("a released run in which one agent spoke three times in a round replays, and resumes with its model alone", async () => {
  const { model, service } = await paidService(() => JSON.stringify({ explanation: "New.", verdict: "benign" }));
  const graphOf = async (name: string) => {
    const [agent] = (await createPanel({ preset: "basic", model: { ...model, name } })) as [Speaker];
    return createReviewGraph()
      .addNode("ask", async (state, config) => ({
        turns: [await agent.open(state, config), await agent.open(state, config), await agent.open(state, config)],
      }))
      .addNode("decide", ({ turns }) => ({ decision: lastWord(turns, "last") }))
      .addEdge("__start__", "ask")
      .addEdge("ask", "decide")
      .compile();
  };
  const [out, notify, graph] = [folderWith(), vi.fn(), await graphOf("m")];
  cpSync(`${ROOT}test/fixtures/own-graph-format-1`, out, { recursive: true });
  await replay(out, { graph, notify });
  const stdin = "int f(void) { return 0; }\nint g(void) { return 1; }\n";
  const options = { out, notify, stdin, resume: true, cache: false };
  await expect(scan("-", { ...options, graph: await graphOf("other") })).rejects.toThrow('was "m" and is now "other"');
  const { results } = await scan("-", { ...options, graph });
  expect(results.map(({ basis }) => basis)).toEqual(["last", "last"]);
  expect(service.requests).toHaveLength(2);
  await replay(out, { graph, notify });
  expect(notify).not.toHaveBeenCalled();
});
