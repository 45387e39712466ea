import { basename, resolve } from "node:path";
import { analysisTables } from "../eval/analysis/tables.js";
import { judgeOf, loggedRuling } from "../eval/judge/rulings.js";
import { type Column, withColumns } from "../eval/score/columns.js";
import { rulingsTable } from "../eval/score/judge-tables.js";
import type { ScoreResult } from "../eval/score/score.js";
import type { StudyScore } from "../eval/score/score-study.js";
import { scoreTables } from "../eval/score/score-tables.js";
import { studyScoreTables } from "../eval/score/study-tables.js";
import type { Document } from "../io/tables/document.js";
import { render } from "../io/tables/render.js";
import { jsonText } from "../io/terminal/text.js";
import type { Run } from "../run/log/run.js";
import { spendingTable } from "../run/print/spending-table.js";
import { estimateText } from "../run/print/spending-text.js";
import type { Format } from "./flags.js";
import type { Session } from "./session.js";

/** Prints `result` as JSON, or else its tables. Warnings in an export go to standard error as well. */
export function printTables(result: unknown, document: Document, format: Format, session: Session): void {
  if (session.waitsForBatch && format !== "json") return;
  session.print(format === "json" || format === "sarif" ? jsonText(result) : render(document, format, session.paint));
  if (format === "text") return;
  for (const block of document)
    if ("note" in block && block.warning) session.status.notify({ kind: "warning", message: block.note });
}

interface Shown {
  readonly debate?: boolean | undefined;
  readonly columns?: readonly Column[] | undefined;
}

function tablesOf(result: ScoreResult, { debate, columns }: Shown): Document {
  if (!columns) return scoreTables(result, { debate });
  const name = basename(resolve(result.run ?? result.file ?? ""));
  const rows = { heading: "Run", rows: [{ ...result, name }], judged: result.judged && [{ ...result.judged, name }] };
  const analysis = debate && result.debate ? analysisTables(result.debate) : [];
  return [...withColumns(scoreTables(result), columns, rows), ...analysis];
}

export function printStudyScore(result: StudyScore, format: Format, session: Session, shown: Shown): void {
  printTables(result, studyScoreTables(result, shown), format, session);
}

/** Leaves the exit status to the caller. */
export function printScore(result: ScoreResult, format: Format, session: Session, shown: Shown = {}): void {
  const { judgeEstimate } = result;
  if (judgeEstimate === undefined || format === "json") printTables(result, tablesOf(result, shown), format, session);
  else session.print(`Dry run: what ruling on every finding would take.\n\n${estimateText(judgeEstimate)}\n`);
}

/** Prints the rulings in a judge's own run, and exits as that did. */
export function printJudgeRun(run: Run, format: Format, session: Session): void {
  const rulings = Array.from(run.decisions(), (heard) => loggedRuling(run, heard));
  const result = { run: run.folder, by: judgeOf(run), rulings, spending: run.spending() };
  printTables(result, [rulingsTable(rulings), spendingTable(result.spending)], format, session);
  session.exitStatus = rulings.some(({ counts }) => counts === null) ? 3 : 0;
}
