import type { Turn } from "../../../core/decision.js";
import { type Place, placeKey, turnKey } from "../../../core/place.js";
import { packageVersion } from "../../io/version.js";
import type { StepEvent } from "./format.js";

/** The events of one review. Of several at one place, only the last is here. */
export interface History {
  readonly steps: readonly StepEvent[];
  readonly turns: readonly Turn[];
}

export function stepAt({ steps }: History, place: Place): StepEvent | undefined {
  return steps.find((event) => placeKey(event.place) === placeKey(place));
}

export function turnAt({ turns }: History, place: Place): Turn | undefined {
  return turns.find((turn) => turnKey(turn) === turnKey(place));
}

/** Whether the step's request was made by other code than this, which may have worded it differently. */
export function isFromOtherRelease({ version }: StepEvent): boolean {
  return version !== packageVersion();
}
