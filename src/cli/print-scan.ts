import { isRecord } from "../../core/json.js";
import { BUILT_IN } from "../inputs/knowledge/store.js";
import { jsonText } from "../io/terminal/text.js";
import type { Run } from "../run/log/run.js";
import { markdownOf } from "../scan/findings/markdown.js";
import { sarifOf } from "../scan/findings/sarif.js";
import { scanText } from "../scan/findings/text.js";
import { type ScanDetails, type ScanResult, scanResultOf, scanStatus } from "../scan/result.js";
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
  if (format !== "text" || !session.waitsForBatch) session.print(textOf(result, run, format, session));
  session.exitStatus = scanStatus(result, (run?.manifest.details as ScanDetails | undefined)?.allowIncomplete);
}

export function printScanRun(run: Run, format: Format, session: Session): void {
  printScan(scanResultOf(run), run, format, session);
}

/** Advises fetching real pairs if a scan used the starter ones. A replay can't change them, so it doesn't call this. */
export function adviseOnStarterPairs({ manifest }: Run, session: Session): void {
  const sources = isRecord(manifest.config?.knowledge) ? manifest.config.knowledge.pairs : undefined;
  if (manifest.inputs.count === 0 || session.waitsForBatch) return;
  if (!Object.hasOwn(manifest.knowledge, "pairs") || String(sources) !== BUILT_IN.pairs) return;
  session.status.print(
    'Precedents came from the model-written starter pairs. For real ones, run "vulmoot kb fetch pairvul" and add --set knowledge.pairs=pairvul-knowledge.',
  );
}
