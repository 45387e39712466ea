import * as Plot from "@observablehq/plot";
import type { Key } from "../../figures-data.js";
import { shade } from "./matrix.js";
import { BASELINE, LINE, label, paperStyle, REFERENCE, seriesStyle, strip, TONES } from "./style.js";
import { letterOf, widthOf, wrap } from "./text.js";

const SAMPLE = 24;
const INDENT = SAMPLE + 6;

/** `index` counts the earlier keys with the same mark. */
function sample(mark: Key["mark"], index: number, x: number, y: number): Plot.Markish[] {
  const middle = x + SAMPLE / 2;
  const line = (options: Plot.RuleYOptions): Plot.Markish => Plot.ruleY([y], { x1: x, x2: x + SAMPLE, ...options });
  const dot = (options: Plot.DotOptions): Plot.Markish => Plot.dot([[middle, y]], options);
  const box = (options: Plot.RectOptions): Plot.Markish =>
    Plot.rect([0], { x1: x + 1, x2: x + SAMPLE, y1: y - 5, y2: y + 5, ...options });
  switch (mark) {
    case "estimate":
      return [line({ stroke: TONES.right, strokeWidth: 2 }), dot({ r: 4, fill: TONES.right })];
    case "reference":
      return [line(REFERENCE)];
    case "paper":
      return [dot(paperStyle(index))];
    case "series": {
      const { colour, symbol, dashes } = seriesStyle(index);
      return [line({ stroke: colour, strokeWidth: 2, strokeDasharray: dashes }), dot({ r: 4.5, fill: colour, symbol })];
    }
    case "baseline":
      return [line({ stroke: BASELINE.fill, strokeWidth: 2 }), dot(BASELINE)];
    case "letter":
      return [label(letterOf(index), x + SAMPLE, y, { fontWeight: "bold", textAnchor: "end" })];
    case "solid":
      return [box({ fill: TONES.neutral, stroke: TONES.neutral })];
    case "outline":
      return [box({ stroke: TONES.neutral })];
    case "shade":
      return [0, 1, 2].map((part) =>
        box({ x1: x + part * 8, x2: x + part * 8 + 8, fill: TONES.right, fillOpacity: shade(part / 2) }),
      );
  }
}

/** Plot's own legends are HTML, which a saved file can't hold. */
export function legendStrip(keys: readonly Key[], width: number): Plot.PlotOptions {
  const marks: Plot.Markish[] = [];
  let [x, top, bottom] = [0, 0, 0];
  for (const [place, { mark, label: text }] of keys.entries()) {
    const lines = wrap(text, width - INDENT, { most: 3 });
    const size = INDENT + Math.max(0, ...lines.map((line) => widthOf(line)));
    if (x > 0 && x + size > width) [x, top] = [0, bottom];
    const index = keys.slice(0, place).filter((key) => key.mark === mark).length;
    const height = Math.max(1, lines.length) * LINE + 5;
    marks.push(...sample(mark, index, x, top + 10), label(lines.join("\n"), x + INDENT, top + height / 2));
    x += size + 16;
    bottom = Math.max(bottom, top + height);
  }
  return strip(width, bottom, marks);
}
