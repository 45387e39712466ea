import { judgeOf, loggedRuling } from "../eval/judge/rulings.js";
import { rulingsTable } from "../eval/score/judge-tables.js";
import type { ScoreResult } from "../eval/score/score.js";
import { scoreTables } from "../eval/score/score-tables.js";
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

/** Leaves the exit status to the caller. */
export function printScore(result: ScoreResult, format: Format, session: Session, { debate = false } = {}): void {
  const { judgeEstimate } = result;
  if (judgeEstimate === undefined || format === "json")
    printTables(result, scoreTables(result, { debate }), format, session);
  else session.print(`Dry run: what ruling on every finding would take.\n\n${estimateText(judgeEstimate)}\n`);
}

/** Prints the rulings in a judge's own run, and exits as that did. */
export function printJudgeRun(run: Run, format: Format, session: Session): void {
  const rulings = Array.from(run.decisions(), (heard) => loggedRuling(run, heard));
  const result = { run: run.folder, by: judgeOf(run), rulings, spending: run.spending() };
  printTables(result, [rulingsTable(rulings), spendingTable(result.spending)], format, session);
  session.exitStatus = rulings.some(({ counts }) => counts === null) ? 3 : 0;
}
