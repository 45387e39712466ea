import type { CurvePoint } from "../eval/metrics/risk.js";
import type { Score } from "../eval/metrics/score.js";
import { FIGURE_TITLES, RISK_TITLES } from "../eval/score/score-tables.js";
import { cellText } from "../io/tables/document.js";
import type { Draft } from "./figures-draft.js";

/** The ROC and precision-recall curves of a run whose decisions have a risk. */
export function riskFigures({ metrics }: Pick<Score, "metrics">, curve: readonly CurvePoint[]): Draft[] {
  const [first, last] = [curve[0], curve.at(-1)];
  if (!first || !last) return [];
  const table = (other: "fpr" | "precision"): Draft["table"] => [
    ["Flagged from risk", FIGURE_TITLES.recall, FIGURE_TITLES[other]],
    ...curve.map((point) => [
      Number.isFinite(point.risk) ? String(Number(point.risk.toFixed(2))) : "no risk",
      { value: point.recall },
      { value: point[other] },
    ]),
  ];
  const legend = (name: "auc" | "averagePrecision"): Draft["legend"] => [
    { mark: "series", label: `${RISK_TITLES[name]} ${cellText(metrics[name])}` },
    { mark: "reference", label: "Chance" },
  ];
  const origin = { x: 0, y: 0 };
  return [
    {
      id: "roc",
      title: "ROC curve of the risk",
      reading: "Each point flags the functions from one risk up; nearer the top left corner is better.",
      legend: legend("auc"),
      charts: [
        {
          kind: "curve",
          x: "False positive rate",
          y: FIGURE_TITLES.recall,
          chance: [0, 1],
          points: [origin, ...curve.map(({ fpr, recall }) => ({ x: fpr, y: recall }))],
        },
      ],
      table: table("fpr"),
    },
    {
      id: "precision-recall",
      title: "Precision against recall",
      reading: "Each point flags the functions from one risk up; nearer the top right corner is better.",
      legend: legend("averagePrecision"),
      charts: [
        {
          kind: "curve",
          x: FIGURE_TITLES.recall,
          y: FIGURE_TITLES.precision,
          stepped: true,
          chance: [last.precision, last.precision],
          points: [
            { x: 0, y: first.precision },
            ...curve.map(({ recall, precision }) => ({ x: recall, y: precision })),
          ],
        },
      ],
      notes: ["Precision depends on the share of vulnerable functions, which is far lower in real code than in pairs."],
      table: table("precision"),
    },
  ];
}
