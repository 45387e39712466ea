import type { ChatReply } from "../../core/chat.js";
import { sumTokens, TokenCounter, type Tokens } from "../eval/analysis/tokens.js";
import { dollars } from "../io/terminal/text.js";
import type { Run } from "../run/log/run.js";
import { costOf } from "../run/log/spending.js";
import type { Key } from "./figures-data.js";
import { type Draft, ESTIMATE_KEY, mainMetricOf } from "./figures-draft.js";
import type { NamedScore } from "./figures-scores.js";

interface Use extends Tokens {
  readonly cost: number | null;
}

interface Measure {
  readonly axis: string;
  readonly dollars?: boolean;
  readonly why?: string;
  of(use: Use): number;
}

/**
 * Tokens and cost of every reply that a run used. Its spending leaves out reused replies, so a study's later variants
 * would seem free.
 */
function useOf(run: Run): Use {
  const prices = new Map(run.manifest.roles.map(({ name, price }) => [name, price]));
  const counter = new TokenCounter();
  let cost: number | null = 0;
  for (const { steps } of run.reviews()) {
    for (const step of steps) {
      counter.add(step);
      if (step.kind !== "model" || step.value === undefined) continue;
      const price = costOf((step.value as ChatReply).usage, prices.get(step.place.agent));
      cost = cost === null || price === undefined ? null : cost + price;
    }
  }
  return { ...sumTokens(counter.cells([])), cost };
}

function measureOf(uses: readonly Use[]): Measure {
  if (uses.some(({ unmetered }) => unmetered > 0)) {
    const why = "Some replies came without their usage, so replies stand in for the cost.";
    return { axis: "Replies", why, of: ({ replies }) => replies };
  }
  const tokens = { axis: "Tokens", of: ({ input, output }: Use): number => input + output };
  if (uses.some(({ cost }) => cost === null)) {
    return { ...tokens, why: "A model's price is unknown, so tokens stand in for the cost." };
  }
  if (uses.every(({ cost }) => cost === 0)) {
    return { ...tokens, why: "The models are free, so tokens stand in for the cost." };
  }
  return { axis: "US dollars", dollars: true, of: ({ cost }) => cost ?? 0 };
}

export function costFigure(runs: readonly (NamedScore & { readonly run: Run })[]): Draft | undefined {
  const rows = runs
    .map(({ name, score, run }) => ({ name, score, use: useOf(run) }))
    .filter(({ use }) => use.replies > 0);
  if (rows.length < 2) return undefined;
  const { title, coin, coinKey, of } = mainMetricOf(rows.map(({ score }) => score));
  const measure = measureOf(rows.map(({ use }) => use));
  // For each function, so that runs of different sizes share an axis.
  const points = rows.map(({ score, use }) => ({ x: measure.of(use) / score.functions.total, ...of(score) }));
  const x = `${measure.axis} per function`;
  return {
    id: "cost",
    title: `${title} against ${measure.dollars ? "cost" : measure.axis.toLowerCase()}`,
    reading: "Each point is a run; higher and further left is better.",
    legend: [...rows.map(({ name }): Key => ({ mark: "letter", label: name })), ESTIMATE_KEY, coinKey],
    charts: [{ kind: "scatter", x, y: title, dollars: measure.dollars ?? false, reference: coin, points }],
    notes: [
      ...(measure.why ? [measure.why] : []),
      "Every reply that a run used is counted, even one that came from the cache or from another run.",
    ],
    table: [
      ["Run", title, "Functions", "Replies", "Tokens", "Cost"],
      ...rows.map(({ name, score, use: { replies, input, output, unmetered, cost } }) => [
        name,
        of(score),
        score.functions.total,
        replies,
        unmetered > 0 ? "unknown" : input + output,
        dollars(cost),
      ]),
    ],
  };
}
