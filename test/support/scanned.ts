import { fingerprintOf } from "../../src/scan/gate/fingerprint.js";
import type { FunctionResult, ScanResult } from "../../src/scan/result.js";

/** A vulnerable function, unless `changes` say otherwise. */
export function judged(name: string, changes: Partial<FunctionResult> = {}): FunctionResult {
  const path = changes.path ?? "src/a.c";
  return {
    ...{ path, repositoryPath: path, function: name, startLine: 2, endLine: 9, consulted: {}, changes: [] },
    ...{ verdict: "vulnerable", basis: "consensus", rounds: 0, explanation: "Overflows.", dissent: [] },
    ...{ cwe: ["CWE-787"], lines: [4], cites: [] },
    fingerprint: fingerprintOf(path, { name, code: `void ${name}(char *b) { gets(b); }` }),
    ...changes,
  };
}

export function scanned(results: FunctionResult[], skipped: ScanResult["skipped"] = []): ScanResult {
  return { run: "run", results, skipped };
}

const dissent = { agent: "inductive", verdict: "vulnerable" as const, explanation: "Off by one.", cwe: ["CWE-193"] };

/** One function of every standing, and a skipped file. */
export const MIXED = scanned(
  [
    judged("fresh", { inBaseline: false }),
    judged("bare", { path: "my dir/é#1?%:.c", cwe: [], lines: [] }),
    judged("old", { inBaseline: true, cwe: ["CWE-78"] }),
    judged("waived", { suppression: { reason: "the caller checks n", line: 1 } }),
    judged("disputed", {
      verdict: "benign",
      basis: "deadlock",
      dissent: [{ ...dissent, lines: [5], cites: [], unsupported: { lines: [], cites: [] } }],
    }),
    judged("fine", { verdict: "benign" }),
    judged("lost", { verdict: "unknown", basis: "refused", cwe: [], lines: [] }),
  ],
  [{ path: "../b [1].c", reason: "it is a binary file, not text" }],
);
