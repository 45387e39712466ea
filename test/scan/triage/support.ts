import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ScriptedCall, ScriptedModel } from "../../../src/models/testing/index.js";
import { type TriageOptions, triage } from "../../../src/scan/triage/triage.js";
import { folderWith } from "../../support/files.js";
import type { ServiceRequest } from "../../support/service.js";

export const SOURCE = `#define SIZE 8
char table[SIZE];

int first(const char *p)
{
  if (!p) return 0;
  return *p;
}

void put(int at)
{
  table[at] = 1;
}
`;

export const at = (uri: string, startLine?: number, more = {}) => ({
  physicalLocation: { artifactLocation: { uri, ...more }, ...(startLine && { region: { startLine } }) },
});

export const alert = (text: string, location: object = at("a.c", 7), more = {}) => ({
  ...{ ruleId: "rule", message: { text }, locations: [location] },
  ...more,
});

export const logOf = (results: unknown[], run = {}) => ({
  version: "2.1.0",
  runs: [{ tool: { driver: { name: "lint" } }, results, ...run }],
});

/** Calls an alert true if its message starts with "true". It cites the alert's line. */
export function replyTo(prompt: string): string {
  const verdict = /^Message: true/m.test(prompt) ? "vulnerable" : "benign";
  const lines = [Number(/^Place: line (\d+)/m.exec(prompt)?.[1] ?? 1)];
  return JSON.stringify({ explanation: "As the line shows.", verdict, risk: verdict === "benign" ? 5 : 90, lines });
}

export const promptOf = ({ messages }: ScriptedCall): string => messages.map(({ text }) => text).join("\n");
export const byMessage = ({ body }: Pick<ServiceRequest, "body">): string =>
  replyTo(body.messages.map(({ content }) => content).join("\n"));

/** A tree with `a.c`, and the log as `in.sarif`. `log` may be made from the tree's folder. */
export function treeWith(log: unknown, files = {}): { root: string; file: string } {
  const root = folderWith({ "a.c": SOURCE, ...files });
  const content = typeof log === "function" ? log(root) : log;
  const file = join(root, "in.sarif");
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  return { root, file };
}

/** Triages with one agent. The alerts and the prompts are in the order of the input. */
export async function triaged({ root, file }: ReturnType<typeof treeWith>, options: TriageOptions = {}) {
  const model = new ScriptedModel((call) => replyTo(promptOf(call)));
  const result = await triage(file, { root, model, preset: "basic", cache: false, notify: () => {}, ...options });
  const alerts = result.results.toSorted((a, b) => a.index - b.index);
  const prompts = alerts.map(({ id }) => model.calls.filter(({ subject }) => subject === id).map(promptOf)[0]);
  return { ...result, alerts, prompts, calls: model.calls };
}

type Loose = ReturnType<typeof JSON.parse>;

/** `output` less what a triage adds. A `properties` or `suppressions` that is then empty is as `input` had it. */
export function withoutAdditions(output: Loose, input: Loose): unknown {
  const runs = output.runs.map((run: Loose, runIndex: number) => {
    const results = run.results?.map((result: Loose, index: number) => {
      const plain = structuredClone(result);
      delete plain.properties?.vulmoot;
      if (plain.suppressions?.at(-1)?.properties?.vulmoot) plain.suppressions.pop();
      const given = input.runs[runIndex].results[index];
      for (const key of ["properties", "suppressions"]) {
        if (given[key] || Object.keys(plain[key] ?? {}).length > 0) continue;
        if (key in given) plain[key] = given[key];
        else delete plain[key];
      }
      return plain;
    });
    return results ? { ...run, results } : run;
  });
  return { ...output, runs };
}
