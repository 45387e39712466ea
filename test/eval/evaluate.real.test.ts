import { expect, it, onTestFinished } from "vitest";
import { analyseDebate } from "../../src/eval/analysis/debate.js";
import type { Figures } from "../../src/eval/metrics/score.js";
import { evaluate, loadRun } from "../../src/index.js";
import { dataPath } from "../support/files.js";
import { startRecordedEndpoint } from "../support/recorded.js";
import { pairsFile, quiet } from "./benchmarks.js";

/** The pair cells by Vul-RAG's authors' own reading of their published replies. */
const PUBLISHED = {
  debate: [93, 130, 289, 74],
  vote: [75, 316, 127, 68],
  deductive: [105, 275, 99, 107],
  inductive: [69, 322, 137, 58],
  abductive: [99, 271, 138, 78],
};
/** Three replies have a mangled tag, and the authors misread two more. */
const ODD_REPLIES = 5;

it("gives PairVul's published counts for the debate, the vote and each agent, from one run", async () => {
  const endpoint = await startRecordedEndpoint();
  onTestFinished(() => endpoint.close());
  const result = await evaluate(dataPath("pairvul", "test"), { ...quiet, ...(endpoint.config as object) });
  const { debate } = analyseDebate(await loadRun(result.run as string)) ?? {};
  const scores: Record<string, Pick<Figures, "pairs"> | undefined> = {
    debate: result,
    vote: debate?.vote.score,
    ...Object.fromEntries(debate?.openings.map(({ agent, score }) => [agent, score]) ?? []),
  };
  for (const [name, published] of Object.entries(PUBLISHED)) {
    const { total, correct, bothVulnerable, bothBenign, reversed, unknown } = (scores[name] as Figures).pairs;
    const cells = [correct, bothVulnerable, bothBenign, reversed];
    const gaps = cells.map((cell, index) => Math.abs(cell - (published[index] as number)));
    expect(total, name).toBe(586);
    expect(Math.max(...gaps, unknown), `${name}: ${cells}, ${unknown} unknown`).toBeLessThanOrEqual(ODD_REPLIES);
  }
}, 600_000);

it("runs two pairs through a real small model", async () => {
  const model = { provider: "embedded", name: "HuggingFaceTB/SmolLM2-135M-Instruct", maxTokens: 48 } as const;
  const panel = { agents: { deductive: null, inductive: null } };
  const result = await evaluate(pairsFile(2), { ...quiet, ...panel, model });
  expect(result.pairs).toMatchObject({ total: 2, unknown: 0 });
  expect(result.spending?.calls).toBeGreaterThanOrEqual(4);
  expect(result.spending?.outputTokens).toBeGreaterThan(0);
}, 600_000);
