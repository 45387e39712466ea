import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { evaluate, report, scan } from "../../src/index.js";
import { type ScriptedCall, ScriptedModel, type ScriptedReply } from "../../src/models/testing/scripted-model.js";
import type { Debate, Packed, ReportIndex } from "../../src/report/data.js";
import { pairsFile, promptOf, quiet } from "../eval/benchmarks.js";
import { folderWith } from "../support/files.js";

const COPY = "void copy(char *name)\n{\n  char buffer[8];\n  strcpy(buffer, name);\n}\n";
const OTHERS =
  "int split(int a)\n{\n  return 8 / a;\n}\nint fine(void)\n{\n  return 0;\n}\nint lost(void)\n{\n  return 1;\n}\n";

/** `copy` is found after a change of mind, `split` is deadlocked, `fine` is benign and `lost` is unknown. */
function script(call: ScriptedCall): ScriptedReply {
  const { subject, agent, round } = call;
  if (subject.endsWith("lost")) return "Hard to say.";
  if (subject.endsWith("fine")) return "benign";
  if (subject.endsWith("split")) return agent === "abductive" ? "vulnerable" : "benign";
  if (agent === "inductive" && round === 0)
    return { explanation: "Callers are careful.", verdict: "benign", lines: [1] };
  const lines = agent === "deductive" ? [3, 4, 99] : [4];
  return { explanation: `Unbounded, says ${agent} in round ${round}.`, verdict: "vulnerable", cwe: ["CWE-787"], lines };
}

export async function scanRun(
  files: Record<string, string> = { "a.c": COPY, "b.c": OTHERS },
  answer: (call: ScriptedCall) => ScriptedReply = script,
  options: object = {},
): Promise<string> {
  const out = join(folderWith(), "scanned");
  await scan([folderWith(files)], { ...quiet, ...options, model: new ScriptedModel(answer), out });
  return out;
}

/** Right on every pair but the first, both of whose halves it calls vulnerable. */
export async function evalRun(pairs: number, options: object = {}): Promise<string> {
  const out = join(folderWith(), "bench");
  const model = new ScriptedModel((call) => (/HALF_ONE|get0\(/.test(promptOf(call)) ? "vulnerable" : "benign"));
  await evaluate(pairsFile(pairs), { ...quiet, ...options, model, out });
  return out;
}

export async function pageFor(...runs: string[]): Promise<string> {
  return (await report(runs, { output: join(folderWith(), "page.html") })).file;
}

export function unpacked(base64: string): string {
  const { pieces, steps } = JSON.parse(gunzipSync(Buffer.from(base64, "base64")).toString()) as Packed;
  let place = -1;
  return steps
    .map((step) => {
      place += step;
      return pieces[place];
    })
    .join("");
}

/** What a page holds, read without a browser. */
export function contentOf(file: string): { index: ReportIndex; debates: Debate[] } {
  const elements = readFileSync(file, "utf8").matchAll(/octet-stream" id="([\w-]+)">([^<]*)</g);
  const data = new Map(Array.from(elements, ([, id, text = ""]) => [id, JSON.parse(unpacked(text))]));
  const index = data.get("index") as ReportIndex;
  const rows = index.runs.flatMap((run) => run.rows);
  return { index, debates: rows.map(({ at: [chunk, position] }) => data.get(`chunk-${chunk}`)[position]) };
}
