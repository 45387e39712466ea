import type { JsonObject } from "../../core/json.js";
import { readTextFile } from "../io/files/read.js";
import type { RunKind } from "../run/kind.js";

/** A new scan's settings. A stored one keeps its own, and so its requests. */
export const SCAN_SETTINGS: JsonObject = { rates: true };

/** It has no code maps: those need the repository, which only the scan itself has open. */
export function scanKind(settings: JsonObject): RunKind {
  return { command: "scan", reports: true, rates: settings.rates === true, readGuidance: readTextFile };
}
