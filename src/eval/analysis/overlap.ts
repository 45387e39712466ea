import { type DebateSummary, verdictsIn } from "./debate-summary.js";

/** Functions, and how many of them the run went on to judge vulnerable. */
export interface Findings {
  opened: number;
  reported: number;
}

/** One region of the Venn diagram: the functions that exactly these agents opened by calling vulnerable. */
export interface Region {
  readonly agents: readonly string[];
  /** By the functions' label. */
  readonly vulnerable: Findings;
  readonly benign: Findings;
}

/** The non-empty regions, those of the most agents first. A review with a failed opening is left out. */
export function overlapIn(summaries: readonly DebateSummary[], agents: readonly string[]): Region[] {
  const regions = new Map<string, Region>();
  for (const { rounds, prediction } of summaries) {
    const openings = verdictsIn(rounds[0], agents);
    if (!openings) continue;
    const key = openings.join();
    const region = regions.get(key) ?? {
      agents: agents.filter((_, position) => openings[position] === "vulnerable"),
      vulnerable: { opened: 0, reported: 0 },
      benign: { opened: 0, reported: 0 },
    };
    regions.set(key, region);
    const findings = prediction.label ? region.vulnerable : region.benign;
    findings.opened++;
    if (prediction.verdict === "vulnerable") findings.reported++;
  }
  return [...regions]
    .sort(([a, one], [b, other]) => other.agents.length - one.agents.length || (a < b ? 1 : -1))
    .map(([, region]) => region);
}
