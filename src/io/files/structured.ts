import { InputError, messageOf } from "../../../core/errors.js";
import { readTextFile } from "./read.js";
import { MOST_YAML_BYTES, yamlValue } from "./yaml.js";

/** Common faults of pasted text. The parser's own error for them points at another line, or doesn't name the cause. */
const PASTE_FAULTS = [
  [/^```/, "is a code fence. Remove it"],
  [/^[ -]*([\w.-]+:)?\u00a0/, "has a no-break space. Type a plain space"],
  [/^\t\s*(- )?[\w.-]+:/, "is indented with a tab. Use spaces"],
] as const;

const JSON_FAULTS = [
  [/^```/, "is a code fence. Remove it"],
  [/^\s*(\/[/*]|#)/, "is a comment, which JSON doesn't allow"],
  [/^<{7}/, "starts a merge conflict. Resolve it"],
] as const;

function hintFor(text: string, faults: readonly (readonly [RegExp, string])[]): string {
  for (const [index, line] of text.split("\n").entries()) {
    const problem = faults.find(([pattern]) => pattern.test(line))?.[1];
    if (problem) return ` Line ${index + 1} ${problem}.`;
  }
  return "";
}

/** Parses YAML, and so JSON too. `place` names the text in an error. */
export function parseYaml(text: string, place: string): unknown {
  try {
    return yamlValue(text, place);
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`${place}: not valid YAML or JSON: ${messageOf(cause)}.${hintFor(text, PASTE_FAULTS)}`, {
      cause,
    });
  }
}

export function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const problem = messageOf(cause).replace(/\p{Cc}+/gu, " ");
    throw new InputError(`${place}: not valid JSON: ${problem}.${hintFor(text, JSON_FAULTS)}`, { cause });
  }
}

export async function readYamlFile(path: string): Promise<unknown> {
  return parseYaml(await readTextFile(path, MOST_YAML_BYTES), path);
}
