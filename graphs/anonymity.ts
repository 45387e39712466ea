import type { Peer } from "../agents/conversation.js";
import type { SpokenTurn } from "../core/decision.js";
import { digest } from "../core/json.js";

const MASK = "[source]";

/** One agent's hearing in one round. The order of its peers follows from this alone, so replay and cache hold. */
export interface Occasion {
  readonly seed: number;
  readonly code: string;
  readonly round: number;
  readonly hearer: string;
}

/** Masks the ids of what the agents looked up. A bare number or a word of the code means something else, and stays. */
function sourceMasker(turns: readonly SpokenTurn[], code: string): (text: string) => string {
  const words = new Set(code.toLowerCase().match(/\w+/g));
  const ids = turns
    .flatMap(({ references = [], opinion }) => [...references.map(({ id }) => id), ...opinion.cites])
    .filter((id) => /\p{L}/u.test(id) && !words.has(id.toLowerCase()))
    .sort((a, b) => b.length - a.length)
    .map((id) => id.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (ids.length === 0) return (text) => text;
  const mention = new RegExp(`(?<!\\w)(?:(?:rule|precedent) )?(["'\`]?)(?:${ids.join("|")})\\1(?!\\w)`, "gi");
  return (text) => text.replace(mention, MASK);
}

/**
 * The `peers` shuffled, each with an alias. Only one agent looks up rules and only one precedents, so the ids that they cite
 * would name them, and go too. `spoken` is the whole debate so far, whose openings hold those ids.
 */
export function anonymise(peers: readonly SpokenTurn[], spoken: readonly SpokenTurn[], at: Occasion): Peer[] {
  const mask = sourceMasker(spoken, at.code);
  const lotOf = (agent: string): string => digest([at.seed, at.code, at.round, at.hearer, agent]);
  const shuffled = [...new Set(peers.map(({ agent }) => agent))].sort((a, b) => (lotOf(a) < lotOf(b) ? -1 : 1));
  const aliased = peers
    .toSorted((a, b) => shuffled.indexOf(a.agent) - shuffled.indexOf(b.agent))
    .map(({ agent, round, opinion, tools }) => ({
      agent,
      ...(tools && { tools }),
      alias: `Reviewer ${shuffled.indexOf(agent) + 1}`,
      round,
      opinion: { ...opinion, explanation: mask(opinion.explanation), cites: [], unsupported: { lines: [], cites: [] } },
    }));
  // A judge, who hears each agent more than once, hears round after round.
  return shuffled.length < peers.length ? aliased.sort((a, b) => a.round - b.round) : aliased;
}
