import { statSync } from "node:fs";
import { basename } from "node:path";
import type { Notify } from "../../../core/notices.js";
import { EVENTS_FILE, MANIFEST_FILE } from "../../run/log/format.js";
import { loadRun, type Run } from "../../run/log/run.js";
import type { Prediction } from "../metrics/prediction.js";
import { readPredictions } from "./predictions-file.js";

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a file gives the reason.
    return false;
  }
}

/** A run, for its folder or either of its own files. Any other file holds predictions. */
export async function openSource(path: string, notify?: Notify): Promise<Run | Prediction[]> {
  const isRun = isFolder(path) || [MANIFEST_FILE, EVENTS_FILE].includes(basename(path));
  return isRun ? loadRun(path, notify ? { notify } : {}) : readPredictions(path);
}
