import { expect, it, onTestFinished } from "vitest";
import { describeCwe } from "../../knowledge-bases/weaknesses.js";
import { type EvalOptions, type EvalResult, evaluate } from "../../src/index.js";
import { startService } from "../support/service.js";
import { after, before, fileWith, jsonLines, quiet } from "./benchmarks.js";

const CWES = ["CWE-264", "CWE-200"];
const records = CWES.map((cwe, id) => ({
  id,
  cve_id: `CVE-2020-100${id}`,
  cve_description: "A secret account of the flaw.",
  cwe: [cwe],
  code_before_change: before(id),
  code_after_change: after(id),
}));

/** Runs a preset against a service that is always right, and that leaves empty all but the verdict. */
async function run(preset: string, options: EvalOptions = {}): Promise<{ result: EvalResult; prompts: string[] }> {
  const prompts: string[] = [];
  const service = await startService(({ body }) => {
    const prompt = body.messages.map(({ content }) => content).join("\n");
    prompts.push(prompt);
    return JSON.stringify({ explanation: "", verdict: prompt.includes("HALF_ONE") ? "vulnerable" : "benign" });
  });
  onTestFinished(() => service.close());
  const models = { default: { provider: "openai-compatible", name: "gpt-4o", baseUrl: service.url } } as const;
  const file = fileWith("pairvul.json", JSON.stringify(records));
  return { result: await evaluate(file, { ...quiet, preset, models, ...options }), prompts };
}

it.each([
  ["basic", "Basic", 0.08, /has a vulnerability/, /describe|root cause|expert|explanation|its fix/],
  ["cot-1", "CoT-1", 0.2, /describe what the code does\. Then decide/, /root cause|its fix/],
  ["cot-2", "CoT-2", 0.18, /describe what the code does.*root cause.*Then decide/s, /its fix/],
  ["cwe-enhanced", "CWE-enhanced", 0.13, /whether it has that weakness/, /root cause|explanation|its fix/],
  ["code-rag", "Code RAG", 0.05, /While it was vulnerable:.*After its fix:.*1\| int get/s, /explanation/],
])("%s asks once a function, and stands beside the paper's %s", async (preset, method, pairAccuracy, asked, absent) => {
  const { result, prompts } = await run(preset);
  expect(result.pairs).toMatchObject({ total: 2, correct: 2 });
  expect(prompts).toHaveLength(4);
  for (const prompt of prompts) {
    expect(prompt).toMatch(asked);
    expect(prompt).toMatch(/^3\| {3}return table\[i/m);
    expect(prompt).not.toMatch(absent);
    expect(prompt).not.toMatch(/standards|guard|CVE-|secret account/);
  }
  expect(result.papers.flatMap(({ rows }) => rows)).toMatchObject([
    { method: `${method}, GPT-4o`, figures: { pairAccuracy } },
  ]);
});

it.each(["basic", "cot-1", "cot-2", "code-rag"])("%s is told of no CWE", async (preset) => {
  expect((await run(preset)).prompts.join()).not.toMatch(/cwe/i);
});

it("tells cwe-enhanced the pair's own CWE, alike for both halves", async () => {
  const { prompts } = await run("cwe-enhanced");
  for (const [id, cwe] of CWES.entries()) {
    const halves = prompts.filter((prompt) => prompt.includes(`get${id}(`));
    expect(halves.map((prompt) => prompt.match(/CWE-\d+/g))).toEqual([[cwe], [cwe]]);
    for (const prompt of halves) expect(prompt).toContain(`${cwe}: ${describeCwe(cwe)}`);
  }
});

const precedents = [
  { id: "far", vulnerable: "void stop(void) { abort(); }", fixed: "void stop(void) {}" },
  {
    id: "CWE-129-near",
    cwe: "CWE-129",
    description: "An unchecked index.",
    vulnerable: "char at(long i) { return table[i]; }",
    fixed: "char at(long i) { return i < 9 ? table[i] : 0; }",
  },
];
const knowledge = (): { pairs: string } => ({ pairs: fileWith("precedents.jsonl", jsonLines(precedents)) });

it("shows code-rag the nearest pair alone, and not the function's CWE", async () => {
  const text = (await run("code-rag", { knowledge: knowledge() })).prompts.join();
  expect(text.match(/return i < 9/g)).toHaveLength(4);
  expect(text).not.toMatch(/abort|CWE-264|CWE-200/);
});

it("can show a pair as code alone", async () => {
  const agents = { reviewer: { strategy: "code-pairs" } };
  const text = (await run("code-rag", { knowledge: knowledge(), agents })).prompts.join();
  expect(text.match(/return table\[i\]; \}.*?return i < 9/gs)).toHaveLength(4);
  expect(text).not.toMatch(/cwe|unchecked index/i);
});
