// What the page needs to draw the figures. The page's own program reads this file, so it imports nothing.

/** A fraction and its 95% interval, or `null` where there is none. */
export interface Ranged {
  readonly value: number | null;
  readonly low: number | null;
  readonly high: number | null;
}

/** A share or a count. `part` of it is drawn solid, and the rest in outline. */
export interface Bar {
  readonly value: number;
  readonly text: string;
  readonly part?: number;
  readonly reference?: number | undefined;
  readonly tone: "right" | "wrong" | "neutral";
}

/** Rows of bars on one scale, a bar for each column. */
export interface BarChart {
  readonly kind: "bars";
  readonly columns: readonly string[];
  readonly rows: readonly { readonly label: string; readonly bars: readonly Bar[] }[];
}

export interface IntervalRow extends Ranged {
  readonly label: string;
  readonly reference?: number | undefined;
  /** In the order of the legend's `paper` keys. */
  readonly papers?: readonly (number | null)[];
}

export interface IntervalChart {
  readonly kind: "intervals";
  readonly axis: string;
  /** A difference, drawn around zero. */
  readonly signed?: boolean;
  readonly rows: readonly IntervalRow[];
}

export interface LineChart {
  readonly kind: "lines";
  readonly x: string;
  readonly y: string;
  readonly reference?: number | undefined;
  /** In the order of the legend's `series` keys. */
  readonly series: readonly (readonly (Ranged & { readonly x: number })[])[];
}

export interface ScatterChart {
  readonly kind: "scatter";
  readonly x: string;
  readonly y: string;
  readonly dollars: boolean;
  readonly reference?: number | undefined;
  /** In the order of the legend's `letter` keys. A line joins the baselines. */
  readonly points: readonly (Ranged & { readonly x: number; readonly baseline?: boolean })[];
}

/** A line through shares, on axes from 0 to 1. */
export interface CurveChart {
  readonly kind: "curve";
  readonly x: string;
  readonly y: string;
  /** Each point's height holds back to the point before. */
  readonly stepped?: boolean;
  /** The height of the line of chance, at the left and at the right. */
  readonly chance: readonly [number, number];
  readonly points: readonly { readonly x: number; readonly y: number }[];
}

/** A square of cells, whose rows and columns have the same names. */
export interface MatrixChart {
  readonly kind: "matrix";
  readonly x: string;
  readonly names: readonly string[];
  readonly cells: readonly {
    readonly row: number;
    readonly column: number;
    readonly share: number | null;
    readonly details: readonly string[];
  }[];
}

export type Chart = BarChart | IntervalChart | LineChart | ScatterChart | CurveChart | MatrixChart;

/** One entry of a legend. Keys with the same mark are told apart by their order. */
export interface Key {
  readonly mark: "estimate" | "reference" | "paper" | "series" | "baseline" | "letter" | "solid" | "outline" | "shade";
  readonly label: string;
}

/** One figure. Its text may come from users or models, so it is never treated as markup. */
export interface Figure {
  readonly id: string;
  readonly title: string;
  /** What was measured: the run, its sample and its models. */
  readonly subject: string;
  /** One sentence on how to read it. */
  readonly reading: string;
  /** What it shows, in words. A figure that has any is the report's main one: it is wide, and its table is open. */
  readonly findings?: readonly string[];
  readonly legend: readonly Key[];
  readonly charts: readonly Chart[];
  readonly notes: readonly string[];
  readonly warnings: readonly string[];
  /** The first row is the heading. */
  readonly table: readonly (readonly string[])[];
}

export interface FigureData {
  /** Those that set the runs side by side. Empty for one run. */
  readonly together: readonly Figure[];
  readonly runs: readonly { readonly name: string; readonly figures: readonly Figure[] }[];
}
