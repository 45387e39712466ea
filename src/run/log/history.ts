import type { Turn } from "../../../core/decision.js";
import { type Place, placeKey, turnKey } from "../../../core/place.js";
import { packageVersion } from "../../io/version.js";
import type { StepEvent } from "./format.js";

/** The events of one review. Where a resume logged a step or a turn again, only the last is here. */
export interface History {
  readonly steps: readonly StepEvent[];
  readonly turns: readonly Turn[];
}

function stepAt({ steps }: History, place: Place): StepEvent | undefined {
  return steps.find((event) => placeKey(event.place) === placeKey(place));
}

/**
 * Finds the logged step for each step of one review, and must be called once for each, as it is issued. The first
 * release logged no `sample`: it numbered an agent's steps straight through all its turns in a round.
 */
export function stepFinder(history: History): (place: Place) => StepEvent | undefined {
  const issued = new Map<string, number>();
  return (place) => {
    const unsampled = { ...place, sample: undefined };
    const step = issued.get(turnKey(unsampled)) ?? 0;
    issued.set(turnKey(unsampled), step + 1);
    const [current, first] = [stepAt(history, place), stepAt(history, { ...unsampled, step })];
    if (current?.version !== undefined) return current;
    return first?.version === undefined ? first : undefined;
  };
}

export function turnAt({ turns }: History, place: Place): Turn | undefined {
  return turns.find((turn) => turnKey(turn) === turnKey(place));
}

/** Whether the step's request was made by another version of vulmoot, which may have worded it differently. */
export function isFromOtherRelease({ version }: StepEvent): boolean {
  return version !== packageVersion();
}
