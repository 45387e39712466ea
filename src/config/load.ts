import { InputError } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import { validate } from "../io/files/validate.js";
import {
  checkNames,
  type Draft,
  type Layer,
  merge,
  originOf,
  parseModel,
  presetLayer,
  settingLayer,
} from "./layers.js";
import { resolvePaths } from "./paths.js";
import { type Config, configSchema } from "./schema.js";
import { demandTrust, reviewChanges, type UntrustedAction, untrustedActions } from "./trust.js";
import { type ConfigVariant, type Stack, vary } from "./variant.js";

/** The entry of `models` that `--model` leaves alone, so that runs of different models are scored alike. */
export const JUDGE_MODEL = "judge";

export interface ConfigSources {
  /** A stored run's config, used in place of its preset. If another preset is named, only its models are kept. */
  readonly stored?: Layer | undefined;
  readonly preset?: string | undefined;
  /** Files and objects, each over the one before. */
  readonly layers: readonly Layer[];
  /** A model entry, or `PROVIDER:NAME`, that replaces every chat model but the judge's. */
  readonly model?: string | Draft | undefined;
  readonly baseUrl?: string | undefined;
  readonly set?: readonly string[] | undefined;
  readonly variant?: ConfigVariant | undefined;
}

export interface LoadedConfig {
  readonly config: Config;
  /** The file or flag that a key came from. */
  originOf(...path: string[]): string;
  /** What the config would do only because of a layer that the user didn't name. */
  readonly untrusted: readonly UntrustedAction[];
  /** The entries of `models` that the user chose. Those from a stored run or a scanned tree's config don't count. */
  readonly chosenModels: ReadonlySet<string>;
}

function modelLayer(draft: Draft, { model, baseUrl }: ConfigSources): Layer | undefined {
  if (model === undefined && baseUrl === undefined) return undefined;
  const named = isRecord(draft.models) ? draft.models : {};
  const entry = typeof model === "string" ? parseModel(model, "--model") : model;
  const names = [...new Set([...Object.keys(named), ...(entry ? ["default"] : [])])].filter(
    (name) => name !== JUDGE_MODEL,
  );
  // An empty address, as from an unset shell variable, must be refused and not mean the provider's own.
  const address = baseUrl === undefined ? {} : { baseUrl };
  const models = names.map((name) => [name, { ...(entry ?? (named[name] as Draft)), ...address }]);
  return { origin: entry ? "--model" : "--base-url", values: { models: Object.fromEntries(models) } };
}

/** Defaults, then the preset, then files, then `--model`, then `--set`, then a variant. */
async function mergeSources(sources: ConfigSources): Promise<Stack> {
  const settings = (sources.set ?? []).map(settingLayer);
  const flag: Layer = { origin: "--preset", values: { preset: sources.preset } };
  const naming = [...sources.layers, flag, ...settings].findLast(({ values }) => values.preset != null);
  const preset = naming?.values.preset ?? "default";
  const { stored, variant } = sources;
  const keepsStored = stored && (!naming || preset === stored.values.preset);
  const base = keepsStored ? stored : await presetLayer(preset, naming?.origin ?? "");
  const storedModels = stored && !keepsStored ? [{ ...stored, values: { models: stored.values.models } }] : [];
  const layers = [base, ...storedModels, ...sources.layers];
  let draft = layers.reduce((under: Draft, { values }) => merge(under, values) as Draft, {});
  const models = modelLayer(draft, sources);
  if (models) draft = merge(draft, models.values) as Draft;
  for (const { values, path } of settings) draft = merge(draft, values, path.length) as Draft;
  draft = structuredClone(base === sources.stored ? draft : { ...draft, preset });
  const own = { draft, layers: [...layers, ...(models ? [models] : []), ...settings] };
  const whole = variant ? await vary(own, variant) : own;
  resolvePaths(whole.draft, process.cwd());
  return whole;
}

function modelsChosenIn(layers: readonly Layer[]): Set<string> {
  // --base-url only repeats the entries of other layers.
  const choosing = layers.filter(({ origin, modelsOnly }) => !modelsOnly && origin !== "--base-url");
  const entries = choosing.flatMap(({ values }) => Object.entries(isRecord(values.models) ? values.models : {}));
  return new Set(
    entries.filter(([, entry]) => isRecord(entry) && (entry.provider ?? entry.name)).map(([name]) => name),
  );
}

export async function loadConfig(sources: ConfigSources): Promise<LoadedConfig> {
  const { draft, layers } = await mergeSources(sources);
  // The file that made a stored run may be given again, and may remove an agent that only the preset had.
  const storedPreset = sources.stored && (await presetLayer(sources.stored.values.preset, "").catch(() => undefined));
  checkNames(storedPreset ? [storedPreset, ...layers] : layers);
  const config = validate(configSchema, draft, (path) => originOf(layers, path));
  if (sources.baseUrl !== undefined && Object.values(config.models).every(({ provider }) => provider === "embedded")) {
    throw new InputError("--base-url needs a served model to go with it, such as --model openai-compatible:NAME.");
  }
  const untrustedLayers = layers.filter(({ confinedTo }) => confinedTo !== undefined);
  const trusted = sources.layers.filter((layer) => !untrustedLayers.includes(layer));
  const own =
    untrustedLayers.length > 0 ? (await mergeSources({ ...sources, stored: undefined, layers: trusted })).draft : draft;
  const changes = untrustedLayers.flatMap((layer) => (layer.modelsOnly ? reviewChanges(config, own, layer) : []));
  const untrusted = [...untrustedLayers.flatMap((layer) => untrustedActions(config, own, layer)), ...changes];
  demandTrust(untrusted, "protocol");
  // A model's settings are checked when the model is first used.
  for (const { key } of changes) if (!key.startsWith("models.")) demandTrust(untrusted, key);
  const chosenModels = modelsChosenIn(layers.filter((layer) => layer !== sources.stored));
  return { config, originOf: (...path) => originOf(layers, path), untrusted, chosenModels };
}
