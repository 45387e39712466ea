import { readTextFile } from "../../io/files/read.js";
import type { RunKind } from "../../run/kind.js";

/** It has no code maps: those need the tree, which only the triage itself has open. */
export const triageKind: RunKind = { command: "triage", readGuidance: readTextFile };
