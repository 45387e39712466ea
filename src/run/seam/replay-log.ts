import { InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import { describePlace } from "../../../core/place.js";
import { type History, isFromOtherRelease, stepFinder, turnAt } from "../log/history.js";
import { type Handler, outcomeOf } from "./layer.js";

/** A replay asked for a step that the log can't answer. */
export class UnloggedStep extends InputError {}

/**
 * The whole chain of a replay: it answers every step from the log, by its place. A step that isn't there is an error.
 * So is a changed request, unless another release made it, or it was shortened to fit the model.
 */
export function replayLog(history: History, logPath: string): Handler {
  const find = stepFinder(history);
  return async ({ place, step }) => {
    const logged = find(place);
    const turn = turnAt(history, place);
    const shortened = step.kind === "model" && turn?.shed !== undefined;
    if (logged?.kind === step.kind) {
      if (shortened || isFromOtherRelease(logged) || digest(logged.request) === digest(step.request))
        return { ...outcomeOf(logged), origin: "log" };
    }
    if (step.kind === "model" && turn?.failure?.reason === "too-long") return { failure: turn.failure, origin: "log" };
    const how = logged ? "the request differs from the logged one" : "the log has no such step";
    throw new UnloggedStep(`${logPath}: the replay departs from the log at ${describePlace(place)}: ${how}.`);
  };
}
