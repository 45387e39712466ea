import type { Estimate } from "../../run/estimate.js";
import type { Run } from "../../run/log/run.js";
import type { Spending } from "../../run/log/spending.js";
import { type EvalDetails, predictionsOf } from "../about.js";
import { sumTokens, TokenCounter } from "../analysis/tokens.js";
import { type JudgedScore, judgedScore } from "../judge/judged-score.js";
import type { Rulings } from "../judge/rulings.js";
import { type MetricName, type Score, scorePredictions } from "../metrics/score.js";
import type { JudgedFigureName, Plan, Variant } from "./definition.js";
import type { EqualCost } from "./equal-cost.js";

/** Replies, and the tokens that the service reported for them. */
export type Calls = Pick<Spending, "calls" | "inputTokens" | "outputTokens">;

/** One row of a study's table. */
export interface VariantResult {
  readonly name: string;
  /** Its run's folder, or `null` if it has none yet. */
  readonly run: string | null;
  /** Every function has a verdict and, with a judge, every finding a ruling. */
  readonly complete: boolean;
  readonly score: Score | null;
  /** Every reply that it used, including reused ones: what it would take as a separate run. */
  readonly used: Calls;
  readonly paid: Spending | null;
  /** The paper's figures, as fractions, if the dataset and preset are the paper's. */
  readonly paper?: Partial<Record<MetricName, number>>;
  /** Likewise, the paper's figures after its judge. */
  readonly paperJudged?: Partial<Record<JudgedFigureName, number>>;
  /** With `judge`: its figures after the rulings. The judge's calls are in here, and in no other sum. */
  readonly judged?: JudgedScore;
  /** In a dry run, what it would take by itself. */
  readonly estimate?: Estimate | null;
}

/** What `study` gives, and `vulmoot study --format json` prints. */
export interface StudyResult {
  readonly name: string;
  /** `null` for a dry run. */
  readonly folder: string | null;
  readonly complete: boolean;
  readonly variants: readonly VariantResult[];
  /** With baselines or `threshold`: score against tokens, and the paired tests. */
  readonly equalCost?: EqualCost;
  /** What the study has paid for, over all its attempts. */
  readonly made: Calls & Pick<Spending, "cost">;
  /** The sum of the variants' `used`. */
  readonly separately: Calls;
  readonly leakGuard: boolean;
  /** Where the variants' `paper` figures are from, and what this study ran with in the paper's place. */
  readonly paper?: { readonly source: string; readonly ours: string };
}

function sumOf(parts: readonly Calls[]): Calls {
  const total = (key: keyof Calls): number => parts.reduce((sum, part) => sum + part[key], 0);
  return { calls: total("calls"), inputTokens: total("inputTokens"), outputTokens: total("outputTokens") };
}

/** The calls, tokens and cost of all the parts. The cost is unknown if any part's is. */
export function totalOf(parts: readonly StudyResult["made"][]): StudyResult["made"] {
  const cost = parts.some(({ cost }) => cost === null) ? null : parts.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  return { ...sumOf(parts), cost };
}

function usedBy(run: Run): Calls {
  const counter = new TokenCounter();
  for (const { steps } of run.reviews()) for (const step of steps) counter.add(step);
  const { replies, input, output } = sumTokens(counter.cells([]));
  return { calls: replies, inputTokens: input, outputTokens: output };
}

function paperFigures(
  { paper }: Plan,
  figures: Readonly<Record<string, number>> | undefined,
  { manifest }: Run,
): Record<string, number> | undefined {
  const { datasets } = manifest.details as unknown as EvalDetails;
  if (!paper || !figures || !datasets.every(({ format }) => format === paper.dataset)) return undefined;
  if (paper.presets && !paper.presets.includes(String(manifest.config?.preset))) return undefined;
  return Object.fromEntries(
    Object.entries(figures).map(([name, percent]) => [name, Number((percent / 100).toFixed(6))]),
  );
}

export function notStarted(name: string): VariantResult {
  return { name, run: null, complete: false, score: null, used: sumOf([]), paid: null };
}

export function variantResult(plan: Plan, variant: Variant, run: Run | undefined, rulings?: Rulings): VariantResult {
  if (!run) return notStarted(variant.name);
  const unknownAsBenign = run.manifest.details.unknownAsBenign === true;
  const score = scorePredictions(predictionsOf(run), { unknownAsBenign });
  const judged = rulings && judgedScore(run, rulings, { unknownAsBenign });
  return {
    name: variant.name,
    run: run.folder,
    complete: score.functions.unknown === 0 && !judged?.unruled,
    score,
    used: usedBy(run),
    paid: run.spending(),
    paper: paperFigures(plan, variant.paper, run),
    paperJudged: paperFigures(plan, variant.paperJudged, run),
    judged,
  };
}

function setupOf(runs: readonly Run[]): string {
  const list = (pick: (manifest: Run["manifest"]) => unknown[]): string =>
    [...new Set(runs.flatMap(({ manifest }) => pick(manifest)).flat())].join(", ");
  const key = ({ config }: Run["manifest"], section: string, name: string): unknown[] => [
    (config?.[section] as Record<string, unknown> | undefined)?.[name],
  ];
  // Every variant has the same data.
  const [first, ...more] = (runs[0]?.manifest.details as EvalDetails | undefined)?.datasets ?? [];
  return [
    `data ${first?.name}${more.length > 0 ? ` and ${more.length} more` : ""}`,
    `models ${list(({ roles }) => roles.map(({ label }) => label))}`,
    `${list((manifest) => key(manifest, "retrieval", "mode"))} retrieval`,
    `rules ${list((manifest) => key(manifest, "knowledge", "rules"))}`,
    `precedents ${list((manifest) => key(manifest, "knowledge", "pairs"))}`,
    `leak guard ${list(({ settings }) => [settings.leakGuard ? "on" : "off"])}`,
  ].join("; ");
}

export function studyResult(
  plan: Plan,
  variants: readonly VariantResult[],
  { folder, runs, leakGuard }: Pick<StudyResult, "folder" | "leakGuard"> & { readonly runs: readonly Run[] },
): StudyResult {
  const hasPaper = variants.some(({ paper, paperJudged }) => paper ?? paperJudged);
  return {
    name: plan.name,
    folder,
    complete: variants.every(({ complete }) => complete),
    variants,
    made: totalOf(variants.flatMap(({ paid }) => paid ?? [])),
    separately: sumOf(variants.map(({ used }) => used)),
    leakGuard,
    paper: plan.paper && hasPaper ? { source: plan.paper.source, ours: setupOf(runs) } : undefined,
  };
}
