import type { ScoreResult } from "../score/score.js";
import { scoreTables } from "../score/score-tables.js";
import type { Document } from "../tables/document.js";
import { render } from "../tables/render.js";
import { jsonText } from "../terminal/text.js";
import type { Format } from "./flags.js";
import type { Session } from "./session.js";

/** Prints `result` as JSON, or else its tables. Warnings in an export go to standard error as well. */
export function printTables(result: unknown, document: Document, format: Format, session: Session): void {
  session.print(format === "json" || format === "sarif" ? jsonText(result) : render(document, format, session.paint));
  if (format === "text") return;
  for (const block of document)
    if ("note" in block && block.warning) session.status.notify({ kind: "warning", message: block.note });
}

/** Leaves the exit status to the caller. */
export function printScore(result: ScoreResult, format: Format, session: Session, { debate = false } = {}): void {
  printTables(result, scoreTables(result, { debate }), format, session);
}
