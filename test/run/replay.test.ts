import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { replay, scan } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { mavulRun, vulRagRun } from "../report/kinds-of-run.js";
import { modelFlags, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { CODE } from "../support/panel.js";
import { startService } from "../support/service.js";

async function scanned(explanation = "Unbounded."): Promise<string> {
  const model = new ScriptedModel(({ agent, round }) =>
    agent === "abductive" && round === 0 ? "benign" : { explanation, verdict: "vulnerable", lines: [2, 99] },
  );
  return (await scan(join(folderWith({ "a.c": CODE }), "a.c"), { model })).run as string;
}

it("replays a run whose model came from code, without that model", async () => {
  expect([...(await replay(await scanned())).decisions()]).toMatchObject([{ decision: { verdict: "vulnerable" } }]);
});

it.each([
  ["subject", "strcpy", "strcat", /agent \w+, round 0, step 0: the request differs/],
  ["step", "abductive finds it", "It is", /agent \w+, round 1, step 0: the request differs/],
  ["turn", "abductive finds it", "It is", /agent abductive, round 0: the turn differs/],
  ["decision", '"vulnerable"', '"benign"', /the decision: it is vulnerable by consensus, and was benign/],
])("names the place where it departs from an edited %s", async (type, before, after, message) => {
  const folder = await scanned();
  const path = join(folder, "events.jsonl");
  const lines = readFileSync(path, "utf8").split("\n");
  const index = lines.findIndex((line) => line.startsWith(`{"type":"${type}"`) && line.includes(before));
  writeFileSync(path, lines.with(index, (lines[index] as string).replace(before, after)).join("\n"));
  await expect(replay(folder)).rejects.toThrow(message);
});

it("shows the debate round by round, with a reply's terminal escapes inert", async () => {
  const { status, stdout } = await vulmoot(["replay", await scanned("Bad\u001b[2J\u009b\u202e\rcopy\n::error::x")]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/Opening\n.*Round 1.*abductive: vulnerable +\(changed its mind\).*Decision: vulnerable/s);
  expect(stdout).toContain("Unsupported citations: line 99");
  expect(stdout).toContain("Bad\\u001b[2J");
  expect(stdout).not.toMatch(/[^\P{Cc}\n]|\u202e|^\s*::/mu);
});

it.each([
  [0, "Verdict: benign"],
  [3, "Hard to say."],
])("prints what the run printed and exits %i as it did, with the service gone", async (status, reply) => {
  const service = await startService(() => reply);
  const cwd = folderWith({ "a.c": CODE });
  const flags = ["--out", "run", "--format", "json", ...modelFlags(service)];
  const live = await vulmoot(["scan", "a.c", ...flags], { cwd }).finally(() => service.close());
  expect(live.status).toBe(status);
  expect(await vulmoot(["replay", "run", "--format", "json"], { cwd })).toMatchObject({ status, stdout: live.stdout });
});

it("replays a run with a strategy of the user's own when given that strategy again", async () => {
  const agents = { abductive: { strategy: async () => ({ references: [{ id: "house-1", text: "No strcpy." }] }) } };
  const model = new ScriptedModel(() => "benign");
  const { run } = await scan(join(folderWith({ "a.c": CODE }), "a.c"), { model, agents });
  const turns = [...(await replay(run as string, { agents })).turns()];
  expect(turns.at(-1)?.references).toMatchObject([{ id: "house-1" }]);
});

it.each([
  ["MAVUL", mavulRun, /^Reasoning and acting$.*^Self-reflection 1$.*^Decision: .*agreement after 1 self-reflection/ms],
  ["Vul-RAG", vulRagRun, /^Knowledge-augmented detection$/m],
])("shows a run of %s in its paper's terms", async (_, run, words) => {
  const { stdout } = await vulmoot(["replay", await run()]);
  expect(stdout).toMatch(words);
  expect(stdout).not.toMatch(/^(Opening|Round)/m);
});
