import { z } from "zod";
import type { Strategy } from "../../../agents/strategies.js";
import { InputError } from "../../../core/errors.js";
import { pairSchema } from "../../../knowledge-bases/entries.js";
import { validate } from "../../io/files/validate.js";
import { storedModuleName } from "../paths.js";
import { SUPPLIED_FUNCTION } from "../schema.js";

const briefingSchema = z.strictObject({
  references: z.array(z.object({ id: z.string().min(1), text: z.string() })),
  shed: z.array(z.string()).optional(),
  answer: z
    .strictObject({
      verdict: z.enum(["vulnerable", "benign"]),
      explanation: z.string(),
      cwe: pairSchema.shape.cwe,
      lines: z.array(z.int()).default([]),
      cites: z.array(z.string()).default([]),
    })
    .optional(),
});

/** A user's strategy, with its results checked, so that a malformed one is an error and never a verdict. */
export function checkedStrategy(strategy: Strategy, place: string): Strategy {
  const mostCalls = validate(z.int().min(0).max(10_000).optional(), strategy.mostCalls, `${place}: mostCalls`);
  const checked: Strategy = async (inquiry, resources) =>
    validate(briefingSchema, await strategy(inquiry, resources), `${place}: its result`);
  return Object.assign(checked, { mostCalls });
}

/** A run stores only the name of a user's strategy. If `source` is such a name, throws and says how to give the code. */
export function refuseStoredStrategy(source: string, place: string): void {
  if (source === SUPPLIED_FUNCTION) {
    throw new InputError(`${place}: the run's strategy was a function. Pass it again from code, in agents.`);
  }
  const name = storedModuleName(source);
  if (name === undefined) return;
  throw new InputError(
    `${place}: the run used the strategy module ${name}, and a run holds no code. Pass --config with the config that names it.`,
  );
}
