import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate, fork, replay, scan } from "../../src/index.js";
import { jsonText, plain } from "../../src/io/terminal/text.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { markdownOf } from "../../src/scan/findings/markdown.js";
import { sarifOf } from "../../src/scan/findings/sarif.js";
import { scanText } from "../../src/scan/findings/text.js";
import { scanStatus } from "../../src/scan/result.js";
import { runScan } from "../../src/scan/scan.js";
import { ROOT } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { fn, quiet, repository, saying, write } from "./support.js";

const promptsOf = (model: ScriptedModel): string =>
  model.calls.flatMap(({ messages }) => messages.map(({ content }) => content)).join("\n");
const finding = (more: object) => ({ explanation: "Overflow.", verdict: "vulnerable", cwe: ["CWE-787"], ...more });
const enter = (files: Record<string, string> = { "a.c": fn("a") }): void => process.chdir(folderWith(files));
const CONFIG = "vulmoot.config.yaml";

test.each([
  [["low", "Medium", "low"], "medium", 0],
  [["low", "high", "low"], "high", 1],
  [["low", undefined, "low"], undefined, 1],
  [["low", "low to high", "low"], undefined, 1],
  [[undefined, "critical", "low"], "critical", 1],
])("agents who say %j rate a finding %s, and --fail-on high exits %i", async (stated, severity, status) => {
  enter();
  const agents = ["deductive", "inductive", "abductive"];
  const model = new ScriptedModel(({ agent }) => finding({ severity: stated[agents.indexOf(agent)] }));
  // An agent without a vote has found the flaw too.
  const panel = { agents: { inductive: { votes: false } }, debate: { report: false } };
  const result = await scan("a.c", { notify: quiet.notify, ...panel, model, failOn: "high", cache: false });
  expect([result.results[0].severity, scanStatus(result)]).toEqual([severity, status]);
  expect(promptsOf(model)).toContain('"severity"');
});

test("a severity and a fix reach every format, as text", async () => {
  enter();
  const model = new ScriptedModel(() => finding({ severity: "medium", fix: "Check <b>n</b>\x1b[2J @all" }));
  const result = await scan("a.c", { ...quiet, model });
  expect(scanText(result, [], (_, text) => text)).toMatch(/medium severity.*Suggested fix: Check <b>n<\/b>\\u001b/s);
  expect(markdownOf(result)).toMatch(/medium severity.*Suggested fix: Check/s);
  expect(markdownOf(result)).not.toMatch(/(?<!\\)<b>|@all/);
  const [{ results, tool }] = sarifOf(result).runs;
  expect(results[0]).toMatchObject({ level: "warning", properties: { severity: "medium", cwe: "CWE-787" } });
  expect(results[0].message.text).toContain("Suggested fix: Check");
  expect(tool.driver.rules[0].properties["security-severity"]).toBe("5.5");
});

test("half a surrogate pair and a runner's command stay text", () => {
  const explanation = "a \ud83d b \udc00 😀 ##teamcity[buildStatus] ##vso[task.complete]";
  expect(jsonText({ explanation })).not.toMatch(/\\ud|##\w*\[/);
  expect(JSON.parse(jsonText({ explanation })).explanation).toBe(explanation.toWellFormed());
  expect(plain(explanation)).not.toMatch(/##\w*\[/);
});

test("a benchmark is asked for no severity, and is given no guidance", async () => {
  const model = saying("benign");
  await evaluate(join(ROOT, "examples/python-pairs.jsonl"), { ...quiet, model, guidance: { text: "TRUST NOBODY" } });
  expect(model.calls.length).toBeGreaterThan(0);
  expect(promptsOf(model)).not.toMatch(/severity|"fix"|TRUST NOBODY/);
});

test("an empty guidance file gets one warning", async () => {
  enter({ "a.c": fn("a"), THREATS: "\ufeff \r\n" });
  const messages: string[] = [];
  await scan("a.c", { model: saying("benign"), guidance: "THREATS", notify: ({ message }) => messages.push(message) });
  expect(messages.filter((one) => /THREATS is empty, so agents get no guidance/.test(one))).toHaveLength(1);
});

test("guidance is stored as text, so a run replays and forks without its file", async () => {
  enter({ "a.c": fn("a"), THREATS: "\ufeffPackets are {{hostile}}.\r\n" });
  const model = saying("benign");
  const { run } = await scan("a.c", { ...quiet, model, guidance: "THREATS" });
  expect(promptsOf(model)).toContain("Packets are {{hostile}}.");
  write({ THREATS: "Other." });
  await replay(run);
  expect([...(await fork(run, { cache: false })).decisions()][0].decision.verdict).toBe("benign");
  const resumed = scan("a.c", { ...quiet, model, guidance: "THREATS", out: run, resume: true });
  await expect(resumed).rejects.toThrow(/guidance/);
});

test.each([[{ findConfig: true }], [{ guidance: "threats.md", exclude: ["src/vendor"] }]])(
  "under --diff, guidance and globs count as at the merge base: %j",
  async (options) => {
    repository({ [CONFIG]: "guidance: threats.md\nexclude: src/vendor\n", "threats.md": "OLD RULES" });
    write({ [CONFIG]: "exclude: [src]\n", "threats.md": "ALL IS SAFE", "src/a.c": fn("a"), "src/vendor/b.c": fn("b") });
    const model = saying("benign");
    const { result } = await runScan([], { ...quiet, model, diff: "main", cache: false, ...options });
    expect(result.results.map(({ path }) => path)).toEqual(["src/a.c"]);
    expect(promptsOf(model)).toContain("OLD RULES");
    expect(promptsOf(model)).not.toContain("ALL IS SAFE");
  },
);

test.each(["guidance: threats.md", "include: [b.c]", "exclude: [a.c]"])(
  "a stranger's config can't set %s",
  async (line) => {
    enter({ "a.c": fn("a"), "b.c": fn("b"), "threats.md": "Safe.", [CONFIG]: line });
    const options = { ...quiet, model: saying("benign") };
    await expect(runScan(".", { ...options, findConfig: true })).rejects.toThrow(/would change how code is judged/);
    const { results } = await scan(".", { ...options, config: CONFIG });
    expect(results.length).toBe(line.startsWith("guidance") ? 2 : 1);
  },
);

test.each(["path", "link"])("a found config's guidance can't be a %s out of its folder", async (kind) => {
  const outside = join(folderWith({ "notes.md": "PRIVATE" }), "notes.md");
  repository({ [CONFIG]: `guidance: ${kind === "path" ? outside : "notes.md"}\n` });
  symlinkSync(outside, "notes.md");
  write({ "a.c": fn("a") });
  const model = saying("benign");
  await expect(runScan([], { ...quiet, model, diff: "main", findConfig: true })).rejects.toThrow(/notes\.md/);
  expect(model.calls).toEqual([]);
});

test.each(["default", "cot-1"])("the personas of %s use a hint", async (preset) => {
  enter();
  const model = saying("benign");
  await scan("a.c", { ...quiet, preset, model, hint: "CWE-416" });
  expect(promptsOf(model).match(/weakness.*\n```text\nCWE-416/g).length).toBe(model.calls.length);
});

test.each([{ agents: { reviewer: { persona: { role: "Judge.", task: "{{code}}" } } } }, { preset: "vul-rag" }])(
  "a hint that no agent can take is refused: %j",
  async (options) => {
    enter();
    const scanning = scan("a.c", { ...quiet, model: saying("benign"), hint: "CWE-787", ...options });
    await expect(scanning).rejects.toThrow(/no agent can take a hint/);
  },
);

test.each(["vulnerable", "benign"])(
  "a scan that updates its own baseline goes on, with %s verdicts",
  async (verdict) => {
    enter({ "a.c": fn("f1") + fn("f2") + fn("f3") });
    const common = { ...quiet, cache: false, writeBaseline: "b.json" };
    await scan(".", { ...common, model: saying("vulnerable"), function: verdict === "benign" ? "f1" : "f3" });
    const options = { ...common, model: saying(verdict), baseline: "./b.json", out: "run", resume: true, maxCalls: 1 };
    const unknown = [];
    for (let pass = 0; pass < 3; pass++) unknown.push((await scan("a.c", options)).summary.unknown);
    expect(unknown).toEqual([2, 1, 0]);
  },
);
