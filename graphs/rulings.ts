import { type Decision, decisionFrom, failedDecision, isSpoken, type Turn, withAgeFrom } from "../core/decision.js";
import { InputError } from "../core/errors.js";
import { lastRound } from "../core/turns.js";

/**
 * The decision where one voice has the last word: that of `ruling`, which is the last turn unless given. Each other
 * agent whose latest opinion differs is in its dissent. If any turn failed, the decision is `unknown`.
 */
export function lastWord(turns: readonly Turn[], basis: string, ruling: Turn | undefined = turns.at(-1)): Decision {
  if (!ruling) throw new InputError("lastWord needs at least one turn to decide by.");
  const rounds = lastRound(turns);
  if (!turns.every(isSpoken) || !isSpoken(ruling)) return failedDecision([...turns, ruling], rounds);
  const { verdict } = ruling.opinion;
  const lastTurns = [...new Map([...turns, ruling].map((turn) => [turn.agent, turn])).values()];
  const dissent = lastTurns
    .map(({ agent, opinion }) => ({ agent, ...opinion }))
    .filter((opinion) => opinion.verdict !== verdict);
  return { ...withAgeFrom(lastTurns, decisionFrom({ verdict, basis, rounds }, [ruling])), dissent };
}
