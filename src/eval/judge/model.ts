import { InputError } from "../../../core/errors.js";
import { isRecord } from "../../../core/json.js";
import { type Layer, parseModel } from "../../config/layers.js";
import { JUDGE_MODEL, loadConfig } from "../../config/load.js";
import { type ConfigOptions, type FoundConfig, splitOptions } from "../../config/setup/options.js";
import { demandTrust } from "../../config/trust.js";
import type { Run } from "../../run/log/run.js";
import { storedLayer } from "../../run/manifest.js";
import type { JudgeChoice } from "./options.js";

const KEY = `models.${JUDGE_MODEL}`;

type Models = NonNullable<ConfigOptions["models"]>;

/** The judge's model. Its run gets no other config key, so changing another key never invalidates the rulings. */
export interface JudgeModel {
  /** It comes from a stored run's config, and not from the user's flags or config. */
  readonly inherited: boolean;
  /** Throws if the model was named by an untrusted file, or stored without its secrets. */
  models(): Models;
}

function inheritedLayer({ folder, manifest }: Run): Layer[] {
  const layer = storedLayer(folder, manifest);
  const entry = isRecord(layer?.values.models) ? layer.values.models[JUDGE_MODEL] : undefined;
  return layer && entry ? [{ ...layer, values: { models: { [JUDGE_MODEL]: entry } } }] : [];
}

function flagLayer({ judgeModel, judgeBaseUrl }: JudgeChoice, { baseUrl: shared }: ConfigOptions): Layer[] {
  if (judgeModel === undefined) return [];
  const entry = parseModel(judgeModel, "--judge-model");
  // Only an openai-compatible judge inherits --base-url. Another provider's key must not be sent to that address.
  const baseUrl = judgeBaseUrl ?? (entry.provider === "openai-compatible" ? shared : undefined);
  const model = baseUrl === undefined ? entry : { ...entry, baseUrl };
  return [{ origin: "--judge-model", values: { models: { [JUDGE_MODEL]: model } } }];
}

/** From the flags and the config, or else from the first of `runs` that stores one. There is no default. */
export async function judgeModelOf(
  choice: JudgeChoice,
  options: ConfigOptions & FoundConfig,
  runs: readonly Run[],
): Promise<JudgeModel> {
  const { sources, supplied } = await splitOptions(options);
  const live = choice.judgeModel === undefined && supplied.models.has(JUDGE_MODEL) && options.models?.[JUDGE_MODEL];
  if (live) return { inherited: false, models: () => ({ [JUDGE_MODEL]: live }) };
  const stored = runs.flatMap(inheritedLayer).slice(0, 1);
  const layers = [...stored, ...sources.layers, ...flagLayer(choice, options)];
  const { config, untrusted } = await loadConfig({ ...sources, layers });
  const settings = config.models[JUDGE_MODEL];
  if (!settings) {
    throw new InputError(
      `--judge needs a model of its own, which --model doesn't name: give --judge-model PROVIDER:NAME, or set ${KEY}. --judge cwe needs none.`,
    );
  }
  const isSet = sources.set?.some((setting) => setting.startsWith("models"));
  const named = layers.slice(stored.length).some(({ values }) => isRecord(values.models) && values.models[JUDGE_MODEL]);
  return {
    inherited: stored.length > 0 && !named && !isSet,
    models() {
      demandTrust(untrusted, KEY);
      if (/\[redacted\]|\/redacted-[\da-f]{8}/.test(JSON.stringify(settings)))
        throw new InputError(`${stored[0]?.origin}: ${KEY} is stored without its secrets. Give its --config again.`);
      return { [JUDGE_MODEL]: settings };
    },
  };
}
