import { jsonText } from "../io/terminal/text.js";
import type { Run } from "../run/log/run.js";
import { detailsOf, type TriageResult, triageResultOf, triageStatus } from "../scan/triage/result.js";
import type { SarifInput } from "../scan/triage/sarif-log.js";
import { triageMarkdown, triageText } from "../scan/triage/text.js";
import { triagedSarif } from "../scan/triage/write-sarif.js";
import type { Format } from "./flags.js";
import type { Session } from "./session.js";

function textOf(result: TriageResult, inputs: readonly SarifInput[], format: Format, { paint }: Session): string {
  if (format === "json") return jsonText(result);
  if (format === "sarif") return triagedSarif(inputs, result.results);
  return format === "markdown" ? triageMarkdown(result) : triageText(result, paint);
}

/** Prints a triage's result and sets the exit status. */
export function printTriage(
  result: TriageResult,
  inputs: readonly SarifInput[],
  format: Format,
  session: Session,
): void {
  if (format !== "text" || !session.waitsForBatch) session.print(textOf(result, inputs, format, session));
  session.exitStatus = triageStatus(result);
}

export function printTriageRun(run: Run, format: Format, session: Session): void {
  printTriage(triageResultOf(run), detailsOf(run).inputs, format, session);
}
