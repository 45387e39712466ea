import { markdownOf } from "../findings/markdown.js";
import { sarifOf } from "../findings/sarif.js";
import type { Run } from "../run/run.js";
import { type ScanDetails, type ScanResult, scanResultOf, scanStatus } from "../scan/result.js";
import { scanText } from "../terminal/scan-text.js";
import { jsonText } from "../terminal/text.js";
import type { Format } from "./flags.js";
import type { Session } from "./session.js";

function textOf(result: ScanResult, run: Run | undefined, format: Format, { paint }: Session): string {
  if (format === "json") return jsonText(result);
  if (format === "sarif") return jsonText(sarifOf(result));
  if (format === "markdown") return markdownOf(result);
  const subjects = Array.from(run?.decisions() ?? [], ({ subject }) => subject);
  return scanText(result, subjects, paint);
}

/** Prints a scan's result and sets the exit status. `run` is absent for a dry run. */
export function printScan(result: ScanResult, run: Run | undefined, format: Format, session: Session): void {
  session.print(textOf(result, run, format, session));
  session.exitStatus = scanStatus(result, (run?.manifest.details as ScanDetails | undefined)?.allowIncomplete);
}

export function printScanRun(run: Run, format: Format, session: Session): void {
  printScan(scanResultOf(run), run, format, session);
}
