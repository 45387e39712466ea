import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportRows, fork, type OpinionEdit, replay } from "../../src/index.js";
import { scanKind } from "../../src/scan/kind.js";
import { vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { bases, functions, paidService } from "./paid.js";

const notify = (): void => {};
const PLANTED = "Line 1 overflows.";
const edit: OpinionEdit = {
  function: "f1",
  agent: "inductive",
  verdict: "vulnerable",
  explanation: PLANTED,
  lines: [1],
};

/** A scan of two functions, on which all agents agree at once. */
async function agreed() {
  const { service, model, run } = await paidService();
  const { folder } = await run({ ...functions(2), ...scanKind({}) }, { cache: false });
  service.requests.length = 0;
  const options = { models: { default: model }, notify, cache: false, out: join(folderWith(), "fork") };
  return { service, folder, options };
}

test("a fork with an edited opening pays only for the round that follows, which hears the edit", async () => {
  const { service, folder, options } = await agreed();
  const before = readFileSync(join(folder, "events.jsonl"));
  const notices: string[] = [];
  const run = await fork(folder, { ...options, edit, live: true, notify: ({ message }) => notices.push(message) });

  expect(Array.from(run.decisions(), ({ decision }) => decision.rounds)).toEqual([0, 1]);
  expect(service.requests.map(({ body }) => JSON.stringify(body).includes(PLANTED))).toEqual([true, true, true]);
  expect([...run.turns()].filter(({ edited }) => edited)).toMatchObject([
    { agent: "inductive", round: 0, opinion: { explanation: PLANTED, lines: [1] }, references: expect.any(Array) },
  ]);
  expect(notices.join()).toMatch(/was edited.*inductive.*f1/);
  expect(readFileSync(join(folder, "events.jsonl")).equals(before)).toBe(true);

  notices.length = 0;
  await replay(run.folder, { notify: ({ message }) => notices.push(message) });
  expect(notices.join()).toContain("was edited");
  const marked = [];
  for await (const row of exportRows(run.folder, { notify })) if (row.edited) marked.push(row);
  expect(marked).toMatchObject([{ agent: "inductive", model: null, inputTokens: 0 }]);
});

test("an edit outlives a resume and a second fork, and a resume with another edit is refused", async () => {
  const { service, folder, options } = await agreed();
  expect(bases((await fork(folder, { ...options, edit })) as never)).toEqual(["consensus", "not-run"]);
  const again = { ...options, resume: true, live: true };
  await expect(fork(folder, { ...again, edit: { ...edit, agent: "abductive" } })).rejects.toThrow(/edited/);
  const run = await fork(folder, { ...again, edit });
  expect(service.requests).toHaveLength(3);

  const vote = await fork(run.folder, { notify, set: ["debate.maxRounds=0"], out: `${options.out}2` });
  expect(bases(vote as never)).toEqual(["consensus", "deadlock"]);
  expect(vote.manifest.edits).toEqual(run.manifest.edits);
});

test("an edit of a turn that the fork never takes is reported", async () => {
  const { folder, options } = await agreed();
  const notices: string[] = [];
  const without = { set: ["agents.inductive=null"], edit };
  await fork(folder, { ...options, ...without, notify: ({ message }) => notices.push(message) });
  expect(notices.join()).toMatch(/never reached/);
});

test.each([
  [{ function: undefined }, /could mean 2 functions.*f0, f1/],
  [{ function: "g" }, /no function .* "g"/],
  [{ round: 1 }, /no such turn of inductive in round 1. Its turns: .*deductive in round 0/],
  [{ lines: [9] }, /line 9 is not in f1/],
  [{ cites: ["XYZ"] }, /no agent looked up "XYZ"/],
  [{ verdict: "unknown" }, /verdict/],
  [{ explantion: "x" }, /explanation/],
])("the edit %j is refused before any run is made", async (change, message) => {
  const { folder, options } = await agreed();
  await expect(fork(folder, { ...options, edit: { ...edit, ...change } as OpinionEdit })).rejects.toThrow(message);
  expect(() => readFileSync(join(options.out, "run.json"))).toThrow("ENOENT");
});

test("the command takes the edit from a file, and shows the turn as edited", async () => {
  const { service, folder, options } = await agreed();
  const text = `\uFEFFfunction: f1\r\nagent: inductive\r\nverdict: vulnerable\r\nexplanation: ${PLANTED}\r\n`;
  const file = join(folderWith({ "edit.yaml": text }), "edit.yaml");
  const flags = ["--edit", file, "--live", "--function", "f1", "--out", options.out];
  const { status, stdout, stderr } = await vulmoot(["replay", folder, ...flags]);
  expect([status, service.requests.length]).toEqual([0, 3]);
  expect(stdout).toMatch(/inductive: vulnerable.*\(edited\)/);
  expect(stderr).toContain("was edited");
});
