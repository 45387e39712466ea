import * as Plot from "@observablehq/plot";

/** The page's colours. They follow its theme without a redraw. */
export const TEXT_COLOUR = "currentColor";
export const MUTED = "var(--muted)";
export const BACKGROUND = "var(--surface)";

/** These hold a contrast of 3:1 on both themes, and on paper. */
export const TONES = { right: "#2f7fd1", wrong: "#cf6a10", neutral: "#848b96" } as const;

export const FONT = "Helvetica, Arial, sans-serif";
export const FONT_SIZE = 12;
export const LINE = 15;
export const REFERENCE = { stroke: TEXT_COLOUR, strokeDasharray: "4 3", strokeOpacity: 0.75 } as const;

interface SeriesStyle {
  readonly colour: string;
  readonly symbol: Plot.SymbolName;
  readonly dashes: string;
}

const SERIES: readonly SeriesStyle[] = [
  { colour: TONES.right, symbol: "circle", dashes: "none" },
  { colour: TONES.wrong, symbol: "square", dashes: "7 3" },
  { colour: "#1a9872", symbol: "triangle", dashes: "2 3" },
];
const PAPER_SYMBOLS: readonly Plot.SymbolName[] = ["diamond2", "triangle2", "square2", "times", "plus", "asterisk"];

/** Baselines differ from other measured points in colour and in shape. */
export const BASELINE = { fill: TONES.wrong, symbol: "square", r: 4.5 } as const;

export function seriesStyle(index: number): SeriesStyle {
  return SERIES[index % SERIES.length] as SeriesStyle;
}

/** A paper's figure is hollow, and a measured one is solid. */
export function paperStyle(index: number): Plot.DotOptions {
  return { symbol: PAPER_SYMBOLS[index % PAPER_SYMBOLS.length], stroke: TONES.wrong, strokeWidth: 1.5, r: 4.5 };
}

export function percent(fraction: number, digits = 0): string {
  return `${Number((fraction * 100).toFixed(digits))}%`;
}

/** A plot with no axes, whose marks are positioned in pixels. */
export function strip(width: number, height: number, marks: Plot.Markish[]): Plot.PlotOptions {
  const scale = { type: "identity", axis: null } as const;
  return { width, height, margin: 0, x: scale, y: scale, marks };
}

/** Text at one place, which may have several lines. */
export function label(text: string, x: number, y: number, options: Plot.TextOptions = {}): Plot.Markish {
  return Plot.text([[x, y]], { text: () => text, textAnchor: "start", lineHeight: LINE / FONT_SIZE, ...options });
}
