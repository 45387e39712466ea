import type { Severity } from "../../../core/decision.js";
import { weaknesses } from "../../../knowledge-bases/weaknesses.js";

/** For a finding that names no CWE. */
export const UNCLASSIFIED = "vulnerable";
export const CONTESTED = "contested";

/** Each score lies in the range to which GitHub gives that name. An unrated finding gets the lowest that it calls high. */
const GRADES = {
  critical: { level: "error", score: 9.5 },
  high: { level: "error", score: 8 },
  unrated: { level: "error", score: 7 },
  medium: { level: "warning", score: 5.5 },
  low: { level: "note", score: 2 },
};

export function gradeOf(severity: Severity | undefined): { level: string; score: number } {
  return GRADES[severity ?? "unrated"];
}

const ADVICE =
  "Model agents reached this verdict, and can be wrong. To read their debate, run vulmoot replay on the run.";

function rule(id: string, title: string, description: string, level: string, properties: object): object {
  return {
    id,
    shortDescription: { text: title.slice(0, 1024) },
    fullDescription: { text: description.slice(0, 1024) },
    help: { text: `${description} ${ADVICE}` },
    defaultConfiguration: { level },
    properties,
  };
}

/** The SARIF rule for a CWE id, `UNCLASSIFIED` or `CONTESTED`. GitHub reads a score only there, so it has its results' highest. */
export function ruleOf(id: string, results: readonly { severity?: Severity | undefined }[]): object {
  if (id === CONTESTED) {
    const description = "The function was judged benign, but at least one agent held that it is vulnerable.";
    return rule(id, "Contested function", description, "note", { tags: [CONTESTED] });
  }
  const score = Math.max(...results.map(({ severity }) => gradeOf(severity).score)).toFixed(1);
  const security = (...tags: string[]): object => ({ tags: ["security", ...tags], "security-severity": score });
  if (id === UNCLASSIFIED)
    return rule(id, "Vulnerable function", "The function was judged vulnerable, with no CWE.", "error", security());
  const number = id.slice("CWE-".length);
  const { name = id, summary = `The function was judged to hold the weakness ${id}.` } = weaknesses().get(id) ?? {};
  return {
    ...rule(id, name, summary, "error", security(`external/cwe/cwe-${number.padStart(3, "0")}`)),
    helpUri: `https://cwe.mitre.org/data/definitions/${number}.html`,
  };
}
