import * as Plot from "@observablehq/plot";
import type { CurveChart, LineChart, Ranged, ScatterChart } from "../../figures-data.js";
import { BACKGROUND, BASELINE, MUTED, percent, REFERENCE, seriesStyle, TEXT_COLOUR, TONES } from "./style.js";
import { letterOf } from "./text.js";

const MARGINS = { marginTop: 28, marginRight: 20, marginBottom: 42, marginLeft: 42 };

/** A plot with the score upward. */
function scorePlot(
  { x, y, reference }: Pick<LineChart, "x" | "y" | "reference">,
  points: readonly Ranged[],
  width: number,
  along: Plot.AxisXOptions,
): Plot.PlotOptions & { height: number; marks: Plot.Markish[]; top: number } {
  const highest = Math.max(reference ?? 0, ...points.map(({ high }) => high ?? 0));
  const top = Math.min(1, Math.ceil(highest * 10 + 0.2) / 10);
  const axis = { color: MUTED, labelArrow: "none" } as const;
  return {
    width,
    height: Math.round(Math.min(320, Math.max(250, width * 0.55))),
    ...MARGINS,
    top,
    y: { domain: [0, top] },
    marks: [
      Plot.gridY({ ticks: 5, strokeOpacity: 0.12 }),
      Plot.axisY({ ...axis, ticks: 5, tickSize: 0, tickFormat: (tick: number) => percent(tick), label: y }),
      Plot.axisX({ ...axis, label: x, labelAnchor: "center", labelOffset: 36, ...along }),
      Plot.ruleY([0], { stroke: MUTED }),
      Plot.ruleY([reference], REFERENCE),
    ],
  };
}

export function lineChart(chart: LineChart, width: number): Plot.PlotOptions {
  const all = chart.series.flat();
  const rounds = [...new Set(all.map(({ x }) => x))];
  const { marks, top: _, ...plot } = scorePlot(chart, all, width, { ticks: rounds, tickFormat: "d" });
  const lines = chart.series.flatMap((points, index) => {
    const { colour, symbol, dashes } = seriesStyle(index);
    // Rules often score alike, and would hide each other.
    const at = { x: "x", dx: (index - (chart.series.length - 1) / 2) * 10 };
    return [
      Plot.ruleX(points, { ...at, y1: "low", y2: "high", stroke: colour, strokeOpacity: 0.6 }),
      Plot.line(points, { ...at, y: "value", stroke: colour, strokeWidth: 2, strokeDasharray: dashes }),
      Plot.dot(points, { ...at, y: "value", fill: colour, symbol, r: 4.5 }),
    ];
  });
  return { ...plot, x: { type: "linear", inset: 26 }, marks: [...marks, ...lines] };
}

export function curveChart(chart: CurveChart, width: number): Plot.PlotOptions {
  const along = { ticks: 5, tickFormat: (tick: number): string => percent(tick) };
  const { marks, top: _, ...plot } = scorePlot(chart, [{ value: 1, low: 1, high: 1 }], width, along);
  const { colour } = seriesStyle(0);
  const curve = chart.stepped ? "step-before" : "linear";
  return {
    ...plot,
    x: { domain: [0, 1] },
    marks: [
      ...marks,
      Plot.line([...chart.chance.entries()], REFERENCE),
      Plot.line(chart.points, { x: "x", y: "y", curve, stroke: colour, strokeWidth: 2 }),
      Plot.dot(chart.points.slice(1), { x: "x", y: "y", fill: colour, r: 2 }),
    ],
  };
}

export function scatterChart(chart: ScatterChart, width: number): Plot.PlotOptions {
  const { points, dollars } = chart;
  const format = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
  const tickFormat = (tick: number): string => `${dollars ? "$" : ""}${format.format(tick)}`;
  const { marks, top, ...plot } = scorePlot(chart, points, width, { ticks: width < 440 ? 3 : 6, tickFormat });
  const right = (Math.max(...points.map(({ x }) => x)) || 1) * 1.15;

  // Points too close to be lettered apart share one label.
  const across = (width - MARGINS.marginLeft - MARGINS.marginRight) / right;
  const up = (plot.height - MARGINS.marginTop - MARGINS.marginBottom) / top;
  const labels: { x: number; y: number; letters: string[] }[] = [];
  for (const [index, { x, value: y }] of points.entries()) {
    if (y === null) continue;
    const near = labels.find((other) => Math.abs(other.x - x) * across < 16 && Math.abs(other.y - y) * up < 14);
    if (near) near.letters.push(letterOf(index));
    else labels.push({ x, y, letters: [letterOf(index)] });
  }
  const baselines = points.filter(({ baseline }) => baseline);
  const others = points.filter(({ baseline }) => !baseline);
  const interval = { x: "x", y1: "low", y2: "high", strokeOpacity: 0.6 };
  return {
    ...plot,
    x: { domain: [0, right] },
    marks: [
      ...marks,
      Plot.ruleX(baselines, { ...interval, stroke: BASELINE.fill }),
      Plot.line(baselines, { x: "x", y: "value", sort: "x", stroke: BASELINE.fill, strokeWidth: 2 }),
      Plot.dot(baselines, { x: "x", y: "value", ...BASELINE }),
      Plot.ruleX(others, { ...interval, stroke: TONES.right }),
      Plot.dot(others, { x: "x", y: "value", r: 4, fill: TONES.right }),
      Plot.text(labels, {
        x: "x",
        y: "y",
        text: ({ letters }: (typeof labels)[number]) => letters.join(", "),
        dx: 5,
        dy: -11,
        textAnchor: "start",
        fontWeight: "bold",
        fill: TEXT_COLOUR,
        stroke: BACKGROUND,
      }),
    ],
  };
}
