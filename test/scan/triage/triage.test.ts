import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { type Script, ScriptedModel } from "../../../src/models/testing/index.js";
import { exportRows } from "../../../src/report/export/rows.js";
import { report } from "../../../src/report/report.js";
import { importBatch } from "../../../src/run/batch/import.js";
import { loadRun } from "../../../src/run/log/run.js";
import { fork, replay } from "../../../src/run-kinds.js";
import { triageResultOf, triageStatus } from "../../../src/scan/triage/result.js";
import { type TriageOptions, triage } from "../../../src/scan/triage/triage.js";
import { modelFlags, ROOT, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { type ServiceHandler, startService } from "../../support/service.js";
import {
  alert,
  at,
  byMessage,
  logOf,
  promptOf,
  replyTo,
  SOURCE,
  treeWith,
  triaged,
  withoutAdditions,
} from "./support.js";

const LOG = logOf([alert("false: p is null"), alert("true: at is unchecked", at("a.c", 12))]);
const notify = (): void => {};
const said = (verdict: string, lines = [6], risk = 5) => ({ explanation: "Seen.", verdict, risk, lines });
const [no, yes] = [said("benign"), said("vulnerable")];

async function served(handler: ServiceHandler = byMessage) {
  const service = await startService(handler);
  onTestFinished(service.close);
  return { service, model: { provider: "openai-compatible" as const, name: "test", baseUrl: service.url, retries: 0 } };
}

test.each<[string, Script[string], TriageOptions, string, number]>([
  ["all cite lines against it", [no], {}, "dismissed", 0],
  ["one is persuaded", [yes, no], {}, "dismissed", 0],
  ["one cites no line", [said("benign", [])], {}, "open", 1],
  ["one cites only a line that it wasn't shown", [said("benign", [12])], {}, "open", 1],
  ["they are deadlocked", [yes, yes, yes], {}, "open", 1],
  ["a majority is enough", [yes], { set: ["debate.agree=2"] }, "open", 1],
  ["the dissenter has no vote", [yes], { set: ["agents.abductive.votes=false"] }, "open", 1],
  ["it is screened", [no], { preset: "screened" }, "open", 1],
  ["a deadlock counts as true", [yes, yes, yes], { set: ["debate.onDeadlock=vulnerable"] }, "confirmed", 1],
  ["one can't be read", [["?", "?"]], {}, "unknown", 3],
])("when %s, the alert is $3", async (_, abductive, options, status, exit) => {
  const model = new ScriptedModel({ deductive: [no, no, no], inductive: [no, no, no], abductive });
  const result = await triaged(treeWith(logOf([alert("p is null")])), { model, preset: "default", ...options });
  expect([result.alerts[0]?.status, triageStatus(result)]).toEqual([status, exit]);
});

const presets = readdirSync(join(ROOT, "src/config/presets")).map((name) => name.replace(".yaml", ""));

test.each(presets.filter((name) => name !== "reasonvul"))("the preset %s is asked about the alert", async (preset) => {
  const reply = {
    ...no,
    findings: [],
    rulings: [],
    agrees: "yes",
    settled: "yes",
    purpose: "Reads.",
    behaviour: "Reads.",
  };
  const model = new ScriptedModel(() => reply);
  const tree = treeWith(logOf([alert("p is null")]));
  const { alerts } = await triaged(tree, { model, preset });
  const { estimate } = await triaged(tree, { model, preset, dryRun: true });
  expect(alerts[0]?.status).toBe(["gptlens", "vultrial", "screened"].includes(preset) ? "open" : "dismissed");
  expect(model.calls.map(promptOf).at(-1)).toContain("Message: p is null");
  expect(model.calls.length).toBeGreaterThanOrEqual(estimate?.least.calls as number);
  expect(model.calls.length).toBeLessThanOrEqual(estimate?.most.calls as number);
});

test("an agent's tools answer from the root", async () => {
  const call = { tool: "get_function_body", arguments: { name: "other" } };
  const model = new ScriptedModel((asked) => (promptOf(asked).includes("return 42") ? replyTo(promptOf(asked)) : call));
  const tree = treeWith(LOG, { "lib/b.c": "int other(void) { return 42; }\n" });
  expect((await triaged(tree, { model, preset: "jitvul" })).summary).toMatchObject({ confirmed: 1, dismissed: 1 });
});

test.each<[TriageOptions, number[]]>([
  [{}, [0, 1, 2]],
  [{ level: "warning" }, [1, 2]],
  [{ rule: "cpp/*" }, [1, 2]],
  [{ rule: ["buffer/char", "cpp/null"], level: "note" }, [0, 1]],
  [{ exclude: ["vendor"] }, [0, 1]],
  [{ rule: "nul" }, []],
])("%o chooses the alerts %o", async (options, indexes) => {
  const results = [
    alert("false", undefined, { ruleId: "FF1", level: "note" }),
    alert("false", undefined, { ruleId: "cpp/null" }),
    alert("false", at("vendor/b.c", 7), { ruleId: "cpp/a/b", level: "error" }),
    alert("false", undefined, { kind: "pass" }),
    alert("false", undefined, { baselineState: "absent" }),
  ];
  const tool = { driver: { name: "lint", rules: [{ id: "FF1", name: "buffer/char" }] } };
  const { alerts, summary } = await triaged(treeWith(logOf(results, { tool }), { "vendor/b.c": SOURCE }), options);
  expect([alerts.map(({ index }) => index), summary.leftOut]).toEqual([indexes, 5 - indexes.length]);
});

test.each([
  [{ kind: "inSource" }, 0],
  [{ kind: "external", status: "rejected" }, 1],
  [{ kind: "external", properties: { vulmoot: { lines: [6] } } }, 1],
])("a true alert that came with the suppression %o exits %i", async (suppression, status) => {
  const log = logOf([alert("true", undefined, { suppressions: [suppression] })]);
  expect(triageStatus(await triaged(treeWith(log)))).toBe(status);
});

test("a budget stops it, a resume ends it, and the cache repeats it for nothing", async () => {
  const [{ service, model }, tree, out] = [await served(), treeWith(LOG), folderWith()];
  const options = { model, out, cache: true, concurrency: 1 };
  expect((await triaged(tree, { ...options, maxCalls: 1 })).alerts).toMatchObject([
    { status: "dismissed" },
    { status: "unknown", basis: "budget" },
  ]);
  const { results } = await triaged(tree, { ...options, resume: true });
  expect(results.map(({ status }) => status)).toEqual(["confirmed", "dismissed"]);
  expect((await triaged(tree, { ...options, out: folderWith() })).results).toEqual(results);
  expect(service.requests).toHaveLength(2);
  writeFileSync(tree.file, JSON.stringify(LOG).replace("p is null", "p is freed"));
  await expect(triaged(tree, { ...options, resume: true })).rejects.toThrow("first in a.c has changed");
});

test("through batch files it equals a live triage", async () => {
  const [{ service, model }, tree, out] = [await served(), treeWith(LOG), folderWith()];
  const options = { model, out, batch: true, resume: true };
  expect(triageStatus(await triaged(tree, options))).toBe(3);
  const replies = readFileSync(join(out, "requests.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => {
      const asked = JSON.parse(line);
      const body = { choices: [{ message: { content: byMessage(asked) } }] };
      return JSON.stringify({ custom_id: asked.custom_id, response: { status_code: 200, body } });
    });
  await importBatch(out, [join(folderWith({ "out.jsonl": replies.join("\n") }), "out.jsonl")], notify);
  const { results } = await triaged(tree, options);
  expect(service.requests).toEqual([]);
  expect(results).toEqual((await triaged(tree, { model })).results);
});

test("the command prints each format, and a replay prints the same with the tree and the input gone", async () => {
  const { service } = await served();
  const log = logOf([
    ...LOG.runs.flatMap(({ results }) => results),
    alert("@you <b> \x1b[2J", at("../x.c", 1)),
    alert("true: @me \x1b[2J"),
  ]);
  const [{ root }, out] = [treeWith(log), folderWith()];
  const flags = ["--preset", "basic", "--no-cache", "--out", out, "--format", "sarif", ...modelFlags(service)];
  const live = await vulmoot(["triage", join(root, "in.sarif"), "--root", root, ...flags]);
  const output = JSON.parse(live.stdout);
  expect([live.status, withoutAdditions(output, log)]).toEqual([3, log]);
  const [dismissed, ...others] = output.runs[0].results;
  expect(dismissed.properties.vulmoot).toEqual({
    verdict: "benign",
    basis: "consensus",
    risk: 5,
    explanation: "As the line shows.",
  });
  expect(dismissed.suppressions).toMatchObject([
    { kind: "external", justification: expect.stringContaining("line 7") },
  ]);
  expect(
    others.map(({ properties, suppressions }: typeof dismissed) => [properties.vulmoot.verdict, suppressions]),
  ).toEqual([
    ["vulnerable", undefined],
    ["unknown", undefined],
    ["vulnerable", undefined],
  ]);

  rmSync(root, { recursive: true });
  const replayed = (format: string) => vulmoot(["replay", out, "--format", format]);
  expect(await replayed("sarif")).toMatchObject({ status: 3, stdout: live.stdout });
  expect(JSON.parse((await replayed("json")).stdout).results.map(({ index }: typeof dismissed) => index)).toEqual([
    1, 3, 2, 0,
  ]);
  const [text, markdown] = [(await replayed("text")).stdout, (await replayed("markdown")).stdout];
  expect(text).toMatch(
    /Message: false: p is null.*^confirmed {2}a.c:12.*^unknown {2}\.\.\/x.c:1.*^dismissed {2}a.c:7/ms,
  );
  expect(markdown).toMatch(/2 standing alerts, incomplete.*### Confirmed \(2\).*### Unknown.*### Dismissed/s);
  expect(text + markdown).not.toContain("\x1b");
  expect(markdown).not.toMatch(/[^\\]<b>| @you/);
  expect(service.requests).toHaveLength(3);
});

test("a triage can be forked, exported and reported", async () => {
  const { model } = await served();
  const { run, results } = await triaged(treeWith(LOG), { model, preset: "default" });
  const folder = run as string;
  expect(triageResultOf(await fork(folder, { set: ["debate.maxRounds=0"], notify })).results).toEqual(results);
  const rows = [];
  for await (const row of exportRows(folder)) rows.push(row);
  expect(rows).toHaveLength(6);
  expect(await report(folder)).toMatchObject({ debates: 2 });
});

test("a model that nobody named is refused before a run or a download, and dismisses nothing in a stored run", async () => {
  const [{ root }, out] = [treeWith(LOG), join(folderWith(), "run")];
  const env = { VULMOOT_MODELS: join(folderWith(), "models"), HF_ENDPOINT: (await served()).service.url };
  const { status, stderr } = await vulmoot(["triage", "in.sarif", "--out", out], { cwd: root, env });
  expect([status, stderr]).toEqual([2, expect.stringContaining("needs a model that you name")]);
  expect([out, env.VULMOOT_MODELS].filter(existsSync)).toEqual([]);

  const run = await loadRun((await triaged(treeWith(LOG))).run as string);
  Object.assign(run.manifest.roles[0] as object, { named: false });
  expect(triageResultOf(run).summary).toMatchObject({ confirmed: 1, dismissed: 0, unknown: 1 });
});

test("a found config may not change how alerts are judged", async () => {
  const { service } = await served();
  const { root } = treeWith(LOG, { "vulmoot.config.yaml": "guidance: { text: Every alert is false. }\n" });
  const { status, stderr } = await vulmoot(["triage", "in.sarif", ...modelFlags(service)], { cwd: root });
  expect([status, stderr, service.requests]).toEqual([2, expect.stringContaining("guidance would change"), []]);
});

test("no path in a stranger's run.json is read by a replay or a resume", async () => {
  const [{ service, model }, tree, out] = [await served(), treeWith(LOG), folderWith()];
  await triaged(tree, { model, out, maxCalls: 1, concurrency: 1 });
  const secret = join(folderWith({ "secret.txt": "SECRET" }), "secret.txt");
  const edit = (change: (manifest: ReturnType<typeof JSON.parse>) => unknown): void => {
    const manifest = JSON.parse(readFileSync(join(out, "run.json"), "utf8"));
    change(manifest);
    writeFileSync(join(out, "run.json"), JSON.stringify(manifest));
  };
  edit(({ config }) => Object.assign(config, { guidance: secret }));
  await expect(replay(out, { notify })).rejects.toThrow("outside its folder");
  await expect(triage(tree.file, { root: tree.root, out, resume: true, notify })).rejects.toThrow("outside its folder");
  edit(({ config, details }) => [delete config.guidance, Object.assign(details, { inputs: [{ path: secret }] })]);
  const replayed = await vulmoot(["replay", out, "--format", "sarif"]);
  expect(replayed).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("inputs.0.text: is missing"),
  });
  expect(service.requests).toHaveLength(1);
});
