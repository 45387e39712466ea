import type { Verdict } from "../../../core/decision.js";
import { type DebateSummary, truthOf } from "./debate-summary.js";
import type { RightAndWrong } from "./outcomes.js";

/** How one agent changed its mind. */
export interface Changes {
  readonly agent: string;
  /** Opinions that it gave after an earlier one. */
  chances: number;
  readonly toVulnerable: RightAndWrong;
  readonly toBenign: RightAndWrong;
}

/** How often `agent` came over to the verdict that it heard from `toward`. It shows order, not cause. */
export interface Influence extends RightAndWrong {
  readonly agent: string;
  readonly toward: string;
  /** Opinions that `agent` gave after hearing `toward` disagree. */
  chances: number;
}

/**
 * A change counts toward every agent that was heard holding the new verdict: all, if the log doesn't say who was heard.
 * With `inTurn`, an agent hears those before it in the same round. Each ordered pair of agents has an entry.
 */
export function changesIn(
  summaries: readonly DebateSummary[],
  agents: readonly string[],
  inTurn = false,
): { changes: Changes[]; influence: Influence[] } {
  const none = (): RightAndWrong => ({ rightly: 0, wrongly: 0 });
  const changes = agents.map((agent) => ({ agent, chances: 0, toVulnerable: none(), toBenign: none() }));
  const influence = agents.flatMap((agent) =>
    agents.filter((other) => other !== agent).map((toward) => ({ agent, toward, chances: 0, ...none() })),
  );
  for (const summary of summaries) {
    const held = new Map<string, Verdict>();
    for (const round of summary.rounds) {
      for (const own of changes) {
        const before = held.get(own.agent);
        const { verdict: now = "unknown", heard = agents } = round.get(own.agent) ?? {};
        if (!before || now === "unknown") continue;
        const how = now === truthOf(summary) ? "rightly" : "wrongly";
        own.chances++;
        if (now !== before) own[now === "vulnerable" ? "toVulnerable" : "toBenign"][how]++;
        for (const pairing of influence) {
          if (pairing.agent !== own.agent || (held.get(pairing.toward) ?? before) === before) continue;
          if (!heard.includes(pairing.toward)) continue;
          pairing.chances++;
          if (now !== before) pairing[how]++;
        }
        if (inTurn) held.set(own.agent, now);
      }
      for (const [agent, { verdict }] of round) if (verdict !== "unknown") held.set(agent, verdict);
    }
  }
  return { changes, influence };
}
