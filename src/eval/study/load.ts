import { readdir } from "node:fs/promises";
import { dirname, parse, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../../../core/errors.js";
import { loadConfig } from "../../config/load.js";
import { isPath } from "../../config/paths.js";
import { type ConfigOptions, type FoundConfig, splitOptions } from "../../config/setup/options.js";
import { readYamlFile } from "../../io/files/structured.js";
import { suggestion } from "../../io/files/validate.js";
import { type Plan, planOf, type StudyDefinition } from "./definition.js";
import { PANEL_STUDIES } from "./panel-studies.js";

const builtInFolder = fileURLToPath(new URL("./studies/", import.meta.url));

/** A study from its built-in name, its file or its content. */
export async function loadStudy(source: string | StudyDefinition, options: ConfigOptions & FoundConfig): Promise<Plan> {
  if (typeof source !== "string") return planOf(source, { name: "study", place: "The study", folder: process.cwd() });
  if (isPath(source)) {
    const folder = dirname(resolve(source));
    return planOf(await readYamlFile(source), { name: parse(source).name, place: source, folder });
  }
  const builtIn = { name: source, place: `study ${source}`, folder: builtInFolder };
  const derive = PANEL_STUDIES.get(source);
  if (derive) {
    const { sources, supplied } = await splitOptions(options);
    return planOf(await derive((await loadConfig(sources)).config, supplied), builtIn);
  }
  const names = [...PANEL_STUDIES.keys(), ...(await readdir(builtInFolder)).map((file) => parse(file).name)].sort();
  if (names.includes(source)) return planOf(await readYamlFile(resolve(builtInFolder, `${source}.yaml`)), builtIn);
  throw new InputError(
    `study: "${source}" is not one of ${names.join(", ")}. ${suggestion(source, names)} Or name a file, such as ./${source}.yaml.`,
  );
}
