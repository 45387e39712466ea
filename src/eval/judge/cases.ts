import { patchOf } from "../../inputs/source/patch.js";
import type { Item } from "../../run/log/format.js";
import type { Run } from "../../run/log/run.js";
import { aboutOf } from "../about.js";
import type { CweHierarchy } from "./cwe-hierarchy.js";
import { claimOf, type Finding, findingId, findingsOf } from "./findings.js";
import { foregone } from "./rulings.js";
import type { Case } from "./task.js";

function itemOf(finding: Finding, hierarchy: CweHierarchy): Item {
  const { subject, repeat, otherHalf } = finding;
  const { code, language, startLine } = subject;
  const { pair, label, truth } = aboutOf(finding);
  const { cve, description, commitMessage, patch } = truth;
  const diff =
    otherHalf && patchOf(label ? { vulnerable: code, fixed: otherHalf } : { vulnerable: otherHalf, fixed: code });
  const about: Case = {
    ...{ subject: subject.id, repeat, pair, label },
    finding: claimOf(finding),
    flaw: { cwe: [...truth.cwe], cve, description, commitMessage, patch, diff },
    relations: hierarchy.relations(finding.decision.cwe, truth.cwe).map(({ text }) => text),
  };
  return { subject: { id: findingId(subject.id, repeat), code, language, startLine }, about };
}

/** The items of the judge's run: each finding that takes a model, with the truth about it. */
export function casesOf(run: Run, hierarchy: CweHierarchy): Item[] {
  return findingsOf(run).flatMap((finding) => (foregone(finding) ? [] : [itemOf(finding, hierarchy)]));
}
