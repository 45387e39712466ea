import { digest, isRecord } from "../../core/json.js";
import { predictionsOf, UNFINISHED } from "../eval/about.js";
import { riskCurve } from "../eval/metrics/risk.js";
import { type EvalResult, evalResultOf } from "../eval/result.js";
import { hintNote, leakNote, missingRiskWarnings, predictionWarnings, samplesText } from "../eval/score/notes.js";
import { cellText } from "../io/tables/document.js";
import { count } from "../io/terminal/text.js";
import type { Run } from "../run/log/run.js";
import { budgetFigure } from "./figures-budget.js";
import { costFigure } from "./figures-cost.js";
import type { Figure, FigureData } from "./figures-data.js";
import { influenceFigure, overlapFigure, type RoundScore, roundsFigure } from "./figures-debate.js";
import type { Draft } from "./figures-draft.js";
import { riskFigures } from "./figures-risk.js";
import { comparedFigure, cweFigure, metricsFigure, pairsFigure } from "./figures-scores.js";
import { EDITED, isEdited } from "./warnings.js";

interface Benchmark {
  readonly name: string;
  readonly run: Run;
  readonly baseline?: boolean | undefined;
  readonly score: EvalResult;
  readonly warnings: readonly string[];
}

function warningsOf(run: Run, score: EvalResult): string[] {
  const decided = score.functions.unknown > 0 ? [...run.decisions()] : [];
  const undecided = decided.filter(({ decision }) => UNFINISHED.includes(decision.basis)).length;
  const leak = score.leakGuard && leakNote(score.leakGuard);
  return [
    ...(undecided > 0 ? [`The run is unfinished, with ${count(undecided, "function")} still to decide.`] : []),
    ...(isEdited(run) ? [EDITED] : []),
    ...(score.hint ? [hintNote(score.hint)] : []),
    ...(leak?.warning ? [leak.note] : []),
    ...predictionWarnings(score, score.unknownAsBenign).map(({ note }) => note),
    ...missingRiskWarnings(score).map(({ note }) => note),
  ];
}

/** A warning that several runs share is given once. */
function sharedWarnings(runs: readonly Benchmark[]): string[] {
  const mixed = new Set(runs.map(({ run }) => run.manifest.inputs.digest)).size > 1;
  return [
    ...(mixed ? ["The runs differ in their functions, and each is scored on its own."] : []),
    ...[...new Set(runs.flatMap(({ warnings }) => warnings))].map((warning) => {
      const names = runs.filter(({ warnings }) => warnings.includes(warning)).map(({ name }) => name);
      return `${names.length === runs.length ? "Every run" : names.join(", ")}: ${warning}`;
    }),
  ];
}

function subjectOf(heading: string, runs: readonly Benchmark[]): string {
  const samples = new Set(runs.map(({ score }) => samplesText(score.samples)));
  const models = new Set(runs.flatMap(({ run }) => run.manifest.roles.map(({ label }) => label)));
  return [heading, [...samples].join(" or "), [...models].join(", ")].filter(Boolean).join(" · ");
}

function finish(drafts: readonly (Draft | undefined)[], subject: string, warnings: readonly string[]): Figure[] {
  return drafts
    .filter((draft) => draft !== undefined)
    .map(({ notes = [], table, ...draft }) => ({
      ...draft,
      subject,
      notes,
      warnings,
      table: table.map((row) => row.map(cellText)),
    }));
}

/** Each run's score by round limit, if the runs differ only in `maxRounds` and `onDeadlock`. Otherwise empty. */
function roundScoresOf(runs: readonly Benchmark[]): RoundScore[] {
  const setups = new Set<string>();
  const points = new Map<string, RoundScore>();
  for (const { run, score } of runs) {
    const { config, inputs, knowledge, settings } = run.manifest;
    if (config?.protocol !== "debate" || !isRecord(config.debate)) return [];
    const { maxRounds: round, onDeadlock, ...debate } = config.debate;
    if (typeof round !== "number" || typeof onDeadlock !== "string") return [];
    setups.add(digest([{ ...config, debate }, run.manifest.roles, inputs, knowledge, settings]));
    points.set(`${round} ${onDeadlock}`, { round, onDeadlock, score });
  }
  return setups.size === 1 && points.size === runs.length ? [...points.values()] : [];
}

function figuresOfAll(runs: readonly Benchmark[]): Figure[] {
  const [budget, cost] = [budgetFigure(runs), costFigure(runs)];
  const drafts = [
    budget,
    pairsFigure(runs),
    comparedFigure(runs),
    roundsFigure(roundScoresOf(runs), "Each point is a run of its own, with that limit on rounds."),
    // Without prices, it would be the first figure again.
    cost?.title === budget?.title ? undefined : cost,
  ];
  return finish(drafts, subjectOf(count(runs.length, "run"), runs), sharedWarnings(runs));
}

function figuresOfOne(benchmark: Benchmark): Figure[] {
  const { name, run, score, warnings } = benchmark;
  const { debate: analysis, papers = [] } = score;
  const drafts = [
    pairsFigure([benchmark]),
    metricsFigure(score, papers),
    ...riskFigures(score, riskCurve([...predictionsOf(run)])),
    cweFigure(score),
    roundsFigure(analysis?.debate?.rounds ?? [], "Each point scores this run's replies as if it had ended there."),
    analysis && overlapFigure(analysis),
    analysis && influenceFigure(analysis),
  ];
  return finish(drafts, subjectOf(name, [benchmark]), warnings);
}

/** The figures of those runs that are benchmarks, each scored as its own command scored it. */
export function figureData(runs: readonly Pick<Benchmark, "name" | "run" | "baseline">[]): FigureData | undefined {
  const benchmarks = runs
    .filter(({ run }) => run.manifest.command === "eval")
    .map(({ name, run, baseline }): Benchmark => {
      const score = evalResultOf(run);
      return { name, run, baseline, score, warnings: warningsOf(run, score) };
    });
  if (benchmarks.length === 0) return undefined;
  return {
    together: benchmarks.length > 1 ? figuresOfAll(benchmarks) : [],
    runs: benchmarks.map((benchmark) => ({ name: benchmark.name, figures: figuresOfOne(benchmark) })),
  };
}
