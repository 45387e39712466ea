/** How long the parts of a JSON reply may get, where its schema sets no limit. */
export interface ReplyLimits {
  /** Most items in an array. */
  readonly items: number;
  /** A run of this many tokens that comes twice in one string is taken for a loop. */
  readonly loopTokens: number;
  /** A string ends at its first full stop after this many tokens, and at twice as many in any case. */
  readonly stringTokens: number;
}

export const USUAL_LIMITS: ReplyLimits = { items: 12, loopTokens: 32, stringTokens: Infinity };
const TINY_LIMITS: ReplyLimits = { items: 3, loopTokens: 12, stringTokens: 40 };
const TINY_PARAMETERS = 400e6;

/**
 * A tiny model seldom ends an array or a string by itself, and fills them with repeats. Each such token is written once,
 * and then read by every agent in the next round.
 */
export function replyLimitsFor(parameters: number): ReplyLimits {
  return parameters < TINY_PARAMETERS ? TINY_LIMITS : USUAL_LIMITS;
}
