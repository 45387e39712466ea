import * as Plot from "@observablehq/plot";
import type { BarChart, IntervalChart } from "../../figures-data.js";
import { LINE, label, MUTED, paperStyle, percent, REFERENCE, strip, TONES } from "./style.js";
import { clean, widthOf, wrap } from "./text.js";

/** Below this width, a row's name stands above its marks and not beside them. */
const NARROW = 440;

interface Rows {
  readonly left: number;
  readonly bottom: number;
  /** Half the height that a row's marks may take. */
  readonly reach: number;
  readonly names: Plot.Markish[];
  /** The middle of a row's marks. */
  y(row: number): number;
}

/** `aligned` holds the names of every row in the figure, so that its charts start at one edge. */
function layRows(names: readonly string[], aligned: readonly string[], width: number, top: number): Rows {
  const narrow = width < NARROW;
  const room = narrow ? width : Math.min(width * 0.3, Math.max(...aligned.map((name) => widthOf(clean(name)))) + 1);
  const texts = names.map((name) => wrap(name, room, { most: narrow ? 1 : 2 }));
  const step = narrow ? 38 : texts.some((lines) => lines.length > 1) ? 35 : 28;
  const y = (row: number): number => top + row * step + (narrow ? 26 : step / 2);
  return {
    left: narrow ? 1 : room + 18,
    bottom: top + names.length * step,
    reach: narrow ? 10.5 : step / 2,
    names: texts.map((lines, row) =>
      label(lines.join("\n"), 0, y(row) - (narrow ? 18 : 0), { title: () => clean(names[row] ?? "") }),
    ),
    y,
  };
}

export function barChart({ columns, rows }: BarChart, width: number): Plot.PlotOptions {
  const names = rows.map((row) => row.label);
  const { left } = layRows(names, names, width, 0);
  const columnWidth = (width - left) / columns.length;
  const headings = columns.map((column) => wrap(column, columnWidth - 12, { most: 3, size: 11 }));
  const top = Math.max(...headings.map((lines) => lines.length)) * LINE + 4;
  const { bottom, reach, y, names: nameMarks } = layRows(names, names, width, top);

  const all = rows.flatMap(({ bars }) => bars);
  const most = Math.max(...all.flatMap(({ value, reference = 0 }) => [value, reference])) || 1;
  const room = Math.max(8, columnWidth - Math.max(...all.map(({ text }) => widthOf(text))) - 18);
  const bars = rows.flatMap((row, index) =>
    row.bars.map(({ value, part = value, reference, text, tone }, column) => {
      const at = (amount: number): number => left + column * columnWidth + (amount / most) * room;
      const [end, line] = [at(value), reference === undefined ? undefined : at(reference)];
      // A bar's label moves past the dashed line if it would overlap it.
      const after = line !== undefined && line > end && line < end + widthOf(text) + 8 ? line : end;
      return { start: at(0), solid: at(part), end, line, after, text, colour: TONES[tone], y: y(index) };
    }),
  );
  type Placed = (typeof bars)[number];
  const band = (half: number) => ({ y1: (bar: Placed) => bar.y - half, y2: (bar: Placed) => bar.y + half });
  return strip(width, bottom + 2, [
    ...headings.map((lines, column) =>
      label(lines.join("\n"), left + column * columnWidth, top - 8, {
        lineAnchor: "bottom",
        fontSize: 11,
        fill: MUTED,
      }),
    ),
    ...nameMarks,
    Plot.rect(bars, { x1: "start", x2: "solid", ...band(7), fill: "colour" }),
    Plot.rect(bars, { x1: "start", x2: "end", ...band(7), stroke: "colour" }),
    Plot.ruleX(bars, { x: "line", ...band(reach), ...REFERENCE }),
    Plot.text(bars, { x: "after", y: "y", text: "text", dx: 4, textAnchor: "start" }),
  ]);
}

export function intervalChart(chart: IntervalChart, width: number, aligned: readonly string[]): Plot.PlotOptions {
  const { axis, signed } = chart;
  const { left, bottom, reach, y, names } = layRows(
    chart.rows.map((row) => row.label),
    aligned,
    width,
    4,
  );
  const rows = chart.rows.map((row, index) => ({ ...row, y: y(index) }));
  type Placed = (typeof rows)[number];
  const extent = roundExtent(Math.max(...rows.flatMap(({ low, high }) => [Math.abs(low ?? 0), Math.abs(high ?? 0)])));
  const points = (value: number, digits: number): string =>
    `${value > 0 ? "+" : ""}${(value * 100).toFixed(digits).replace("-", "−")}`;
  const shown = ({ value }: Placed): string =>
    value === null ? "n/a" : signed ? points(value, 1) : `${(value * 100).toFixed(1)}%`;
  const band = { y1: (row: Placed) => row.y - reach, y2: (row: Placed) => row.y + reach };
  const x = { domain: signed ? [-extent, extent] : [0, 1] };
  const ticks = signed ? [-1, -0.5, 0, 0.5, 1].map((part) => part * extent) : [0, 0.25, 0.5, 0.75, 1];
  const papers = Math.max(...rows.map((row) => row.papers?.length ?? 0));
  return {
    ...strip(width, bottom + 42, []),
    marginLeft: Math.max(left, 10),
    marginRight: 54,
    marginBottom: 42,
    x,
    marks: [
      ...ticks.map((tick) => Plot.ruleX(rows, { x: tick, ...band, strokeOpacity: 0.12 })),
      Plot.axisX(ticks, {
        tickFormat: (tick: number) => (signed ? points(tick, 0) : percent(tick)),
        label: axis,
        labelAnchor: "center",
        labelArrow: "none",
        labelOffset: 36,
        color: MUTED,
      }),
      byPixel(strip(width, bottom, names)),
      Plot.ruleX(rows, { x: "reference", ...band, ...REFERENCE }),
      Plot.ruleY(rows, { y: "y", x1: "low", x2: "high", stroke: TONES.right, strokeWidth: 2 }),
      ...Array.from({ length: papers }, (_, paper) =>
        Plot.dot(rows, { x: (row: Placed) => row.papers?.[paper], y: "y", ...paperStyle(paper) }),
      ),
      Plot.dot(rows, { x: "value", y: "y", r: 4, fill: TONES.right }),
      Plot.text(rows, { y: "y", text: shown, frameAnchor: "right", dx: 52 }),
    ],
  };
}

/** The smallest round axis limit that covers `extent`, and whose half is a whole number of points too. */
function roundExtent(extent: number): number {
  return [0.04, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8].find((reach) => reach >= extent) ?? 1;
}

/** Embeds a pixel-positioned plot in another plot, whatever that one's scales. */
function byPixel(options: Plot.PlotOptions): Plot.Markish {
  return () => {
    const group = document.createElementNS("http://www.w3.org/2000/svg", "g");
    group.append(...Plot.plot(options).querySelectorAll(":scope > g"));
    return group;
  };
}
