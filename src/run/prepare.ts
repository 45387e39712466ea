import type { Callbacks } from "@langchain/core/callbacks/manager";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import type { Embedder } from "../../knowledge-bases/knowledge-base.js";
import type { Layer } from "../config/layers.js";
import { type ConfigSources, type LoadedConfig, loadConfig } from "../config/load.js";
import { type Config, SUPPLIED_FUNCTION } from "../config/schema.js";
import { Components } from "../config/setup/components.js";
import { type ConfigOptions, type FoundConfig, splitOptions } from "../config/setup/options.js";
import { buildProtocol } from "../config/setup/protocols.js";
import type { ConfigVariant } from "../config/variant.js";
import { DEFAULT_MODELS } from "../models/embedded/default-model.js";
import { redactUrl } from "../models/secrets.js";
import { loadGuidance } from "./guidance.js";
import type { RunKind } from "./kind.js";
import type { Manifest } from "./log/format.js";
import { absentModels } from "./manifest.js";
import { isOlderRun, keepBuiltInPrompts } from "./older-runs.js";
import { type Job, reviewJob } from "./review.js";
import { type Answers, cachingQueries } from "./seam/cache.js";
import type { EmbeddingBill } from "./seam/embedding-bill.js";
import { taskJob } from "./task-job.js";

/** A job, and the components that it was built from. A user's own graph has none. */
export interface PreparedRun extends Job {
  readonly components?: Components;
  /** A knowledge base or the embedder came from code, so the config doesn't say what is searched. */
  readonly suppliedKnowledge?: boolean;
}

export interface PrepareOptions {
  readonly kind: RunKind;
  readonly notify: Notify;
  readonly cache?: Answers | undefined;
  readonly embeddings?: EmbeddingBill | undefined;
  readonly variant?: ConfigVariant | undefined;
  readonly callbacks?: Callbacks | undefined;
  /** No model will be called. */
  readonly offline?: boolean;
  /** Makes the config from the one that the options describe. */
  readonly adapt?: (own: LoadedConfig) => LoadedConfig;
  /** The run that is being resumed, replayed, forked or served. */
  readonly earlier?: {
    readonly manifest: Manifest;
    readonly layer: Layer | undefined;
    /** `replay` takes its models as they were. `fork` starts from its config. `resume` does if given no other. */
    readonly use: "replay" | "fork" | "resume" | "serve";
  };
}

/**
 * Which embedded model is the default depends on what could be downloaded, and a run must keep the one it began with.
 * The run may be a stranger's, so no name but a default's is taken from it.
 */
function pinEmbeddedModels(config: Config, { roles }: Manifest): void {
  for (const { model, identity } of roles) {
    const settings = config.models[model] ?? { provider: "embedded" };
    const name = DEFAULT_MODELS.find((name) => identity.provider === "embedded" && name === identity.name);
    if (name && settings.provider === "embedded" && settings.name === undefined) {
      config.models[model] = { ...settings, name };
    }
  }
}

/** A stored config has masks where its secrets were, and a service must not be sent those in their place. */
function checkUnmasked(components: Components, { origin }: Layer): void {
  const services = components.roles.map(
    ({ modelName }) => [`models.${modelName}`, components.settingsOf(modelName)] as const,
  );
  for (const [key, settings] of [
    ...services,
    ...(components.embeds() ? [["embeddings", components.config.embeddings]] : []),
  ]) {
    if (settings && /\[redacted\]|\/redacted-[\da-f]{8}/.test(JSON.stringify(settings))) {
      throw new InputError(
        `${origin}: ${key} is stored without its secrets. Give the run's --config or --model again.`,
      );
    }
  }
}

/** Refuses a run that no worker could build from a config of its own. */
export function checkServable({ components, suppliedKnowledge }: PreparedRun, command: string): void {
  if (!["scan", "triage", "eval"].includes(command))
    throw new InputError(`Only scan, triage and eval take redis, not ${command}.`);
  const refuse = (what: string): never => {
    throw new InputError(`${what} was passed from code, so it can't go with redis: workers don't have it.`);
  };
  if (components?.onDeadlock) refuse("The deadlock rule");
  if (suppliedKnowledge) refuse("A knowledge base or an embedder");
  for (const { name, modelName, model, settings } of components?.roles ?? []) {
    if (!components?.settingsOf(modelName)) refuse(`The model ${model.label}`);
    if (settings.strategy === SUPPLIED_FUNCTION) refuse(`The strategy of ${name}`);
    if (model.identity.name === undefined) {
      throw new InputError(
        "--redis needs the model that the workers have, by name: give --model, such as ollama:phi4:14b or embedded:NAME.",
      );
    }
  }
}

/** Unless the options describe a run, one that is resumed goes on with its stored config. */
export function describesRun({ layers, preset, model, variant }: ConfigSources): boolean {
  return layers.length > 0 || (preset ?? model ?? variant) !== undefined;
}

export async function prepareRun(
  options: ConfigOptions & FoundConfig,
  { kind, notify, cache, embeddings, earlier, variant, callbacks, offline, adapt = (own) => own }: PrepareOptions,
): Promise<PreparedRun> {
  const { sources, supplied } = await splitOptions(options, variant?.supplied);
  const stored =
    earlier && (earlier.use !== "resume" || !describesRun({ ...sources, variant })) ? earlier.layer : undefined;
  const loaded = adapt(await loadConfig({ ...sources, stored, variant }));
  const { config } = loaded;
  const upgraded = earlier?.use === "resume" && !stored && isOlderRun(earlier.manifest);
  if (upgraded) await keepBuiltInPrompts(loaded, earlier.manifest);
  if (earlier && earlier.use !== "replay") pinEmbeddedModels(config, earlier.manifest);
  const absent = [...(earlier && stored && !supplied.model ? absentModels(earlier.manifest) : [])].filter(
    ([name]) => earlier?.use === "replay" || !Object.hasOwn(config.models, name),
  );
  const address = config.embeddings.baseUrl ? redactUrl(config.embeddings.baseUrl) : config.embeddings.provider;
  // A run stores its embedded model by name even if nobody chose it, so only its roles tell whether someone did.
  const chosenBefore = stored ? (earlier?.manifest.roles ?? []).filter(({ named }) => named) : [];
  const wrapEmbedder = (embedder: Embedder): Embedder => {
    const { provider, name } = config.embeddings;
    const metered = embeddings?.metered(embedder, `${provider}:${name}`) ?? embedder;
    return cache ? cachingQueries(metered, address, cache) : metered;
  };
  const components = new Components(
    { ...loaded, chosenModels: new Set([...loaded.chosenModels, ...chosenBefore.map(({ model }) => model)]) },
    { ...supplied, models: new Map([...absent, ...supplied.models]) },
    { notify, wrapEmbedder, instructions: { guidance: await loadGuidance(loaded, kind, notify), rates: kind.rates } },
  );
  const keepsRoles = stored || upgraded || earlier?.use === "serve";
  const extraRoles = keepsRoles ? (earlier?.manifest.extraRoles as Config["agents"] | undefined) : undefined;
  const { task, reports = false } = kind;
  const job = task
    ? await taskJob(task, components, earlier?.manifest.extraRoles)
    : reviewJob(await buildProtocol(components, { reports, stored: extraRoles, variant }), components, callbacks);
  if (!task && (!earlier || config.hint !== earlier.manifest.config?.hint)) components.checkHint();
  if (stored && earlier?.use !== "replay" && !offline) checkUnmasked(components, stored);
  return { components, suppliedKnowledge: !!(supplied.rules ?? supplied.pairs ?? supplied.embedder), ...job };
}
