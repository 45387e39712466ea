import type { Failure } from "../../../core/errors.js";
import type { Step } from "../../../core/seam.js";
import type { Layer } from "./layer.js";

/** Ends every step of one kind with `failure`, and sends nothing: for a batch file, or a fork that isn't live. */
export function withheld(kind: Step["kind"], failure: Failure): Layer {
  return async (call, next) => (call.step.kind === kind ? { failure, origin: "none" } : next(call));
}
