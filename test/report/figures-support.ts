import { ScriptedModel } from "../../src/models/testing/index.js";
import type { Run } from "../../src/run/log/run.js";
import type { RunOptions } from "../../src/run/options.js";
import { startRun } from "../../src/run/start.js";
import { folderWith } from "../support/files.js";
import { AGENTS } from "../support/panel.js";

/** For each function, vulnerable and benign by turns, each round as a letter for each agent. */
const PLOT = [
  ["vvv"],
  ["bbb"],
  ["bbv", "vbv", "vvv"],
  ["vbb", "vvv"],
  ["vvb", "vvb", "vvb"],
  ["vbb", "vbb", "vbb"],
  ["vbv", "vvv"],
  ["bbb"],
];

interface Setting extends RunOptions {
  readonly command?: string;
  readonly leakGuard?: boolean;
  readonly functions?: number;
  /** The agents, in the order of the plot's letters. */
  readonly seats?: readonly string[];
}

/** Four pairs: correct, both vulnerable, both benign and correct. The first is CWE-787 and the rest CWE-125. */
export function plottedRun(setting: Setting = {}): Promise<Run> {
  const { command = "eval", leakGuard = true, functions = PLOT.length, seats = AGENTS, ...options } = setting;
  const model = new ScriptedModel(({ subject, agent, round }) =>
    PLOT[Number(subject)]?.[round]?.[seats.indexOf(agent)] === "v" ? "vulnerable" : "benign",
  );
  const items = Array.from({ length: functions }, (_, index) => ({
    subject: { id: String(index), code: `int f${index}(void) { return 0; }`, language: "c" as const, startLine: 1 },
    about: {
      pair: `p${index >> 1}`,
      label: index % 2 === 0,
      truth: { cwe: [index < 2 ? "CWE-787" : "CWE-125"] },
      fingerprints: [],
    },
  }));
  const work = { command, items, settings: { leakGuard } };
  return startRun(work, {
    out: folderWith(),
    notify: () => {},
    cache: false,
    ...(!options.models && { model }),
    ...options,
  });
}
