// One run of each kind that the page has a part for. `text` goes wherever a user or a model could put some.
import { join } from "node:path";
import { START } from "@langchain/langgraph";
import { createPanel, createReviewGraph, lastWord, scan, study, triage } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/scripted-model.js";
import { pairsFile, promptOf, quiet } from "../eval/benchmarks.js";
import { commit, fn, repository } from "../scan/support.js";
import { alert, at, logOf, treeWith } from "../scan/triage/support.js";
import { folderWith } from "../support/files.js";
import { scanRun } from "./runs.js";

const ONE = { "a.c": "void copy(char *name)\n{\n  char buffer[8];\n  strcpy(buffer, name);\n}\n" };
const outFor = (name: string): string => join(folderWith(), name);

/** The architect objects once, and the analyst then finds the flaw. */
export function mavulRun(): Promise<string> {
  return scanRun(
    ONE,
    ({ agent, round }) => {
      if (agent === "analyst")
        return { explanation: "It copies a name.", verdict: round === 0 ? "benign" : "vulnerable" };
      return { explanation: "Nothing bounds the copy.", verdict: "vulnerable", agrees: round > 0 };
    },
    { preset: "mavul" },
  );
}

/** The first item's cause is absent, which is said only when asked again. The second's is there without its fix. */
export function vulRagRun(): Promise<string> {
  const answers = ["no", "yes", "no"].map((answer) => ({ explanation: "So it is.", answer, lines: [4] }));
  const replies = [{ purpose: "Copies." }, { behaviour: "1. Copies." }, "Perhaps.", ...answers];
  return scanRun(ONE, () => replies.shift() ?? "", { preset: "vul-rag" });
}

/** A user's graph asks its one agent twice in the opening round. */
export async function twiceAskedRun(): Promise<string> {
  const replies = [
    { explanation: "At first sight.", verdict: "benign", lines: [3] },
    { explanation: "On a second look.", verdict: "vulnerable", lines: [4] },
  ];
  const [agent] = await createPanel({ preset: "basic", model: new ScriptedModel(() => replies.shift() ?? "") });
  const graph = createReviewGraph()
    .addNode("ask", async (state, config) => {
      const turns = [await agent.open(state, config), await agent.open(state, config)];
      return { turns, decision: lastWord(turns, "last") };
    })
    .addEdge(START, "ask")
    .compile();
  const out = outFor("twice");
  await scan([folderWith(ONE)], { ...quiet, graph, out });
  return out;
}

/** `plain` is screened out, and `split` stays divided. */
export function ruledRun(debate: object, agents: object = {}): Promise<string> {
  return scanRun(
    { "a.c": fn("plain") + fn("split", "return 8 / n;") },
    ({ subject, agent }) =>
      subject.endsWith("plain") || agent === "deductive"
        ? { explanation: "No input reaches a fault.", verdict: "benign", risk: 5 }
        : { explanation: "It divides by n.", verdict: "vulnerable", risk: 80, severity: "medium", lines: [7] },
    { debate: { report: false, ...debate }, agents },
  );
}

/** The change takes a check out of `get`, raises a macro that it uses, edits `old` and removes `gone`. */
export async function changeRun(text: string): Promise<string> {
  const source = (limit: number, check: string, rest: string): string =>
    `#define LIMIT ${limit}\nchar table[8];\n${fn("get", `${check}return table[n % LIMIT];`)}${rest}`;
  const [home, out] = [process.cwd(), outFor("change")];
  const model = new ScriptedModel(({ subject }) => ({
    ...{ explanation: "It reads past the table.", verdict: "vulnerable", cwe: ["CWE-125"], lines: [5], fix: text },
    ...(subject.endsWith("get")
      ? { risk: 90, severity: "high", introduced: "yes" }
      : { risk: 95, severity: "low", introduced: "no" }),
  }));
  try {
    const check = `if (n < 0) return puts('${text}');\n  `;
    repository({ "a.c": source(8, check, fn("old", "return 1 / n;") + fn("gone")) });
    commit({ "a.c": source(80, "", fn("old", "return 2 / n;")) });
    await scan([], { ...quiet, diff: "main", onlyIntroduced: true, debate: { report: false }, model, out });
  } finally {
    process.chdir(home);
  }
  return out;
}

/** Alerts that are confirmed, dismissed, called false with no line cited, and in a file that isn't there. */
export async function triageRun(text: string): Promise<string> {
  const steps = [10, 12].map((line) => ({ location: { ...at("a.c", line), message: { text } } }));
  const codeFlows = [{ threadFlows: [{ locations: steps }] }];
  const { root, file } = treeWith(
    logOf([
      alert(`at is not checked. ${text}`, at("a.c", 12), { ruleId: `bounds ${text}`, codeFlows }),
      alert("p may be null.", at("a.c", 7)),
      alert("p may be freed.", at("a.c", 6)),
      alert(text, at("gone.c", 1)),
    ]),
  );
  const model = new ScriptedModel((call) => {
    const prompt = promptOf(call);
    if (prompt.includes("at is not checked"))
      return { explanation: "Nothing bounds it.", verdict: "vulnerable", lines: [12] };
    return { explanation: "It is checked.", verdict: "benign", lines: prompt.includes("p may be null") ? [6] : [] };
  });
  const out = outFor("alerts");
  await triage(file, { ...quiet, root, model, debate: { report: false }, out });
  return out;
}

/** The agent that the baselines sample sees no flaw, and the others see each. */
export async function budgetStudy(options: object = {}): Promise<string> {
  const model = new ScriptedModel((call) => {
    const sees = promptOf(call).includes("HALF_ONE") && (call.round > 0 || !call.agent.startsWith("abductive"));
    return { explanation: "Because.", verdict: sees ? "vulnerable" : "benign", risk: sees ? 90 : 30 };
  });
  const out = outFor("budget");
  await study("budget", pairsFile(6), { ...quiet, ...options, model, out });
  return out;
}
