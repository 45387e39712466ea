import { join } from "node:path";
import { writePrivateFile } from "../../core/write-file.js";
import type { Run } from "../run/log/run.js";
import { predictionsOf } from "./about.js";
import type { Figures } from "./metrics/score.js";

const PREDICTIONS_FILE = "predictions.jsonl";

const PREDICTIONS = { vulnerable: 1, benign: 0, unknown: null } as const;

function* predictionLines(run: Run): Generator<string> {
  for (const { pair, repeat, label, verdict, risk, cwe = null } of predictionsOf(run)) {
    yield `${JSON.stringify({ pair, repeat, label: Number(label), prediction: PREDICTIONS[verdict], risk, cwe })}\n`;
  }
}

/** Writes the run's `predictions.jsonl`, which `vulmoot score` and other people's scripts can read. */
export function finishEval(run: Run): Promise<void> {
  return writePrivateFile(join(run.folder, PREDICTIONS_FILE), predictionLines(run));
}

/** 3 if a function is `unknown`, however it was scored; else 0, as for a dry run, whose `run` is `null`. */
export function evalStatus({ run, functions }: Pick<Figures, "functions"> & { readonly run?: string | null }): number {
  return run !== null && functions.unknown > 0 ? 3 : 0;
}
