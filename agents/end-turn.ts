import type { Turn } from "../core/decision.js";
import { turnKey } from "../core/place.js";
import type { Scope } from "../core/seam.js";
import type { CodeInput } from "../core/subject.js";
import { reopenings } from "../core/turns.js";

/** Records a turn, and gives what goes into the graph's state. `input` is that state, if the node passed it on whole. */
export function endTurn(scope: Scope, input: CodeInput & { readonly turns?: readonly Turn[] }, said: Turn): Turn {
  scope.record(said);
  const turn = { ...said };
  if (turn.round === 0 && input.turns?.some((other) => turnKey(other) === turnKey(turn))) reopenings.add(turn);
  return turn;
}
