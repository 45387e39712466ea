import { parse } from "yaml";
import { InputError, messageOf } from "../../core/errors.js";
import { readTextFile } from "./read.js";

/** Parses YAML, and so JSON too. `place` names the text in an error. */
export function parseYaml(text: string, place: string): unknown {
  try {
    return parse(text, { logLevel: "error", merge: true });
  } catch (cause) {
    throw new InputError(`${place}: not valid YAML or JSON: ${messageOf(cause).split(":\n")[0]}.`, { cause });
  }
}

export function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new InputError(`${place}: not valid JSON: ${messageOf(cause).replace(/\p{Cc}+/gu, " ")}.`, { cause });
  }
}

export async function readYamlFile(path: string): Promise<unknown> {
  return parseYaml(await readTextFile(path), path);
}
