import type { RunKind } from "../run/kind.js";

/** It has no code maps: those need the repository, which only the scan itself has open. */
export const scanKind: RunKind = { command: "scan", reports: true };
