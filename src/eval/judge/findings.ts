import type { Decided, Run } from "../../run/log/run.js";
import { aboutOf, checkBenchmark } from "../about.js";

/** A `vulnerable` verdict in a benchmark's run: the only kind that needs a ruling. */
export interface Finding extends Decided {
  /** The code of its pair's other half. A single function has none. */
  readonly otherHalf: string | undefined;
}

export function findingsOf(run: Run): Finding[] {
  checkBenchmark(run);
  const halves = new Map<string, string>();
  const found: Decided[] = [];
  for (const decided of run.decisions()) {
    const { pair, label } = aboutOf(decided);
    halves.set(`${label} ${pair}`, decided.subject.code);
    if (decided.decision.verdict === "vulnerable") found.push(decided);
  }
  return found.map((decided) => {
    const { pair, label } = aboutOf(decided);
    return { ...decided, otherHalf: halves.get(`${!label} ${pair}`) };
  });
}

/** What a finding claims, which is all of a decision that a ruling rests on. */
export function claimOf({
  decision: { explanation, cwe, lines },
}: Decided): Pick<Decided["decision"], "explanation" | "cwe" | "lines"> {
  return { explanation, cwe, lines };
}

/** Tells a finding from every other in its run. */
export function findingId(subject: string, repeat: number): string {
  return `${subject}-${repeat}`;
}
