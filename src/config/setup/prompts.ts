import { fileURLToPath } from "node:url";
import { z } from "zod";
import type { Persona, PromptSet } from "../../../agents/persona.js";
import { readYamlFile } from "../../io/files/structured.js";
import { validate } from "../../io/files/validate.js";

/** The built-in text of each prompt in `sets`. */
export async function defaultPrompts(sets: readonly PromptSet[]): Promise<Record<string, string>> {
  return Object.assign({}, ...(await Promise.all(sets.map(({ defaults }) => readYamlFile(fileURLToPath(defaults))))));
}

/** A persona with the default of each prompt in `sets` that it leaves out. Its own are checked against them. */
export async function withPrompts(persona: Persona, sets: readonly PromptSet[], place: string): Promise<Persona> {
  if (sets.length === 0) return persona;
  const templates: PromptSet["templates"] = Object.assign({}, ...sets.map(({ templates }) => templates));
  const prompts: unknown = { ...(await defaultPrompts(sets)), ...persona.prompts };
  return { ...persona, ...validate(z.object({ prompts: z.strictObject(templates) }), { prompts }, place) };
}
