import { readFileSync } from "node:fs";
import { z } from "zod";
import { parseYaml } from "../../io/files/structured.js";
import type { Manifest } from "../../run/log/format.js";
import type { EvalDetails } from "../about.js";
import { metricNames, type Score } from "../metrics/score.js";
import { departuresOf, usesOnly } from "./departures.js";

const figureName = z.enum([...metricNames, "bothVulnerable", "bothBenign", "reversed"]);
const percentages = z.array(z.number());

const rowSchema = z.strictObject({
  method: z.string(),
  presets: z.array(z.string()),
  figures: percentages.optional(),
  byModel: z.record(z.string(), percentages).optional(),
  models: z.record(z.string(), z.string()).optional(),
  /** The panel, where `models` doesn't give it. */
  agents: z.array(z.string()).optional(),
  embedder: z.string().optional(),
  knowledge: z.string().optional(),
  settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
});

const experimentSchema = z.strictObject({
  source: z.string(),
  dataset: z.string(),
  pairs: z.int(),
  drawnFrom: z.int().optional(),
  judge: z.string().optional(),
  columns: z.array(figureName),
  rows: z.array(rowSchema),
});

export type Experiment = z.infer<typeof experimentSchema>;
export type PaperRow = z.infer<typeof rowSchema>;
export type FigureName = z.infer<typeof figureName>;

/** What a paper reports for the run's dataset and preset. This project measured none of it. */
export interface PaperFigures {
  /** The paper and its table. */
  readonly source: string;
  /** In the paper, a judge checked each finding. */
  readonly judged: boolean;
  /** Fractions. A row for each of the paper's models, unless the run used one of them. */
  readonly rows: readonly { readonly method: string; readonly figures: Partial<Record<FigureName, number>> }[];
  /** How the run differs from the paper's experiment. */
  readonly departures: readonly string[];
}

function experiments(): Experiment[] {
  const text = readFileSync(new URL("papers.yaml", import.meta.url), "utf8");
  return z.array(experimentSchema).parse(parseYaml(text, "papers.yaml"));
}

function variantsOf({ method, figures, byModel = {} }: PaperRow, manifest: Manifest): [string, number[]][] {
  if (figures) return [[method, figures]];
  const all = Object.entries(byModel);
  const same = all.filter(([model]) => usesOnly(manifest, model));
  return (same.length > 0 ? same : all).map(([model, values]) => [`${method}, ${model}`, values]);
}

/** None for a graph of the user's own, or for a mix of datasets. `judge` is whoever ruled on the run's findings. */
export function papersFor(manifest: Manifest, score: Score, judge?: string): PaperFigures[] {
  const { datasets = [] } = manifest.details as Partial<EvalDetails>;
  if (!manifest.config || datasets.length === 0) return [];
  const preset = String(manifest.config.preset ?? "default");
  return experiments()
    .filter(({ dataset }) => datasets.every(({ format }) => format === dataset))
    .flatMap((experiment) =>
      experiment.rows
        .filter(({ presets }) => presets.includes(preset))
        .map((row) => ({
          source: experiment.source,
          judged: experiment.judge !== undefined,
          rows: variantsOf(row, manifest).map(([method, values]) => ({
            method,
            figures: Object.fromEntries(
              experiment.columns.map((name, column) => [name, Math.round((values[column] as number) * 100) / 1e4]),
            ),
          })),
          departures: departuresOf(manifest, score, experiment, row, judge),
        })),
    );
}
