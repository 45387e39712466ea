import * as Plot from "@observablehq/plot";
import type { Chart, Figure } from "../../figures-data.js";
import { curveChart, lineChart, scatterChart } from "./axes.js";
import { legendStrip } from "./legend.js";
import { matrixChart } from "./matrix.js";
import { barChart, intervalChart } from "./rows.js";
import { BACKGROUND, FONT, FONT_SIZE, label, MUTED, strip, TEXT_COLOUR } from "./style.js";
import { clean, wrap } from "./text.js";

const GAP = 8;
const SAVED = { width: 640, padding: 16 };
/** A saved file has no page around it, and is meant for white paper whatever the theme. */
const PRINTED = new Map([
  [TEXT_COLOUR, "#1a1a1a"],
  [MUTED, "#555b63"],
  [BACKGROUND, "#ffffff"],
]);

type Part = readonly [name: string, options: Plot.PlotOptions];

function svgElement(name: string, attributes: Record<string, string | number> = {}): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

function plotOf(chart: Chart, { charts }: Figure, width: number): Plot.PlotOptions {
  switch (chart.kind) {
    case "bars":
      return barChart(chart, width);
    case "intervals": {
      const names = charts.flatMap((other) => (other.kind === "intervals" ? other.rows.map((row) => row.label) : []));
      return intervalChart(chart, width, names);
    }
    case "lines":
      return lineChart(chart, width);
    case "curve":
      return curveChart(chart, width);
    case "scatter":
      return scatterChart(chart, width);
    case "matrix":
      return matrixChart(chart, width);
  }
}

function partsOf(figure: Figure, width: number): Part[] {
  const charts = figure.charts.map((chart): Part => ["chart", plotOf(chart, figure, width)]);
  return [["legend", legendStrip(figure.legend, width)], ...charts];
}

/** Plots one below another. Only their marks are taken: the page's policy would refuse Plot's style element. */
function stack(parts: readonly Part[], inner: number, padding: number): SVGElement {
  let top = padding;
  const groups = parts.map(([name, options]) => {
    const group = svgElement("g", { "data-part": name, transform: `translate(${padding},${top})` });
    group.append(...Plot.plot(options).querySelectorAll(":scope > :not(style)"));
    top += (options.height ?? 0) + GAP;
    return group;
  });
  const [width, height] = [inner + 2 * padding, Math.ceil(top - GAP + padding)];
  const text = { fill: TEXT_COLOUR, "font-family": FONT, "font-size": FONT_SIZE, "text-anchor": "middle" };
  const svg = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", ...text });
  svg.append(...groups);
  return svg;
}

/** The legend and the charts, for the page. */
export function drawFigure(figure: Figure, width: number): SVGElement {
  const svg = stack(partsOf(figure, width), width, 0);
  svg.setAttribute("aria-label", `${figure.title}. Its numbers are in the table that follows.`);
  return svg;
}

function paragraph(name: string, text: string, { size = 11, bold = false, fill = MUTED } = {}): Part {
  const lines = wrap(text, SAVED.width, { size, bold });
  const height = lines.length * size * 1.25;
  const look = { fontSize: size, fontWeight: bold ? "bold" : undefined, fill };
  return [name, strip(SAVED.width, height, [label(lines.join("\n"), 0, height / 2, look)])];
}

/** The name of a figure's file, without its extension. `name` is that of its run. */
export function figureStem({ id }: Figure, name: string): string {
  return (`${name.slice(0, 60)} ${id}`.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).join("-");
}

/** The whole figure as a file that refers to nothing outside itself. */
export function figureFile(figure: Figure): string {
  const parts = [
    paragraph("title", figure.title, { size: 16, bold: true, fill: TEXT_COLOUR }),
    paragraph("subject", figure.subject),
    ...figure.warnings.map((warning) => paragraph("warning", `Warning: ${warning}`, { bold: true, fill: TEXT_COLOUR })),
    ...(figure.findings ?? []).map((finding) => paragraph("finding", finding, { fill: TEXT_COLOUR })),
    ...partsOf(figure, SAVED.width),
    paragraph("note", [figure.reading, ...figure.notes].join(" ")),
  ];
  const svg = stack(parts, SAVED.width, SAVED.padding);
  const title = svgElement("title");
  title.textContent = clean(figure.title);
  svg.prepend(title, svgElement("rect", { width: "100%", height: "100%", fill: BACKGROUND }));
  for (const element of [svg, ...svg.querySelectorAll("*")]) {
    for (const name of ["fill", "stroke"]) {
      const colour = PRINTED.get(element.getAttribute(name) ?? "");
      if (colour) element.setAttribute(name, colour);
    }
  }
  return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(svg)}\n`;
}
