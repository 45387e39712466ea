import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "../../core/errors.js";
import { systemReason } from "../io/files/read.js";
import { recordOwnConfig } from "./authorship.js";
import { CONFIG_FILE } from "./find.js";
import { builtInPersonaPath } from "./personas.js";
import { configJsonSchema } from "./schema.js";

const PERSONAS = ["deductive", "inductive", "abductive"];

async function editablePersona(name: string): Promise<string> {
  const [persona, defaults] = await Promise.all(
    [name, "defaults"].map((file) => readFile(builtInPersonaPath(file), "utf8")),
  );
  const commented = (defaults ?? "").replace(/^#.*\n/, "").replace(/^(?=.)/gm, "# ");
  return `${persona}\n# The other prompts have these defaults. Uncomment one to change it for this agent.\n\n${commented}`;
}

/** Writes a commented config, its schema and personas to edit, and gives their paths. It overwrites nothing. */
export async function writeStarterConfig(folder: string): Promise<string[]> {
  const files = new Map([
    [join(folder, CONFIG_FILE), await readFile(new URL("./starter.yaml", import.meta.url), "utf8")],
    [join(folder, "vulmoot.schema.json"), `${JSON.stringify(configJsonSchema(), null, 2)}\n`],
  ]);
  for (const name of PERSONAS) files.set(join(folder, "personas", `${name}.yaml`), await editablePersona(name));
  const taken = [...files.keys()].find((path) => existsSync(path));
  if (taken) throw new InputError(`${taken} exists already, so nothing was written. Move it, or name another folder.`);
  for (const [path, content] of files) {
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content, { flag: "wx" });
    } catch (cause) {
      throw new InputError(`${path}: ${systemReason(cause)}.`, { cause });
    }
  }
  await recordOwnConfig(folder);
  return [...files.keys()];
}
