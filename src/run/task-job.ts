import { type Decision, decisionSchema, unknownDecision } from "../../core/decision.js";
import { attempt } from "../../core/seam.js";
import { storedRoleSchema } from "../config/schema.js";
import type { Components } from "../config/setup/components.js";
import { validate } from "../io/files/validate.js";
import { addCall, BOUNDS, emptyEstimate, tokensOf } from "./estimate.js";
import { MANIFEST_FILE, type Manifest } from "./log/format.js";
import { type Job, settled } from "./review.js";
import type { Task } from "./task.js";

/** A task gives an output, and no verdict. */
const DONE: Decision = decisionSchema.parse({ verdict: "unknown", basis: "done" });

/** Readies a task. A run that has `stored` its role keeps those prompts, whatever this version's are. */
export async function taskJob(task: Task, components: Components, stored: Manifest["extraRoles"]): Promise<Job> {
  const settings = validate(storedRoleSchema, stored?.[task.name] ?? {}, `${MANIFEST_FILE}: extraRoles.${task.name}`);
  const persona = settings.persona ?? { role: task.name, standards: "", format: "" };
  const voice = await components.role(task.name, { model: task.model, persona }, task.prompts);
  const { model } = voice;
  const { prompts = {} } = voice.persona;
  return {
    isTask: true,
    async perform(item, scope) {
      const { result, pending } = await settled(scope, (scope) => attempt(() => task.perform(item, scope, voice)));
      const failure = pending ?? result.failure;
      return failure ? { decision: unknownDecision(failure) } : { decision: DONE, output: result.value };
    },
    estimator:
      async () =>
      (item, estimate = emptyEstimate()) => {
        for (const { text, heard } of task.plan(item, prompts)) {
          for (const bound of BOUNDS) addCall(estimate, bound, model, (reply) => tokensOf(text) + heard * reply);
        }
        return estimate;
      },
  };
}
