import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import type { LoadedConfig } from "../config/load.js";
import { demandTrust } from "../config/trust.js";
import type { RunKind } from "./kind.js";

/** Every request holds the guidance whole. */
const MOST_CHARACTERS = 20_000;

/** Gives the guidance's text, and puts it in the config in place of its path, so that a run stores it. */
export async function loadGuidance(
  loaded: LoadedConfig,
  { readGuidance }: RunKind,
  notify: Notify,
): Promise<string | undefined> {
  const { config, untrusted } = loaded;
  const { guidance } = config;
  delete config.guidance;
  if (guidance === undefined || !readGuidance) return undefined;
  demandTrust(untrusted, "guidance");
  const text = (typeof guidance === "string" ? await readGuidance(guidance) : guidance.text)?.trim();
  if (text === "") {
    const name = typeof guidance === "string" ? guidance : `${loaded.originOf("guidance")}: guidance.text`;
    notify({ kind: "warning", message: `${name} is empty, so agents get no guidance.` });
  }
  if (!text) return undefined;
  if (text.length > MOST_CHARACTERS) {
    throw new InputError(
      `${loaded.originOf("guidance")}: guidance: it has ${text.length} characters, and the limit is ${MOST_CHARACTERS}, since every request holds it.`,
    );
  }
  config.guidance = { text };
  return text;
}
