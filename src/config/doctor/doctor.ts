import type { Notify } from "../../../core/notices.js";
import { count } from "../../io/terminal/text.js";
import { createEmbedder } from "../../models/embedders.js";
import { foundLayerForScan } from "../find.js";
import { loadConfig } from "../load.js";
import { Components } from "../setup/components.js";
import { type ConfigOptions, type FoundConfig, splitOptions } from "../setup/options.js";
import { buildProtocol } from "../setup/protocols.js";
import { demandTrust } from "../trust.js";
import { type Check, check, type Diagnosis, withOneRetry } from "./check.js";
import { examineModel } from "./model.js";

/** What `doctor --format json` prints. */
export interface DoctorReport {
  /** Nothing is broken. There may be warnings. */
  readonly ok: boolean;
  readonly checks: readonly Check[];
}

function ok(message: string): Diagnosis {
  return { status: "ok", messages: [message] };
}

/** Tries every part of a config, with no cache and no run. A config that can't be read at all is an `InputError`. */
export async function examine(options: ConfigOptions & FoundConfig, notify: Notify): Promise<DoctorReport> {
  const { sources, supplied } = await splitOptions(options);
  const loaded = await loadConfig(sources);
  const { config, untrusted } = loaded;
  const components = new Components(loaded, supplied, { notify });

  const checks = [
    await check("agents", async () => {
      await buildProtocol(components, { reports: true });
      return ok(components.roles.map(({ name }) => name).join(", "));
    }),
  ];

  if (options.findConfig && options.config === undefined) {
    const asInScan = await splitOptions({ ...options, findConfig: foundLayerForScan });
    const { status, messages } = await check("scan", async () => {
      await loadConfig(asInScan.sources);
      return ok("A scan accepts the config.");
    });
    // Other commands, and a scan with --diff, may still use it.
    if (status === "broken") checks.push({ key: "scan", status: "warning", messages });
  }

  const trials = new Map<string, Promise<Diagnosis>>();
  for (const name of new Set([...components.roles.map(({ modelName }) => modelName), ...Object.keys(config.models)])) {
    const settings = components.settingsOf(name);
    if (!settings) continue;
    const tryOnce = async (): Promise<Diagnosis> => {
      demandTrust(untrusted, `models.${name}`);
      const trial = trials.get(JSON.stringify(settings)) ?? examineModel(settings, notify);
      trials.set(JSON.stringify(settings), trial);
      const diagnosis = await trial;
      if (diagnosis.status === "broken" || !components.isUnnamed(name)) return diagnosis;
      const advice = "No model is named, so no scan passes. Name one with --model, or in the config.";
      return { status: "warning", messages: [...diagnosis.messages, advice] };
    };
    checks.push(await check(`models.${name}`, tryOnce));
  }

  const tryEmbedder = async (): Promise<Diagnosis> => {
    if (config.embeddings.provider === "embedded" && !components.embeds())
      return { status: "unused", messages: ["No search needs an embedding model."] };
    demandTrust(untrusted, "embeddings");
    const [vector] = await createEmbedder(withOneRetry(config.embeddings), notify).embed(["int main(void);"], "query");
    return ok(`${config.embeddings.provider} gave a vector of ${count(vector?.length ?? 0, "dimension")}.`);
  };
  checks.push(await check("embeddings", tryEmbedder));

  for (const base of ["rules", "pairs"] as const) {
    const tryBase = async (): Promise<Diagnosis> => {
      const size = (await components.knowledge[base].entries?.())?.length ?? 0;
      const sources = [config.knowledge[base]].flat().join(", ");
      if (size === 0) return { status: "warning", messages: [`${sources} has no entries, so nothing is looked up.`] };
      return ok(`${count(size, "entry", "entries")} in ${sources}.`);
    };
    checks.push(await check(`knowledge.${base}`, tryBase));
  }
  return { ok: checks.every(({ status }) => status !== "broken"), checks };
}
