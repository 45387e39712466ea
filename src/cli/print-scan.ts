import type { Run } from "../run/run.js";
import { type ScanDetails, type ScanResult, scanResultOf, scanStatus } from "../scan/result.js";
import { scanText } from "../terminal/scan-text.js";
import { jsonText } from "../terminal/text.js";
import type { Format } from "./flags.js";
import type { Session } from "./session.js";

/** Prints a scan's result and sets the exit status. `run` is absent for a dry run. */
export function printScan(result: ScanResult, run: Run | undefined, format: Format, session: Session): void {
  const subjects = (): Parameters<typeof scanText>[1] => Array.from(run?.decisions() ?? [], ({ subject }) => subject);
  session.print(format === "json" ? jsonText(result) : scanText(result, subjects(), session.paint));
  session.exitStatus = scanStatus(result, (run?.manifest.details as ScanDetails | undefined)?.allowIncomplete);
}

export function printScanRun(run: Run, format: Format, session: Session): void {
  printScan(scanResultOf(run), run, format, session);
}
