import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { replay, type ScanOptions, scan } from "../../../src/index.js";
import { ScriptedModel } from "../../../src/models/testing/index.js";
import { modelFlags, ROOT, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { CODE } from "../../support/panel.js";
import { type Service, startService } from "../../support/service.js";

function setUp(options: ScanOptions, files = {}): [string, ScanOptions & { out: string }, string] {
  const folder = folderWith({ "a.c": CODE, ...files });
  return [join(folder, "a.c"), { notify: () => {}, ...options, out: join(folder, "run") }, folder];
}

/** Describes the function, then gives the `answers` to the questions about causes and fixes, in order. */
function answering(answers: string): ScriptedModel {
  const replies = answers.split(" ").map((answer) => ({ explanation: "So it is.", answer, lines: [2] }));
  return new ScriptedModel({ "vul-rag": [[{ purpose: "Copies." }, { behaviour: "1. Copies." }, ...replies]] });
}

async function serve(): Promise<Service> {
  const service = await startService(({ body }) => {
    const text = body.messages[1]?.content ?? "";
    if (text.includes('"answer"')) return `<result> ${text.includes("same cause") ? "YES" : "NO"} </result>`;
    return JSON.stringify({ explanation: "A string is copied.", verdict: "vulnerable" });
  });
  onTestFinished(service.close);
  return service;
}

test.each([
  ["vul-rag", "no yes yes yes no", "vulnerable"],
  ["vul-rag", "no no no no no no no no no no", "benign"],
  ["vul-rag", "yes perhaps perhaps", "unknown"],
  ["vul-rag-released", "no yes", "benign"],
  ["vul-rag-released", "no no yes no", "vulnerable"],
  ["vul-rag-released", "no no no no no", "benign"],
])("%s, answered %s, is %s", async (preset, answers, verdict) => {
  const model = answering(answers);
  const [path, options] = setUp({ preset, model });
  expect((await scan(path, options)).results).toMatchObject([{ verdict }]);
  model.assertFinished();
  for (const { messages } of model.calls) expect(messages[1]?.text).toContain("2|   strcpy(to, from);");
});

test.each([
  ["CWE-416", false],
  ["CWE-89", true],
  ["truth", true],
])("with the hint %s, a search of all the knowledge is announced: %s", async (hint, all) => {
  const [path, options] = setUp({ preset: "vul-rag-released", hint, model: answering("yes no") });
  const [result] = (await scan(path, options)).results;
  expect(result?.explanation.includes("searched all its knowledge")).toBe(all);
  expect(result).toMatchObject({ lines: [2], cites: [expect.any(String)] });
  expect(result?.cwe.includes("CWE-416")).toBe(!all);
});

test("as the inductive agent it opens with its result, and debates with the lessons it consulted", async () => {
  const model = new ScriptedModel({
    inductive: [["Copies.", "1. Copies.", "<result>YES</result>", "<result>NO</result>"], "benign"],
    abductive: ["benign", "benign"],
  });
  const [path, options] = setUp({ model, agents: { deductive: null, inductive: { strategy: "vul-rag" } } });
  expect((await scan(path, options)).results).toMatchObject([{ verdict: "benign", rounds: 1 }]);
  const { messages = [] } = model.calls.find(({ agent, round }) => agent === "inductive" && round === 1) ?? {};
  expect(messages[1]?.text.match(/^Its fix: /gm)).toHaveLength(1);
  expect(JSON.parse(messages[2]?.text ?? "")).toMatchObject({ verdict: "vulnerable", cites: [expect.any(String)] });
});

test("a dry run counts its calls, and a base without lessons is refused", async () => {
  const pair = JSON.stringify({ id: "p", vulnerable: "int f();", fixed: "int g();" });
  const [path, options, folder] = setUp({ preset: "vul-rag", model: answering("no") }, { "pairs.jsonl": pair });
  const { estimate } = await scan(path, { ...options, dryRun: true });
  expect([estimate?.least.calls, estimate?.most.calls]).toEqual([3, 22]);
  const knowledge = { pairs: join(folder, "pairs.jsonl") };
  await expect(scan(path, { ...options, knowledge })).rejects.toThrow(/kb distill.*kb fetch/);
});

test("a function that is too long is unknown, with no call", async () => {
  const { url, requests } = await serve();
  const model = { provider: "openai-compatible", name: "m", baseUrl: url, contextTokens: 1024 } as const;
  const [path, options] = setUp({ preset: "vul-rag", model }, { "a.c": `void f() {\n${"g();\n".repeat(900)}}` });
  expect((await scan(path, options)).results).toMatchObject([{ verdict: "unknown", basis: "too-long" }]);
  expect(requests).toEqual([]);
});

test.each(["vul-rag", "vul-rag-released"])("the preset %s works over HTTP, and replays", async (preset) => {
  const service = await serve();
  const [path, options] = setUp({ preset, model: `openai-compatible:${preset}`, baseUrl: service.url });
  expect((await scan(path, options)).results).toMatchObject([{ verdict: "vulnerable" }]);
  expect([...(await replay(options.out)).reviews()]).toMatchObject([{ decision: { verdict: "vulnerable" } }]);
  expect(service.requests).toHaveLength(4);
});

test("the example strategy runs, and its replay needs the config", async () => {
  const service = await serve();
  const [path, { out }] = setUp({});
  const config = ["--config", `${ROOT}examples/own-strategy/vulmoot.config.yaml`];
  const scanned = await vulmoot(["scan", path, ...config, ...modelFlags(service), "--out", out]);
  expect(scanned.status, scanned.stderr).toBe(1);
  const calls = service.requests.length;
  expect(JSON.stringify(service.requests)).toContain("riskiest operation");
  const [bare, trusted] = await Promise.all([vulmoot(["replay", out]), vulmoot(["replay", out, ...config])]);
  expect(bare.stderr).toMatch(/module suspect-first.*--config/);
  expect(trusted.status, trusted.stderr).toBe(1);
  expect(service.requests).toHaveLength(calls);
}, 60_000);

test("a changed module can't resume a run, and a wrong result is no verdict", async () => {
  const text = 'export default async () => ({ references: [], answer: { verdict: "benign", explanation: "" } });\n';
  const files = { "mine.mjs": text, "wrong.mjs": text.replace("benign", "fine") };
  const [path, options, folder] = setUp({ preset: "vul-rag", model: answering("no") }, files);
  const using = (name: string): ScanOptions => ({
    ...options,
    agents: { "vul-rag": { strategy: join(folder, name) } },
  });
  await scan(path, using("mine.mjs"));
  appendFileSync(join(folder, "mine.mjs"), "// changed\n");
  await expect(scan(path, { ...using("mine.mjs"), resume: true })).rejects.toThrow(/strategy was "module:mine:/);
  await expect(scan(path, { ...using("wrong.mjs"), out: join(folder, "other") })).rejects.toThrow(
    /its result.*verdict/,
  );
});
