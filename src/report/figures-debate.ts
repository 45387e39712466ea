import type { DebateAnalysis } from "../eval/analysis/debate.js";
import type { Findings, Region } from "../eval/analysis/overlap.js";
import { influenceTable } from "../eval/analysis/tables.js";
import { ratio } from "../eval/metrics/intervals.js";
import type { Figures } from "../eval/metrics/score.js";
import { number } from "../io/wording.js";
import type { Bar, Key } from "./figures-data.js";
import { type Draft, mainMetricOf } from "./figures-draft.js";

/** The score of a debate that ends with `round`. */
export interface RoundScore {
  readonly round: number;
  readonly onDeadlock: string;
  readonly score: Figures;
}

const MOST_REGIONS = 16;

export function roundsFigure(points: readonly RoundScore[], note: string): Draft | undefined {
  if (new Set(points.map(({ round }) => round)).size < 2) return undefined;
  const { title, coin, coinKey, of } = mainMetricOf(points.map(({ score }) => score));
  const rules = [...new Set(points.map(({ onDeadlock }) => onDeadlock))].sort();
  const ordered = points.toSorted((a, b) => a.round - b.round);
  const series = rules.map((rule) =>
    ordered.filter(({ onDeadlock }) => onDeadlock === rule).map(({ round, score }) => ({ x: round, ...of(score) })),
  );
  return {
    id: "rounds",
    title: `${title} by round`,
    reading: "Each line is one rule for deadlocks, with 95% intervals; it rises where another round of debate helps.",
    legend: [...rules.map((rule): Key => ({ mark: "series", label: `Deadlock: ${rule}` })), coinKey],
    charts: [{ kind: "lines", x: "Rounds of debate (0: the openings alone)", y: title, reference: coin, series }],
    notes: [note],
    table: [
      ["Deadlock rule", "Rounds", title],
      ...ordered.map(({ round, onDeadlock, score }) => [onDeadlock, round, of(score)]),
    ],
  };
}

function regionName({ agents }: Region, panel: number): string {
  if (agents.length === 0) return "No agent";
  if (agents.length === panel) return "Every agent";
  return agents.length === 1 ? `${agents[0]} only` : agents.join(" + ");
}

export function overlapFigure({ agents, debate }: DebateAnalysis): Draft | undefined {
  if (!debate || debate.overlap.length === 0) return undefined;
  const { overlap, unopened } = debate;
  const size = ({ vulnerable, benign }: Region): number => vulnerable.opened + benign.opened;
  const largest = new Set(overlap.toSorted((a, b) => size(b) - size(a)).slice(0, MOST_REGIONS));
  const bar = ({ opened, reported }: Findings, tone: Bar["tone"]): Bar => ({
    value: opened,
    part: reported,
    text: number(opened),
    tone,
  });
  const rows = overlap
    .filter((region) => largest.has(region))
    .map((region) => ({
      label: regionName(region, agents.length),
      bars: [bar(region.vulnerable, "right"), bar(region.benign, "wrong")],
    }));
  return {
    id: "overlap",
    title: "Overlap of the agents' findings",
    reading: "Each row counts the functions that exactly those agents flagged in their openings, split by the truth.",
    legend: [
      { mark: "solid", label: "Reported as vulnerable in the end" },
      { mark: "outline", label: "Not reported" },
    ],
    charts: [{ kind: "bars", columns: ["Vulnerable functions", "Benign functions"], rows }],
    notes: [
      ...(overlap.length > MOST_REGIONS ? [`The ${MOST_REGIONS} largest of ${overlap.length} groups are drawn.`] : []),
      ...(unopened > 0 ? [`Left out for want of an opening: ${number(unopened)}.`] : []),
    ],
    table: [
      ["Flagged by", "Vulnerable", "Vulnerable, reported", "Benign", "Benign, reported"],
      ...overlap.map((region) => [
        regionName(region, agents.length),
        ...[region.vulnerable, region.benign].flatMap(({ opened, reported }) => [opened, reported]),
      ]),
    ],
  };
}

export function influenceFigure({ agents, influence }: DebateAnalysis): Draft | undefined {
  if (influence.every(({ chances }) => chances === 0)) return undefined;
  const { columns, rows } = influenceTable(influence);
  const cells = influence.map(({ agent, toward, chances, rightly, wrongly }) => ({
    row: agents.indexOf(agent),
    column: agents.indexOf(toward),
    share: ratio(rightly + wrongly, chances),
    details: chances === 0 ? [] : [`${rightly + wrongly} of ${chances}`, `${rightly} rightly`],
  }));
  return {
    id: "influence",
    title: "Who moved whom",
    reading: "A cell shows how often the row's agent took up the verdict of the column's agent after they disagreed.",
    legend: [{ mark: "shade", label: "Share of disagreements after which it moved, 0 to 100%" }],
    charts: [{ kind: "matrix", x: "Moved toward", names: agents, cells }],
    notes: ["A change counts toward every agent that was heard holding the new verdict. It shows order, not cause."],
    table: [columns, ...rows],
  };
}
