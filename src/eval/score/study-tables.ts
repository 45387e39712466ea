import type { Document } from "../../io/tables/document.js";
import { analysisTables } from "../analysis/tables.js";
import { type Column, chooseColumns, withColumns } from "./columns.js";
import { samplesText, thresholdNote } from "./notes.js";
import type { StudyScore } from "./score-study.js";
import { scoreTables } from "./score-tables.js";

function underName(name: string, document: Document): Document {
  return document.map((block) =>
    "note" in block ? { ...block, note: `${name}: ${block.note}` } : { ...block, title: `${name}: ${block.title}` },
  );
}

/** One row for each variant, and then each variant's warnings. */
export function studyScoreTables(
  { study, variants }: StudyScore,
  { debate, columns }: { readonly debate?: boolean | undefined; readonly columns?: readonly Column[] | undefined } = {},
): Document {
  const paired = variants.some(({ pairs }) => pairs.total > 0);
  const usual = `${paired ? "pairAccuracy,correctMinusReversed,accuracy" : "accuracy,precision,recall"},f1,unknown,p`;
  const judged = variants.flatMap(({ name, judged, judgedAgainstFirst: againstFirst }) =>
    judged ? [{ ...judged, name, againstFirst }] : [],
  );
  const samples = new Set(variants.map(({ samples }) => samplesText(samples)));
  const threshold = variants[0]?.threshold;
  const notes = [
    { note: `${study}: ${[...samples].join(" or ")}` },
    ...(threshold === undefined ? [] : [thresholdNote(threshold)]),
  ];
  return [
    ...withColumns(notes, columns ?? chooseColumns(usual), { heading: "Variant", rows: variants, judged }),
    ...variants.flatMap((variant) =>
      underName(variant.name, debate && variant.debate ? analysisTables(variant.debate) : []),
    ),
    ...variants.flatMap((variant) =>
      underName(
        variant.name,
        scoreTables(variant).filter((block) => "note" in block && block.warning),
      ),
    ),
  ];
}
