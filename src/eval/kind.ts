import type { RunKind } from "../run/kind.js";
import type { Manifest } from "../run/log/format.js";
import { aboutOf } from "./about.js";
import { recordedCodeMap } from "./code-map.js";
import { finishEval } from "./finish.js";
import { leakExclusions } from "./leak-guard.js";

/** A benchmark run with these settings. */
export function evalKind({ leakGuard }: Manifest["settings"]): RunKind {
  return {
    command: "eval",
    exclusions: leakGuard ? leakExclusions : undefined,
    codeMaps: recordedCodeMap,
    trueCwe: (item) => aboutOf(item).truth.cwe[0],
    finish: finishEval,
  };
}
