import { join } from "node:path";
import { expect, test } from "vitest";
import { replay, scan } from "../../../src/index.js";
import { fileWith, quiet } from "../../eval/benchmarks.js";
import { folderWith } from "../../support/files.js";

const model = { provider: "embedded", name: "HuggingFaceTB/SmolLM2-135M-Instruct", maxTokens: 128 } as const;

/** Few rounds and look-ups, since this shows only that a real model's replies crash nothing. */
const PRESETS: [preset: string, set: string[]][] = [
  ["basic", []],
  ["jitvul", ["agents.analyst.maxToolCalls=1"]],
  ["mavul", ["agents.analyst.maxToolCalls=1", "mavul.maxRounds=2"]],
  ["gptlens", []],
  ["vultrial", ["vultrial.maxRounds=1"]],
  ["vul-rag", ["agents.vul-rag.top=1"]],
  ["default", ["debate.maxRounds=1", "debate.report=false", "agents.deductive.top=1"]],
];

test.each(PRESETS)(
  "%s runs on a real small model, and replays",
  async (preset, set) => {
    const out = join(folderWith(), "run");
    const file = fileWith("a.c", "void greet(char *name) {\n  char line[8];\n  strcpy(line, name);\n}\n");
    const { results } = await scan(file, { ...quiet, preset, set, model, out });
    const run = await replay(out);
    const turns = Array.from(
      run.turns(),
      ({ agent, opinion, failure }) => `${agent} ${opinion?.verdict ?? failure?.reason}`,
    );
    console.log(`${preset}: ${results[0]?.verdict} (${results[0]?.basis}); ${turns.join(", ")}`);
    expect(results).toHaveLength(1);
    // So small a model may fail to give an answer, but each call must have come back.
    expect(["consensus", "deadlock", "last-answer", "score", "board", "unreadable"]).toContain(results[0]?.basis);
    expect(run.spending().calls).toBeGreaterThan(0);
  },
  600_000,
);
