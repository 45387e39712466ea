import { readdir } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { type Persona, personaFolder, personaSchema } from "../../agents/persona.js";
import { InputError } from "../../core/errors.js";
import { lazy } from "../../knowledge-bases/lazy.js";
import { readYamlFile } from "../io/files/structured.js";
import { suggestion, validate } from "../io/files/validate.js";
import { isPath } from "./paths.js";
import { type AgentSettings, personaFileSchema } from "./schema.js";

export function builtInPersonaPath(name: string): string {
  return fileURLToPath(new URL(`${name}.yaml`, personaFolder));
}

async function pathOf(source: string, place: string): Promise<string> {
  if (isPath(source)) return source;
  const names = (await readdir(personaFolder))
    .map((file) => file.replace(/\.yaml$/, ""))
    .filter((name) => name !== "defaults");
  if (names.includes(source)) return builtInPersonaPath(source);
  throw new InputError(
    `${place}: no built-in persona is named "${source}". ${suggestion(source, names)} Or name a file, such as ./${source}.yaml.`,
  );
}

const defaults = lazy(() => readYamlFile(builtInPersonaPath("defaults")) as Promise<Partial<Persona>>);

/** A persona from its name, its file or its keys, with the default for every prompt that it leaves out. */
export async function loadPersona(source: NonNullable<AgentSettings["persona"]>, place: string): Promise<Persona> {
  const path = typeof source === "string" ? await pathOf(source, place) : undefined;
  const given = path ? validate(personaFileSchema, await readYamlFile(path), path) : (source as Partial<Persona>);
  return validate(personaSchema, { ...(await defaults()), ...given }, path ?? place);
}
