import type { Run } from "../../run/log/run.js";
import { aboutOf } from "../about.js";
import type { CweHierarchy } from "./cwe-hierarchy.js";
import type { Finding } from "./findings.js";
import { type Outcome, Rulings, ruleOn } from "./rulings.js";

export const BY_CWE = "cwe";

function outcomeOf(finding: Finding, hierarchy: CweHierarchy): Omit<Outcome, "by"> {
  const { label, truth } = aboutOf(finding);
  if (truth.cwe.length === 0) return { counts: null, reason: "The dataset gives this flaw no CWE." };
  // Scored as wrong on both halves. Otherwise a detector could avoid false alarms by naming no CWE.
  if (finding.decision.cwe.length === 0) return { counts: !label, reason: "The finding names no CWE." };
  const relations = hierarchy.relations(finding.decision.cwe, truth.cwe);
  const match = relations.find(({ matches }) => matches);
  return { counts: match !== undefined, reason: match?.text ?? relations.map(({ text }) => text).join(" ") };
}

/** Takes a finding for the known flaw if any of its CWEs is near any of the flaw's. */
export function ruleByCwe(run: Run, hierarchy: CweHierarchy): Rulings {
  return new Rulings(
    BY_CWE,
    ruleOn(run, (finding) => ({ ...outcomeOf(finding, hierarchy), by: BY_CWE })),
  );
}
